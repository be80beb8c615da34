import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import { type BitGrid, spanMask } from './bit-grid.ts';

/** Voxels that are joined by their faces. */
export interface VoxelRegion {
  /** For each run along x: its first x, its last x, and `y + height * z`. */
  runs: TripleList<Uint32Array>;
  voxelCount: number;
}

/** Joins runs along x by union-find, in time about linear in the runs. */
export async function findRegions(job: Job, bits: BitGrid, state: 'set' | 'unset'): Promise<VoxelRegion[]> {
  const [width, height, depth] = bits.dims;
  const list = new TripleList(Uint32Array);
  const firstOfLine = new Uint32Array(height * depth + 1);
  for (let z = 0, line = 0; z < depth; z++) {
    await job.advance('Finding regions', z / depth);
    for (let y = 0; y < height; y++, line++) {
      for (let x = 0, start = -1; x <= width; x += BRICK_SIDE) {
        const row =
          state === 'set' ? bits.row(x, y, z) : x < width ? ~bits.row(x, y, z) & spanMask(0, width - 1 - x) : 0;
        for (let changes = row ^ ((row << 1) | Number(start >= 0)); changes !== 0; changes &= changes - 1) {
          if (start >= 0) list.push(start, x + lowestBit(changes) - 1, line);
          start = start < 0 ? x + lowestBit(changes) : -1;
        }
      }
      firstOfLine[line + 1] = list.count;
    }
  }

  const runs = list.toArray();
  const sets = new DisjointSets(list.count);
  const joinLines = (line: number, earlier: number): void => {
    for (
      let a = firstOfLine[line], b = firstOfLine[earlier];
      a < firstOfLine[line + 1] && b < firstOfLine[earlier + 1];
    ) {
      if (runs[3 * a] <= runs[3 * b + 1] && runs[3 * b] <= runs[3 * a + 1]) sets.join(a, b);
      if (runs[3 * a + 1] < runs[3 * b + 1]) a++;
      else b++;
    }
  };
  for (let line = 0; line < height * depth; line++) {
    if (line % height > 0) joinLines(line, line - 1);
    if (line >= height) joinLines(line, line - height);
  }

  const regions = new Map<number, VoxelRegion>();
  for (let run = 0; run < list.count; run++) {
    const root = sets.find(run);
    const region = regions.get(root) ?? { runs: new TripleList(Uint32Array, 1), voxelCount: 0 };
    regions.set(root, region);
    region.runs.push(runs[3 * run], runs[3 * run + 1], runs[3 * run + 2]);
    region.voxelCount += runs[3 * run + 1] - runs[3 * run] + 1;
  }
  return [...regions.values()];
}

export function forEachRun(
  { runs }: VoxelRegion,
  height: number,
  visit: (first: number, last: number, y: number, z: number) => void,
): void {
  const { values, count } = runs;
  for (let at = 0; at < 3 * count; at += 3) {
    visit(values[at], values[at + 1], values[at + 2] % height, Math.floor(values[at + 2] / height));
  }
}
