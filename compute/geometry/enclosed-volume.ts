import type { Surface } from './distance/closest-point.ts';

/** The volume within a closed, oriented surface; below zero if it is inside out. */
export function enclosedVolume({ positions, indices }: Surface): number {
  // An apex on the surface keeps the terms small wherever the mesh lies.
  const [x, y, z] = positions.subarray(3 * indices[0]);
  let sum = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    sum +=
      (positions[a] - x) * (uy * vz - uz * vy) +
      (positions[a + 1] - y) * (uz * vx - ux * vz) +
      (positions[a + 2] - z) * (ux * vy - uy * vx);
  }
  return sum / 6;
}
