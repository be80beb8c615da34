// Cuts that are thinner than a voxel, and would pass between the centres.

import type { Job } from '../../core/job.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { scale, vec3, vectorAt } from '../../geometry/vector.ts';
import { BRICK_SIDE, FULL_BRICK_WORDS, type GridFrame } from '../../geometry/voxel-grid.ts';
import { BitGrid, spanMask } from '../morphology/bit-grid.ts';
import { type Remover, uncutSlab } from '../morphology/remove-voxels.ts';
import { bricksOfSlab } from '../morphology/resample.ts';
import { Chords } from '../walls/chords.ts';

/** Where a triangle is probed, as its corners' weights. They are uneven so that no ray meets an edge of the far side. */
const PROBES: readonly (readonly number[])[] = [
  [0.31, 0.33, 0.36],
  [0.79, 0.09, 0.12],
  [0.12, 0.79, 0.09],
  [0.09, 0.12, 0.79],
];

/** For each triangle of a closed tool, the least thickness behind it, or Infinity if that is over `reach`. */
export async function thicknessBehind(job: Job, tool: Surface, reach: number): Promise<Float32Array> {
  const chords = new Chords(tool);
  const thicknesses = new Float32Array(tool.indices.length / 3).fill(Infinity);
  await inBatches(job, 'Measuring the tool', thicknesses.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      const normal = chords.normalOf(triangle);
      if (Number.isNaN(normal[0])) continue;
      const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(tool.positions, tool.indices[3 * triangle + corner]));
      for (const [u, v, w] of PROBES) {
        const point = vec3((axis) => u * a[axis] + v * b[axis] + w * c[axis]);
        const chord = chords.from(point, scale(normal, -1), reach);
        // A face with another against it may be a blade that was drawn with no thickness.
        if (!chord) thicknesses[triangle] = 0;
        else if (chord.length < thicknesses[triangle] && chords.crossesWall(point, normal, chord, 2 * chord.length))
          thicknesses[triangle] = chord.length;
      }
    }
  });
  return thicknesses;
}

/**
 * The voxels that a cut leaves. It takes those that `exact` clears, and those that `widen` then clears too, but only
 * where the cut is thin: a thin blade that moves face first makes a thick cut, which needs no widening.
 */
export async function leftByThinCut(job: Job, frame: GridFrame, exact: Remover, widen: Remover): Promise<BitGrid> {
  const [left, widened] = [new BitGrid(frame.dims), new BitGrid(frame.dims)];
  for (let slab = 0; slab < left.slabCount; slab++) {
    await exact(uncutSlab(job, 'Sweeping', left, slab));
    left.tidy(slab);
    const edit = uncutSlab(job, 'Sweeping', widened, slab);
    const leftAt = left.slab(slab);
    widened.setSlab(slab, (brick) => (leftAt(brick) === FULL_BRICK_WORDS ? FULL_BRICK_WORDS : leftAt(brick)?.slice()));
    await widen(edit);
    widened.tidy(slab);
  }

  // A voxel of `thick` is the low corner of eight that are all cut.
  const [thick, thin] = [new BitGrid(frame.dims), new BitGrid(frame.dims)];
  const within = (x: number, y: number, z: number): number =>
    left.holds(x, y, z) ? spanMask(0, frame.dims[0] - 1 - x) : 0;
  await forEachCutRow(job, thick, left, (x, y, z) => {
    if (within(x + 1, y + 1, z + 1) !== 0) thick.setInRow(x, y, z, within(x + 1, y, z) & ~anyNear(left, x, y, z, 0, 1));
  });
  await forEachCutRow(job, thin, widened, (x, y, z) => {
    const cut = ~widened.row(x, y, z) & within(x, y, z);
    if (cut !== 0 && (cut & ~thick.row(x, y, z)) !== 0) thin.setInRow(x, y, z, cut & ~anyNear(thick, x, y, z, -2, 1));
  });
  // The voxels next to a thin stretch go too, or else a skin would stand between it and a thick one.
  await forEachCutRow(job, left, widened, (x, y, z) => {
    const extra = left.row(x, y, z) & ~widened.row(x, y, z);
    if (extra !== 0) left.clearInRow(x, y, z, extra & anyNear(thin, x, y, z, -1, 1));
  });
  return left;
}

/** Visits the rows of each brick in which `uncut` has lost a voxel, and tidies `written` on the way. */
async function forEachCutRow(
  job: Job,
  written: BitGrid,
  uncut: BitGrid,
  visit: (x: number, y: number, z: number) => void,
): Promise<void> {
  for (let slab = 0; slab < uncut.slabCount; slab++) {
    for (const [brick, [x, firstY, firstZ]] of bricksOfSlab(uncut, slab)) {
      if (uncut.bricks[brick] === FULL_BRICK_WORDS) continue;
      await job.advance('Widening thin cuts', slab / uncut.slabCount);
      for (let row = 0; row < BRICK_SIDE * BRICK_SIDE; row++) visit(x, firstY + (row & 31), firstZ + (row >> 5));
    }
    written.tidy(slab);
  }
}

/** For each voxel of a row, whether any is set that lies from `from` to `to` away along all three axes. */
function anyNear(bits: BitGrid, x: number, y: number, z: number, from: number, to: number): number {
  let [before, own, after] = [0, 0, 0];
  for (let dz = from; dz <= to; dz++) {
    for (let dy = from; dy <= to; dy++) {
      before |= bits.row(x - BRICK_SIDE, y + dy, z + dz);
      own |= bits.row(x, y + dy, z + dz);
      after |= bits.row(x + BRICK_SIDE, y + dy, z + dz);
    }
  }
  let word = own;
  for (let dx = 1; dx <= to; dx++) word |= (own >>> dx) | (after << (BRICK_SIDE - dx));
  for (let dx = 1; dx <= -from; dx++) word |= (own << dx) | (before >>> (BRICK_SIDE - dx));
  return word;
}
