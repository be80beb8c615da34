import type { Job } from '../../core/job.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { toShared } from '../../parallel/shared-arrays.ts';
import { PointTree, type PointTreeData, undividedTree } from './point-tree.ts';

/** A subtree of about this many points is one thread's work. */
const SUBTREE_POINTS = 2 ** 14;

export const divideNodes = defineLoop(
  'build-point-tree',
  ({ data, depth, levels }: { data: PointTreeData; depth: number; levels: number }) => {
    const tree = new PointTree(data);
    return (first, end) => {
      for (let i = first; i < end; i++) tree.divide(2 ** depth + i, levels);
    };
  },
);

/** The same tree as `new PointTree` gives, built on every core and in shared memory. Rearranges `points` if they are there already. */
export async function buildPointTree(job: Job, points: Float64Array): Promise<PointTree> {
  const data = undividedTree(toShared(points));
  const last = Math.max(0, Math.ceil(Math.log2(data.order.length / SUBTREE_POINTS)));
  for (let depth = 0; depth <= last; depth++) {
    await parallelFor(
      job,
      divideNodes,
      2 ** depth,
      { data, depth, levels: depth < last ? 1 : Infinity },
      { stage: 'Indexing points', progress: [depth / (last + 1), (depth + 1) / (last + 1)], grain: 1 },
    );
  }
  return new PointTree(data);
}
