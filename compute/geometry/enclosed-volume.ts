import { areaVector } from './distance/closest-point.ts';

type Triangles = Parameters<typeof areaVector>[0];

/**
 * The volume within a closed, oriented surface; below zero if it is inside out. Given a run of corners, it is that of
 * the cones from the vertex `apex` to their triangles. An apex on the surface keeps the terms small wherever it lies.
 */
export function enclosedVolume(
  surface: Triangles,
  apex = surface.indices[0],
  first = 0,
  end = surface.indices.length,
): number {
  const { positions, indices } = surface;
  const normal = new Float64Array(3);
  let sum = 0;
  for (let corner = first; corner < end; corner += 3) {
    const at = 3 * indices[corner];
    areaVector(surface, (corner / 3) | 0, normal);
    sum +=
      normal[0] * (positions[at] - positions[3 * apex]) +
      normal[1] * (positions[at + 1] - positions[3 * apex + 1]) +
      normal[2] * (positions[at + 2] - positions[3 * apex + 2]);
  }
  return sum / 6;
}
