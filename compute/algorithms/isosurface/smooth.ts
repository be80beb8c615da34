import type { Job } from '../../core/job.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { forEachFace } from './march.ts';
import { FREEDOM, type GridSurface } from './restore-volume.ts';

/** Taubin's pair of steps: the second undoes the shrinking of the first. */
const STEPS = [0.7, -0.73];
/** How far a vertex may move where a wall or a gap is one voxel wide, which must not close. In voxels. */
const NARROW_FREEDOM = 0.3;

/** The positions with the voxels' steps smoothed away, each near where it began. */
export async function smoothed(
  job: Job,
  bits: BitGrid,
  { anchors, indices }: GridSurface,
  rounds: number,
): Promise<Float32Array> {
  const positions = anchors.slice();
  const sums = new Float32Array(anchors.length);
  const degrees = new Uint8Array(anchors.length / 3);
  for (let at = 0; at < indices.length; at++) degrees[indices[at]]++;
  const isNarrow = new Uint8Array(degrees.length);
  forEachFace(bits, anchors, (vertex, x, y, z, dx, dy, dz) => {
    isNarrow[vertex] = Number(!bits.isSet(x - dx, y - dy, z - dz) || bits.isSet(x + 2 * dx, y + 2 * dy, z + 2 * dz));
  });
  for (let pass = 0; pass < 2 * rounds; pass++) {
    await job.advance('Smoothing', pass / (2 * rounds));
    sumNeighbours(positions, indices, sums.fill(0));
    move(positions, anchors, sums, degrees, isNarrow, STEPS[pass % 2]);
  }
  return positions;
}

/** In a closed, oriented mesh each neighbour of a vertex follows it in just one triangle. */
function sumNeighbours(positions: Float32Array, indices: Uint32Array, sums: Float32Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      const atA = positions[a + axis];
      const atB = positions[b + axis];
      const atC = positions[c + axis];
      sums[a + axis] += atB - atA;
      sums[b + axis] += atC - atB;
      sums[c + axis] += atA - atC;
    }
  }
}

function move(
  positions: Float32Array,
  anchors: Float32Array,
  sums: Float32Array,
  degrees: Uint8Array,
  isNarrow: Uint8Array,
  step: number,
): void {
  for (let vertex = 0, at = 0; vertex < degrees.length; vertex++, at += 3) {
    const gain = step / degrees[vertex];
    const x = positions[at] + gain * sums[at] - anchors[at];
    const y = positions[at + 1] + gain * sums[at + 1] - anchors[at + 1];
    const z = positions[at + 2] + gain * sums[at + 2] - anchors[at + 2];
    const freedom = isNarrow[vertex] ? NARROW_FREEDOM : FREEDOM;
    const squared = x * x + y * y + z * z;
    // Only a whole round is held back: a limit between its two steps would leave the second nothing to undo.
    const fraction = step < 0 && squared > freedom * freedom ? freedom / Math.sqrt(squared) : 1;
    positions[at] = anchors[at] + fraction * x;
    positions[at + 1] = anchors[at + 1] + fraction * y;
    positions[at + 2] = anchors[at + 2] + fraction * z;
  }
}
