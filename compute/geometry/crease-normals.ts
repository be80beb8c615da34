import { NORMAL } from './attribute.ts';
import { areaVector } from './distance/closest-point.ts';
import type { CornerAttribute } from './split-seams.ts';
import { DisjointSets } from './topology/disjoint-sets.ts';
import { type Connectivity, twinOf } from './topology/surface.ts';
import { nextCorner, triangleOf } from './topology/triangles.ts';

/** A corner whose smooth normal leans further than this cosine from its triangle, as at a spike, takes the triangle's. */
const LEAST_COSINE = 0.25;

/** Unit normals for the corners of `surface.mesh`: means by area, which stop at edges that bend by over `degrees`. */
export function creaseNormals(surface: Connectivity, degrees: number): CornerAttribute {
  const { mesh, points } = surface;
  const faces = new Float32Array(points.length);
  const areas = new Float64Array(points.length / 3);
  const normal = new Float64Array(3);
  for (let triangle = 0; triangle < areas.length; triangle++) {
    areas[triangle] = areaVector(mesh, triangle, normal);
    for (let axis = 0; axis < 3; axis++) faces[3 * triangle + axis] = normal[axis] / areas[triangle] || 0;
  }

  const fans = new DisjointSets(points.length);
  const smooth = Math.cos((degrees * Math.PI) / 180);
  for (let side = 0; side < points.length; side++) {
    const twin = twinOf(surface, side);
    if (twin < side || points[twin] === points[side]) continue;
    if (dotAt(faces, triangleOf(side), faces, triangleOf(twin)) < smooth) continue;
    fans.join(side, nextCorner(twin));
    fans.join(nextCorner(side), twin);
  }
  const corners = fans.roots();
  let count = 0;
  for (let corner = 0; corner < corners.length; corner++)
    corners[corner] = corners[corner] === corner ? count++ : corners[corners[corner]];

  const sums = new Float64Array(3 * count);
  for (let corner = 0; corner < corners.length; corner++) {
    const triangle = triangleOf(corner);
    for (let axis = 0; axis < 3; axis++)
      sums[3 * corners[corner] + axis] += areas[triangle] * faces[3 * triangle + axis];
  }
  const smoothed = new Float32Array(sums.length);
  for (let at = 0; at < sums.length; at += 3) {
    const size = Math.sqrt(sums[at] ** 2 + sums[at + 1] ** 2 + sums[at + 2] ** 2);
    for (let axis = 0; axis < 3; axis++) smoothed[at + axis] = size > 0 ? sums[at + axis] / size : Number(axis === 2);
  }

  const own: number[] = [];
  for (let corner = 0; corner < corners.length; corner++) {
    const triangle = triangleOf(corner);
    if (areas[triangle] === 0 || dotAt(smoothed, corners[corner], faces, triangle) >= LEAST_COSINE) continue;
    corners[corner] = count + own.length / 3;
    own.push(...faces.subarray(3 * triangle, 3 * triangle + 3));
  }
  const values = new Float32Array(smoothed.length + own.length);
  values.set(smoothed);
  values.set(own, smoothed.length);
  return { name: NORMAL, components: 3, values, corners };
}

function dotAt(these: Float32Array, one: number, those: Float32Array, other: number): number {
  const [a, b] = [3 * one, 3 * other];
  return these[a] * those[b] + these[a + 1] * those[b + 1] + these[a + 2] * those[b + 2];
}
