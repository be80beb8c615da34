import type { Job } from '../../../core/job.ts';
import type { Vec3 } from '../../../geometry/vector.ts';
import { MARGIN } from '../fine-solid.ts';
import type { RunGrid } from '../run-grid.ts';
import type { MaskGrid } from '../voxel-loops.ts';

function fillRow(mask: Uint8Array, start: number, { starts, ends }: RunGrid, row: number): void {
  for (let at = starts[row]; at < starts[row + 1]; at += 2) mask.fill(1, start + ends[at], start + ends[at + 1]);
}

/** One layer of the runs with an empty border of one voxel. Layer 1 is their first. */
function layerOf(runs: RunGrid, index: number): Uint8Array {
  const { dims } = runs;
  const width = dims[0] + 2;
  const layer = new Uint8Array(width * (dims[1] + 2));
  for (let y = 0; y < dims[1] && index >= 1 && index <= dims[2]; y++)
    fillRow(layer, 1 + width * (y + 1), runs, y + dims[1] * (index - 1));
  return layer;
}

/**
 * Puts the runs in an empty mask, within its margin, in voxels that are `ratios` times as large, and none larger. A voxel is set where
 * the runs, interpolated, are at least half solid.
 */
export async function resample(job: Job, runs: RunGrid, ratios: Vec3, grid: MaskGrid): Promise<MaskGrid> {
  const { dims, mask } = grid;
  const [xs, ys, zs] = [0, 1, 2].map((axis) =>
    Float64Array.from({ length: dims[axis] - 2 * MARGIN }, (_, i) => (i + 0.5) * ratios[axis] + 0.5).filter(
      (place) => place < runs.dims[axis] + 0.5,
    ),
  );
  const width = runs.dims[0] + 2;
  const isCopy = ratios.every((ratio) => Math.abs(ratio - 1) < 1e-6);
  for (const [k, z] of zs.entries()) {
    const [below, above] = isCopy ? [] : [0, 1].map((step) => layerOf(runs, Math.floor(z) + step));
    for (let j = 0; j < ys.length; j++) {
      const start = MARGIN + dims[0] * (j + MARGIN + dims[1] * (k + MARGIN));
      if (isCopy) fillRow(mask, start, runs, j + runs.dims[1] * k);
      else blendRow(mask.subarray(start), xs, below, above, width, ys[j], z % 1);
    }
    await job.advance('Reading the grid', k / zs.length);
  }
  return grid;
}

function blendRow(
  row: Uint8Array,
  xs: Float64Array,
  below: Uint8Array,
  above: Uint8Array,
  width: number,
  y: number,
  upper: number,
): void {
  const [start, farther] = [width * Math.floor(y), y % 1];
  const inZ = (at: number): number => below[at] + upper * (above[at] - below[at]);
  const inY = (x: number): number => inZ(start + x) * (1 - farther) + inZ(start + width + x) * farther;
  for (let i = 0; i < xs.length; i++) {
    const x = Math.floor(xs[i]);
    row[i] = inY(x) * (x + 1 - xs[i]) + inY(x + 1) * (xs[i] - x) >= 0.5 ? 1 : 0;
  }
}
