import type { Camera } from '../../geometry/camera.ts';
import type { Lens } from '../../geometry/lens.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import type { PlacedPoints } from '../visibility/placed-points.ts';
import { clearanceOf, type VisibilityMask } from '../visibility/visibility.ts';

/** Keeps a view that is edge on, at the border or beside a depth edge from having no weight at all. */
const LEAST_FACTOR = 0.01;
/** For a point with no surface of its own. */
const UNKNOWN_COSINE = 0.5;
/** Of a photo's shorter side: its weight fades to nothing over this much, so that its border leaves no line. */
const FADING_FRACTION = 0.2;

/** A view's weight is the cosine of its angle to the surface's normal, over the square of its distance in `unit`. */
export function weighViews(
  { origin, positions, normals }: { origin: Vec3; positions: Float32Array; normals: Float32Array },
  { centre }: Camera,
  unit: number,
  { count, points }: PlacedPoints,
  weights: Float32Array,
): void {
  const eye = subtract(centre, origin);
  const eyeX = eye[0];
  const eyeY = eye[1];
  const eyeZ = eye[2];
  for (let i = 0; i < count; i++) {
    const at = 3 * points[i];
    const x = eyeX - positions[at];
    const y = eyeY - positions[at + 1];
    const z = eyeZ - positions[at + 2];
    const perSquare = 1 / (x * x + y * y + z * z);
    const nx = normals[at];
    const ny = normals[at + 1];
    const nz = normals[at + 2];
    const hasNormal = nx * nx + ny * ny + nz * nz > 0;
    const cosine = hasNormal ? Math.abs(nx * x + ny * y + nz * z) * Math.sqrt(perSquare) : UNKNOWN_COSINE;
    weights[i] = Math.max(LEAST_FACTOR, cosine) * unit * unit * perSquare;
  }
}

export function fadeAtBorder({ width, height }: Lens, { count, us, vs }: PlacedPoints, weights: Float32Array): void {
  const perFade = 1 / (FADING_FRACTION * Math.min(width, height));
  for (let i = 0; i < count; i++) {
    const across = (width / 2 - Math.abs(us[i] - width / 2)) * perFade;
    const down = (height / 2 - Math.abs(vs[i] - height / 2)) * perFade;
    if (across < 1 || down < 1) weights[i] *= Math.max(LEAST_FACTOR, Math.min(1, across) * Math.min(1, down));
  }
}

/** Beside a depth edge, a small error in a point or a camera reads the colour of something else. */
export function fadeAtDepthEdges(
  visibility: Pick<VisibilityMask, 'clearances'>,
  { count, points }: PlacedPoints,
  weights: Float32Array,
): void {
  if (!visibility.clearances) return;
  for (let i = 0; i < count; i++) {
    const clearance = clearanceOf(visibility, points[i]);
    weights[i] *= LEAST_FACTOR + (1 - LEAST_FACTOR) * clearance * clearance;
  }
}
