import type { Camera } from '../../geometry/camera.ts';
import type { PlacedPoints } from '../visibility/placed-points.ts';
import type { SeenChunk } from '../visibility/visibility.ts';

/** Keeps a view that is edge on from having no weight at all. */
const LEAST_COSINE = 0.01;
/** For a point with no surface of its own. */
const UNKNOWN_COSINE = 0.5;

/** A view's weight is the cosine of its angle to the surface's normal, over the square of its distance in `unit`. */
export function weighViews(
  { chunk, positions, normals }: SeenChunk,
  { centre }: Camera,
  unit: number,
  { count, points }: PlacedPoints,
  weights: Float32Array,
): void {
  const eyeX = centre[0] - chunk.origin[0];
  const eyeY = centre[1] - chunk.origin[1];
  const eyeZ = centre[2] - chunk.origin[2];
  for (let i = 0; i < count; i++) {
    const point = points[i];
    const x = eyeX - positions[3 * point];
    const y = eyeY - positions[3 * point + 1];
    const z = eyeZ - positions[3 * point + 2];
    const squared = x * x + y * y + z * z;
    let cosine = UNKNOWN_COSINE;
    if (normals !== undefined) {
      const nx = normals[3 * point];
      const ny = normals[3 * point + 1];
      const nz = normals[3 * point + 2];
      if (nx * nx + ny * ny + nz * nz > 0) cosine = Math.abs(nx * x + ny * y + nz * z) / Math.sqrt(squared);
    }
    weights[i] = (Math.max(LEAST_COSINE, cosine) * unit * unit) / squared;
  }
}
