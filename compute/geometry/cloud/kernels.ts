import type { ScalarType } from '../../core/scalars.ts';
import { type Heap, startSimd } from '../../parallel/simd.ts';
import { BLOCK_POINTS } from './cloud.ts';
import code from './kernels.as.ts?simd';

/** So many records stay in the cache while each of their fields is worked on. */
export const CACHED_POINTS = 4 * BLOCK_POINTS;
/** A plane holds their values, and is padded so that a point's x, y and z fall in different sets of the cache. */
export const PLANE_BYTES = 8 * CACHED_POINTS + 320;

export const TYPE_CODES: Readonly<Record<ScalarType, number>> = {
  int8: 0,
  uint8: 1,
  int16: 2,
  uint16: 3,
  int32: 4,
  uint32: 5,
  int64: 6,
  uint64: 7,
  float32: 8,
  float64: 9,
};

/** Arrays are given by their addresses. */
export interface RecordKernels {
  // fields.as.ts
  copyField(from: number, fromStep: number, to: number, toStep: number, size: number, count: number): void;
  copyRun(from: number, to: number, size: number): void;
  extractBits(from: number, to: number, shift: number, width: number, count: number): void;
  insertBits(from: number, to: number, toStep: number, shift: number, width: number, count: number): void;
  widen(
    type: number,
    from: number,
    step: number,
    to: number,
    toStep: number,
    count: number,
    scale: number,
    offset: number,
  ): void;
  replaceNaN(plane: number, count: number, value: number): void;
  narrow(
    type: number,
    plane: number,
    to: number,
    step: number,
    count: number,
    gain: number,
    scale: number,
    offset: number,
  ): void;
  trackRange(type: number, from: number, count: number, range: number): void;
  findVarying(records: number, step: number, size: number, count: number, varying: number): void;
  repeatFirst(column: number, size: number, count: number): void;
  clear(at: number, size: number): void;
  isAllZero(from: number, size: number): number;
  // points.as.ts
  decodePoints(
    field: number,
    records: number,
    step: number,
    total: number,
    points: number,
    box: number,
    all: number,
  ): void;
  storePositions(points: number, count: number, x: number, y: number, z: number, to: number): void;
  snapRecords(from: number, stride: number, count: number, grid: number, to: number): number;
  findRegions(points: number, count: number, boxes: number, tree: number, regions: number, to: number): void;
  dropFar(points: number, count: number, limit: number, none: number, regions: number): void;
  pickInside(
    points: number,
    count: number,
    box: number,
    limit: number,
    records: number,
    stride: number,
    index: number,
    to: number,
  ): number;
  findCodes(points: number, count: number, axes: number, codes: number): void;
  // order.as.ts
  fillSequence(to: number, count: number): void;
  isAscending(values: number, count: number): number;
  shiftRight(values: number, count: number, bits: number, to: number): void;
  countKeys(keys: number, count: number, counts: number): void;
  dealRecords(records: number, size: number, keys: number, count: number, next: number): void;
  dealAndTag(records: number, stride: number, keys: number, count: number, next: number, index: number): void;
  gatherRecords(records: number, size: number, order: number, count: number, to: number): void;
  placeByTag(records: number, stride: number, count: number, mask: number, to: number): void;
  markTags(records: number, stride: number, count: number, mask: number, marks: number): void;
  closeGaps(records: number, stride: number, count: number, marks: number): void;
  findDigitStarts(codes: number, count: number, starts: number): void;
  sortByLowDigit(codes: number, first: number, end: number, starts: number, words: number): void;
  sortByHighDigit(words: number, first: number, end: number, starts: number, order: number): void;
}

export function startKernels(heap: Heap): Promise<RecordKernels> {
  return startSimd(code, heap);
}
