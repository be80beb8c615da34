// Meshes of tubes, whose axes and radii are known.
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { type Quaternion, rotationOfQuaternion, toWorld } from '../../compute/geometry/camera.ts';
import { add, cross, normalize, scale, subtract, type Vec3, vec3, vectorsIn } from '../../compute/geometry/vector.ts';
import { newJob } from './workspace.ts';

/** With flat ends. No part of the axis may run along `up`. */
export function tube(axis: Vec3[], radiusAt: (ring: number) => number, sides = 24, up: Vec3 = [0, 0, 1]): RawMesh {
  const last = axis.length - 1;
  const points = axis.flatMap((centre, ring) => {
    const along = normalize(subtract(axis[Math.min(last, ring + 1)], axis[Math.max(0, ring - 1)]));
    const across = normalize(cross(up, along));
    return Array.from({ length: sides }, (_, side) => {
      const angle = (2 * Math.PI * side) / sides;
      const spoke = add(scale(across, Math.cos(angle)), scale(cross(along, across), Math.sin(angle)));
      return add(centre, scale(spoke, radiusAt(ring)));
    });
  });
  const indices: number[] = [];
  for (let side = 0; side < sides; side++) {
    const [a, b] = [side, (side + 1) % sides];
    indices.push(points.length, b, a, points.length + 1, last * sides + a, last * sides + b);
    for (let at = 0; at < last * sides; at += sides)
      indices.push(at + a, at + b, at + sides + b, at + a, at + sides + b, at + sides + a);
  }
  return { points: Float64Array.from([...points, axis[0], axis[last]].flat()), indices: Uint32Array.from(indices) };
}

export const pointsAlong = (count: number, pointAt: (fraction: number) => Vec3) =>
  Array.from({ length: count + 1 }, (_, at) => pointAt(at / count));

export const rod = (from: Vec3, to: Vec3, radius: number, rings = 1, sides = 24) =>
  tube(
    pointsAlong(rings, (t) => add(from, scale(subtract(to, from), t))),
    () => radius,
    sides,
    [0.3, 0.5, 0.8],
  );

/** Three runs of `length` along x, `pitch` apart, joined by half circles. */
export function folds(length: number, pitch: number): Vec3[] {
  const run = (row: number) => pointsAlong(40, (t) => [length * (row % 2 ? 1 - t : t), row * pitch, 0]);
  const bend = (row: number) =>
    pointsAlong(16, (t): Vec3 => {
      const [out, up] = [Math.sin(Math.PI * t), 1 - Math.cos(Math.PI * t)].map((part) => (part * pitch) / 2);
      return [row % 2 ? -out : length + out, row * pitch + up, 0];
    }).slice(1, -1);
  return [...run(0), ...bend(0), ...run(1), ...bend(1), ...run(2)];
}

/** Of a random turn and shift; zero leaves the parts as they are. `noise` moves each vertex by up to that on each axis. */
export async function posedMesh(parts: RawMesh[], { seed = 0, noise = 0 } = {}) {
  const random = seededRandom(seed);
  const turn = seed ? Array.from({ length: 4 }, () => random() - 0.5) : [1, 0, 0, 0];
  const rotation = rotationOfQuaternion(turn.map((part) => part / Math.hypot(...turn)) as Quaternion);
  const place = (point: Vec3) => add(toWorld(rotation, point), scale([1000, -700, 300], seed));
  const [points, indices]: number[][] = [[], []];
  for (const part of parts) {
    const first = points.length / 3;
    for (const index of part.indices) indices.push(first + index);
    for (const point of vectorsIn(part.points))
      points.push(...place(vec3((axis) => point[axis] + noise * (2 * random() - 1))));
  }
  const mesh = await buildMesh(newJob(), { points: Float64Array.from(points), indices: Uint32Array.from(indices) });
  return { mesh, place };
}
