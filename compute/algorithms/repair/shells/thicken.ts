import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { sideKey } from '../../../geometry/topology/half-edges.ts';
import { normalOn } from '../../../geometry/topology/triangles.ts';
import { add, length, normalize, scale, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { CAP, type Polyhedron } from '../../boolean/solid.ts';

/** At a crease the back moves further, to keep the thickness, but by no more than this factor. */
const MAX_MITRE = 2;

/** An open sheet as a closed plate: itself, a copy `thickness` behind it, and a wall along its border. */
export function thickened({ positions, indices }: Surface, triangles: Uint32Array, thickness: number): Polyhedron {
  const normals = new Map<number, Vec3[]>();
  const sides = new Map<number, number>();
  for (const triangle of triangles) {
    const corners = vectorAt(indices, triangle);
    const normal = normalOn(positions, ...corners);
    for (const [k, point] of corners.entries()) {
      if (!normals.get(point)?.push(normal)) normals.set(point, [normal]);
      const key = sideKey(point, corners[(k + 1) % 3]);
      sides.set(key, (sides.get(key) ?? 0) + 1);
    }
  }
  // A point's copy at the back follows it.
  const points: number[] = [];
  const frontOf = new Map<number, number>();
  for (const [point, around] of normals) {
    const sum = around.reduce(add);
    const mitre = Math.min(MAX_MITRE, around.reduce((area, normal) => area + length(normal), 0) / length(sum));
    const step: Vec3 = length(sum) > 0 ? scale(normalize(sum), -mitre * thickness) : [0, 0, 0];
    frontOf.set(point, points.length / 3);
    points.push(...vectorAt(positions, point), ...add(vectorAt(positions, point), step));
  }
  const [corners, faces]: number[][] = [[], []];
  for (const triangle of triangles) {
    const own = vectorAt(indices, triangle);
    const front = own.map((point) => frontOf.get(point) ?? 0);
    corners.push(...front, front[0] + 1, front[2] + 1, front[1] + 1);
    faces.push(triangle, triangle);
    for (let k = 0; k < 3; k++) {
      const next = (k + 1) % 3;
      const back = sideKey(own[next], own[k]);
      const twins = sides.get(back) ?? 0;
      if (twins > 0) sides.set(back, twins - 1);
      else {
        corners.push(front[next], front[k], front[k] + 1, front[next], front[k] + 1, front[next] + 1);
        faces.push(CAP, CAP);
      }
    }
  }
  return { points: Float64Array.from(points), indices: Uint32Array.from(corners), faces: Uint32Array.from(faces) };
}
