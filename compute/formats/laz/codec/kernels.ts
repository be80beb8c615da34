import type { Room } from '../../../geometry/cloud/workspace.ts';
import { startSimd } from '../../../parallel/simd.ts';
import code from './chunk.as.ts?simd';

/** Arrays and streams are given by their addresses. */
export interface LazKernels {
  startChunk(pointFormat: number, stride: number, contexts: number, streams: number, first: number, free: number): void;
  readRecords(first: number, end: number): void;
  writeRecords(first: number, end: number): void;
  startIntegers(free: number): void;
  readInteger(stream: number, context: number, prediction: number): number;
  writeInteger(stream: number, context: number, prediction: number, value: number): void;
  openReader(first: number, end: number): number;
  isOverrun(stream: number): number;
  openWriter(end: number): number;
  closeWriter(stream: number): number;
}

/** What a stream takes besides its own bytes. */
export const STREAM_MARGIN = 32;
/** For the models of one coder of integers, at most. */
export const INTEGER_MODEL_BYTES = 64 * 1024;

export function startLazKernels(room: Room): Promise<LazKernels> {
  return startSimd(code, room.heap);
}
