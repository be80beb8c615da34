import { isFloat } from '../../core/scalars.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import { decodeCoordinates, type RecordLayout, type Records } from '../records.ts';
import { SplitTree } from './split-tree.ts';

const MAX_SPLIT_DEPTH = 8;
const SAMPLE_POINTS = 8192;
export const SAMPLE_RUN_POINTS = 8;
/** Regions are aimed this far under a bucket's capacity, since a sample only estimates their size. */
const REGION_FILL = 0.8;

export type Batches = AsyncIterable<Records> | Iterable<Records>;

/** Gives about `wanted` records from all over the source. */
export type RecordSampler = (wanted: number) => Batches;

/** For `count` records of which any run can be read. */
export function samplerOfRuns(count: number, read: (first: number, count: number) => Promise<Records>): RecordSampler {
  return async function* (wanted) {
    const runs = wanted / SAMPLE_RUN_POINTS;
    const spacing = Math.max(0, count - SAMPLE_RUN_POINTS) / runs;
    for (let run = 0; run < runs; run++) yield await read(Math.floor(run * spacing), SAMPLE_RUN_POINTS);
  };
}

/** How a cloud's records are split into regions. */
export interface Splitting {
  layout: RecordLayout;
  /** Of a bucket. */
  capacity: number;
  /** As in `SplitTree`. */
  followsRuns: boolean;
}

/** Regions that each hold a little less than a bucket of `count` records, which `sample` gives `step` bytes apart. */
export async function fitRegions(
  { layout, capacity, followsRuns }: Splitting,
  count: number,
  sample: RecordSampler,
  step = layout.stride,
): Promise<SplitTree> {
  const depth = Math.min(MAX_SPLIT_DEPTH, Math.ceil(Math.log2(count / (REGION_FILL * capacity))));
  return new SplitTree(await samplePoints({ ...layout, stride: step }, sample), depth, followsRuns);
}

async function samplePoints(layout: RecordLayout, sample: RecordSampler): Promise<Float64Array> {
  const limit = isFloat(layout.coordinates.type) ? MAX_COORDINATE : Infinity;
  const kept: number[] = [];
  for await (const records of sample(SAMPLE_POINTS)) {
    const points = decodeCoordinates(records, layout);
    for (let at = 0; at < points.length; at += 3) {
      const [x, y, z] = [points[at], points[at + 1], points[at + 2]];
      if (Math.abs(x) + Math.abs(y) + Math.abs(z) <= limit) kept.push(x, y, z);
    }
  }
  return Float64Array.from(kept);
}
