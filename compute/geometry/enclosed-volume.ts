import { areaVector, type Surface } from './distance/closest-point.ts';

const normal = new Float64Array(3);

/** The volume within a closed, oriented surface; below zero if it is inside out. */
export function enclosedVolume(surface: Surface): number {
  // An apex on the surface keeps the terms small wherever the mesh lies.
  return volumeAbout(surface, surface.indices[0], 0, surface.indices.length);
}

/** Of the cones from a vertex to the triangles of a run of corners. */
export function volumeAbout(surface: Surface, apex: number, first: number, end: number): number {
  const { positions, indices } = surface;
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
