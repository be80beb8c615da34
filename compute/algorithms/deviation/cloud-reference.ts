import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { squaredGap } from '../../geometry/cloud/chunk-spacing.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import type { ComputeContext } from '../context.ts';
import { boxesOfTree } from '../spatial/boxed-tree.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { measureSpacing } from '../spatial/point-spacing.ts';
import { Nearest, PointTree, type PointTreeData } from '../spatial/point-tree.ts';
import { findClosest, type Grain, measureToPlanes, type Queries } from './cloud-distances.loop.ts';
import { findSides, type Sides } from './cloud-sides.ts';

const NEIGHBOURS = [12, 24, 48, 96];
/** Neighbours are enough when their variance across their plane is under this fraction of the lesser one within it. */
const FLATNESS = 0.05;
const [PROBED_CHUNKS, PROBES] = [3, 100];
const [TREE_BYTES_PER_POINT, MOST_CACHE_BYTES] = [44, 256 * MEGABYTE];

interface ChunkTree {
  tree: PointTreeData;
  boxes: Float64Array;
}

/**
 * Distances to the surface that a cloud samples: to the least-squares plane of the points under each place, so that
 * neither the gaps between them nor their noise counts (as in M3C2: Lague, Brodu and Leroux, 2013). Each costs a
 * logarithm of the points, and only a few chunks are in memory.
 */
export class CloudReference {
  /** From the least recently used. */
  private readonly trees = new Map<number, ChunkTree>();
  private grain: Grain = { neighbours: 1, spacing: 0, noise: 0 };
  private sides: Sides | undefined;

  private constructor(
    private readonly job: Job,
    private readonly cloud: CloudData,
  ) {}

  static async create(context: ComputeContext, cloud: CloudData, isSigned: boolean): Promise<CloudReference> {
    if (cloud.pointCount === 0) throw new InputError('the reference has no points');
    const reference = new CloudReference(context.job, cloud);
    reference.grain = await reference.measureGrain();
    if (isSigned) reference.sides = await findSides(context, cloud);
    return reference;
  }

  /** For absolute x, y, z triples that lie together. A signed distance is NaN beside the surface, where it has no side. */
  async distancesOf(points: Float64Array, fraction: number): Promise<Float32Array> {
    const { job, grain, sides } = this;
    const count = points.length / 3;
    const queries: Queries = {
      points: toShared(points),
      squared: sharedArray(Float64Array, count).fill(Infinity),
      chunks: sharedArray(Int32Array, count),
      indices: sharedArray(Int32Array, count),
    };
    const options = { stage: 'Measuring', progress: [fraction, fraction] as [number, number], grain: 1024 };
    const bounds = boundsOfPoints(points);
    const middle = points.subarray(3 * (count >> 1), 3 * (count >> 1) + 3);
    const byGap = this.cloud.chunks
      .map((other, chunk) => ({
        chunk,
        gap: squaredGap(bounds, other),
        tie: squaredGap(boundsOfPoints(middle), other),
      }))
      .sort((a, b) => a.gap - b.gap || a.tie - b.tie);
    let farthest = Infinity;
    for (const { chunk, gap } of byGap) {
      if (gap >= farthest) break;
      if (!this.mayHoldCloser(chunk, queries)) continue;
      await parallelFor(job, findClosest, count, { queries, chunk, ...(await this.treeOf(chunk)) }, options);
      farthest = queries.squared.reduce((a, b) => Math.max(a, b));
    }
    const distances = sharedArray(Float32Array, count);
    for (const chunk of new Set(queries.chunks)) {
      const { tree } = await this.treeOf(chunk);
      await parallelFor(job, measureToPlanes, count, { queries, chunk, tree, grain, sides, distances }, options);
    }
    return new Float32Array(distances);
  }

  private mayHoldCloser(chunk: number, { points, squared }: Queries): boolean {
    const { min, max } = this.cloud.chunks[chunk];
    for (let i = 0; i < squared.length; i++) {
      let gap = 0;
      for (let axis = 0; axis < 3; axis++)
        gap += Math.max(0, min[axis] - points[3 * i + axis], points[3 * i + axis] - max[axis]) ** 2;
      if (gap < squared[i]) return true;
    }
    return false;
  }

  private async treeOf(chunk: number): Promise<ChunkTree> {
    const { trees, job, cloud } = this;
    let found = trees.get(chunk);
    if (!found) {
      const { data } = new PointTree(toShared(await readExactPoints(job.store, cloud, cloud.chunks[chunk])));
      found = { tree: data, boxes: boxesOfTree(data) };
    }
    trees.delete(chunk);
    let points = [...trees.keys()].reduce((sum, held) => sum + cloud.chunks[held].count, 0);
    for (const oldest of trees.keys()) {
      if (TREE_BYTES_PER_POINT * points <= Math.min(MOST_CACHE_BYTES, job.memoryBudget / 4)) break;
      trees.delete(oldest);
      points -= cloud.chunks[oldest].count;
    }
    trees.set(chunk, found);
    return found;
  }

  private async measureGrain(): Promise<Grain> {
    const { job, cloud } = this;
    const spacing = await measureSpacing(job.store, cloud);
    const trees: PointTree[] = [];
    for (let probe = 0.5; probe < PROBED_CHUNKS; probe++) {
      const chunk = cloud.chunks.findLastIndex(({ first }) => first <= (probe * cloud.pointCount) / PROBED_CHUNKS);
      trees.push(new PointTree((await this.treeOf(chunk)).tree));
    }
    const fit = new PlaneFit();
    const tried = NEIGHBOURS.map((neighbours) => {
      const [noises, flatnesses]: number[][] = [[], []];
      for (const tree of trees) {
        const nearest = new Nearest(Math.min(neighbours, tree.order.length));
        for (let at = 0; at < tree.points.length; at += 3 * Math.ceil(tree.order.length / PROBES)) {
          nearest.clear();
          tree.search(tree.points[at], tree.points[at + 1], tree.points[at + 2], nearest);
          flatnesses.push(
            fit.fit(tree.points, nearest.size, nearest.indices) ? fit.variances[0] / fit.variances[1] : 1,
          );
          noises.push(Math.sqrt(Math.max(0, fit.variances[0])));
        }
      }
      return { neighbours, noise: median(noises), flatness: median(flatnesses) };
    });
    const { neighbours, noise } =
      tried.find(({ flatness }) => flatness < FLATNESS) ??
      tried.reduce((a, b) => (b.flatness < 0.8 * a.flatness ? b : a));
    return { neighbours, spacing, noise };
  }
}
