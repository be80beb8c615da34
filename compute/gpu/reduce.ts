import { Kernel } from './kernel.ts';
import source from './reduce.wgsl?raw';
import type { GpuSession } from './session.ts';

const GROUP_SIZE = 64;
export const reduceKernel = new Kernel(source, 'reduceSegments');

/** A segment's totals are its least value, its greatest and their sum modulo 2³², and a word of padding. */
export const TOTAL_WORDS = 4;

/** Equal runs of uint32 values, one after another. `first` and `length` are multiples of four. */
export interface SegmentLayout {
  first: number;
  length: number;
  count: number;
}

export function reduceSegments(
  session: GpuSession,
  values: GPUBuffer,
  { first, length, count }: SegmentLayout,
  totals: GPUBuffer,
): void {
  const params = { first: first / 4, segmentLength: length / 4, segments: count };
  session.dispatch(reduceKernel, Math.ceil(count / GROUP_SIZE), { values, totals }, params);
}
