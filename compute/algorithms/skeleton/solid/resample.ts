import type { Job } from '../../../core/job.ts';
import type { Vec3 } from '../../../geometry/vector.ts';
import { MARGIN } from '../fine-solid.ts';
import type { RunGrid } from '../run-grid.ts';

/** One layer of the runs with an empty border of one voxel. Layer 1 is their first. */
function layerOf({ dims, starts, ends }: RunGrid, index: number): Uint8Array {
  const width = dims[0] + 2;
  const layer = new Uint8Array(width * (dims[1] + 2));
  for (let y = 0; y < dims[1] && index >= 1 && index <= dims[2]; y++) {
    const [row, line] = [y + dims[1] * (index - 1), 1 + width * (y + 1)];
    for (let at = starts[row]; at < starts[row + 1]; at += 2) layer.fill(1, line + ends[at], line + ends[at + 1]);
  }
  return layer;
}

/**
 * The runs as a mask with a margin, in voxels that are `ratios` times as large, and none larger. A voxel is set where
 * the runs, interpolated, are at least half solid.
 */
export async function resample(job: Job, runs: RunGrid, ratios: Vec3, dims: Vec3): Promise<Uint8Array> {
  const [xs, ys, zs] = [0, 1, 2].map((axis) =>
    Float64Array.from({ length: dims[axis] - 2 * MARGIN }, (_, i) => (i + 0.5) * ratios[axis] + 0.5).filter(
      (place) => place < runs.dims[axis] + 0.5,
    ),
  );
  const mask = new Uint8Array(dims[0] * dims[1] * dims[2]);
  const width = runs.dims[0] + 2;
  const isCopy = ratios.every((ratio) => Math.abs(ratio - 1) < 1e-6);
  for (const [k, z] of zs.entries()) {
    const below = layerOf(runs, isCopy ? k + 1 : Math.floor(z));
    const above = isCopy ? below : layerOf(runs, Math.floor(z) + 1);
    for (const [j, y] of ys.entries()) {
      const start = MARGIN + dims[0] * (j + MARGIN + dims[1] * (k + MARGIN));
      if (isCopy) mask.set(below.subarray((j + 1) * width + 1, (j + 2) * width - 1), start);
      else blendRow(mask.subarray(start), xs, below, above, width, y, z % 1);
    }
    await job.advance('Reading the grid', k / zs.length);
  }
  return mask;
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
