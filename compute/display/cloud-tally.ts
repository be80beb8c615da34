// A fine histogram of what colours a cloud. It adds up over runs of chunks, and is regrouped for any range.
import type { Job } from '../core/job.ts';
import { isFloat } from '../core/scalars.ts';
import { type Attribute, columnValues, readColumn } from '../geometry/attribute.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../geometry/cloud/cloud.ts';
import { axisOf, valueRange } from '../geometry/cloud/point-fields.ts';
import { type Colouring, colorScaleOf, colouringAttribute } from './color-scale.ts';
import { hasBinPerLabel, MAX_BINS, MAX_LABEL_BINS } from './histogram.ts';

const FINE_BINS = MAX_LABEL_BINS;
/** No job counts many more points than this, so that none keeps a worker long. */
const ROUND_POINTS = 16_000_000;

export interface CloudTally {
  /** Where the first bin begins. Whole numbers lie in the middle of their bins. */
  edge: number;
  width: number;
  counts: number[];
  /** NaN or infinite. */
  missing: number;
  zeros: number;
}

/** Undefined where the points show colours, which have no histogram. */
export function emptyTally(colouring: Colouring): CloudTally | undefined {
  const attribute = colouringAttribute(colouring);
  const isLabels = attribute && hasBinPerLabel(attribute);
  const range = isLabels ? valueRange(attribute) : colorScaleOf(colouring)?.range;
  if (!range) return undefined;
  const [least, greatest] = range;
  const step = isLabels ? 1 : stepOf(attribute);
  const tallyOf = (edge: number, width: number, bins: number): CloudTally => ({
    edge,
    width,
    counts: new Array<number>(bins).fill(0),
    missing: 0,
    zeros: 0,
  });
  if (greatest === least) return tallyOf(least - 0.5, 1, 1);
  if (step === 0) return tallyOf(least, greatest / FINE_BINS - least / FINE_BINS, FINE_BINS);
  const values = Math.round((greatest - least) / step) + 1;
  const perBin = Math.ceil(values / FINE_BINS);
  return tallyOf(least - step / 2, perBin * step, Math.ceil(values / perBin));
}

/** Zero for values that are not whole numbers of any step. */
function stepOf(attribute: Attribute | undefined): number {
  return attribute && !isFloat(attribute.type) ? Math.abs(attribute.scaling?.scale[0] ?? 1) : 0;
}

/** Each round takes chunks from all over the cloud, so that the histogram has its shape from the first. */
export function tallyRounds({ chunks, pointCount }: CloudData): Chunk[][] {
  const rounds = Math.ceil(pointCount / ROUND_POINTS);
  return Array.from({ length: rounds }, (_, round) => chunks.filter((_chunk, index) => index % rounds === round));
}

/** Adds the points of the chunks that `data` lists. Heights beyond the bins go into those at the ends. */
export async function tallyChunks(
  job: Job,
  colouring: Colouring & { data: CloudData },
  tally: CloudTally,
): Promise<CloudTally> {
  const { data, up } = colouring;
  const attribute = colouringAttribute(colouring);
  const counts = Float64Array.from(tally.counts);
  const { edge, width } = tally;
  let { missing, zeros } = tally;
  const add = (values: ArrayLike<number>, first: number, step: number, shift: number): void => {
    for (let at = first; at < values.length; at += step) {
      const value = values[at] + shift;
      if (value === 0) zeros++;
      if (Number.isFinite(value)) counts[Math.max(0, Math.min(counts.length - 1, (value - edge) / width)) | 0]++;
      else missing++;
    }
  };
  for (const [index, chunk] of data.chunks.entries()) {
    await job.advance('Counting values', index / data.chunks.length);
    if (attribute)
      add(columnValues(await readColumn(job.store, attribute, chunk.first, chunk.count)), 0, attribute.components, 0);
    else add(await readChunkPositions(job.store, data, chunk), axisOf(up), 3, chunk.origin[axisOf(up)]);
  }
  return { edge, width, counts: Array.from(counts), missing, zeros };
}

/** The counts between two values, in at most `MAX_BINS` bars that each take a whole number of bins. */
export function barsBetween({ edge, width, counts }: CloudTally, [low, high]: [number, number]): number[] {
  const first = Math.floor((low - edge) / width + 1e-6);
  const bins = Math.max(1, Math.ceil((high - edge) / width - 1e-6) - first);
  const perBar = Math.ceil(bins / MAX_BINS);
  const bars = new Array<number>(Math.ceil(bins / perBar) || 1).fill(0);
  for (const [bin, count] of counts.entries())
    if (bin >= first && bin - first < bins) bars[Math.floor((bin - first) / perBar)] += count;
  return bars;
}

/** The narrowest range of whole bins that leaves out at most `share` of the values at each end. */
export function trimmedRange({ edge, width, counts }: CloudTally, fraction: number): [number, number] {
  const allowed = fraction * counts.reduce((sum, count) => sum + count);
  const skipped = (bins: number[]): number => {
    let left = allowed;
    return Math.max(
      0,
      bins.findIndex((count) => {
        left -= count;
        return left < 0;
      }),
    );
  };
  return [edge + width * skipped(counts), edge + width * (counts.length - skipped([...counts].reverse()))];
}
