import { type Bounds, centreOf, diagonalOf } from '../../geometry/bounds.ts';
import { spokesOf } from '../../geometry/spokes.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { newSolid, type Polyhedron, stitched } from './solid.ts';

const CAPSULE_SIDES = 32;
/** From a capsule's pole to its straight part. */
const CAPSULE_RINGS = 4;

/** As much of the space in front of a plane as matters within `bounds`: a tetrahedron, whose base has no seam. */
export function halfSpace(point: Vec3, normal: Vec3, bounds: Bounds): Polyhedron {
  const size = diagonalOf(bounds) || 1;
  const offset = subtract(centreOf(bounds), point);
  const height = dot(offset, normal);
  const foot =
    Math.abs(height) <= size
      ? add(point, subtract(offset, scale(normal, height)))
      : subtract(centreOf(bounds), scale(normal, Math.sign(height) * size));
  const base = [0, 1, 2].flatMap((corner) => add(foot, scale(spokesOf(normal)((2 * Math.PI * corner) / 3), 3 * size)));
  const points = Float64Array.from([...base, ...add(foot, scale(normal, 4 * size))]);
  return newSolid(points, Uint32Array.of(0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3));
}

/** What a ball passes through from one point to another. Its flats lie outside the true shape, so a hole is no narrower. */
export function capsule(from: Vec3, to: Vec3, radius: number): Polyhedron {
  const axis: Vec3 = length(subtract(to, from)) > 0 ? normalize(subtract(to, from)) : [0, 0, 1];
  const reach = radius / Math.cos(Math.PI / CAPSULE_SIDES);
  const points: number[] = [];
  const indices: number[] = [];
  for (let ring = 0; ring < 2 * CAPSULE_RINGS + 2; ring++) {
    const isFar = ring > CAPSULE_RINGS;
    const fromPole = (Math.PI / 2 / CAPSULE_RINGS) * (isFar ? 2 * CAPSULE_RINGS + 1 - ring : ring);
    const centre = add(isFar ? to : from, scale(axis, (isFar ? reach : -reach) * Math.cos(fromPole)));
    for (let side = 0; side < CAPSULE_SIDES; side++) {
      points.push(
        ...add(centre, scale(spokesOf(axis)((2 * Math.PI * side) / CAPSULE_SIDES), reach * Math.sin(fromPole))),
      );
      const [c, d] = [side, (side + 1) % CAPSULE_SIDES].map((at) => ring * CAPSULE_SIDES + at);
      if (ring > 0) indices.push(c - CAPSULE_SIDES, d - CAPSULE_SIDES, d, c - CAPSULE_SIDES, d, c);
    }
  }
  return stitched([newSolid(Float64Array.from(points), Uint32Array.from(indices))]);
}

const CYLINDER_SIDES = 96;

/** A prism of many sides, with the cylinder's own volume. */
export function cylinder(from: Vec3, to: Vec3, radius: number): { points: Float64Array; indices: Uint32Array } {
  const [spoke, turn] = [spokesOf(normalize(subtract(to, from))), (2 * Math.PI) / CYLINDER_SIDES];
  const reach = radius * Math.sqrt(turn / Math.sin(turn));
  const points = [...from, ...to];
  const indices: number[] = [];
  for (let side = 0; side < CYLINDER_SIDES; side++) {
    for (const end of [from, to]) points.push(...add(end, scale(spoke(turn * side), reach)));
    const [a, b] = [2 + 2 * side, 2 + 2 * ((side + 1) % CYLINDER_SIDES)];
    indices.push(0, b, a, 1, a + 1, b + 1, a, b, b + 1, a, b + 1, a + 1);
  }
  return { points: Float64Array.from(points), indices: Uint32Array.from(indices) };
}
