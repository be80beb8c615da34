import { Kernel } from './kernel.ts';
import { PrefixScan, SCAN_KERNELS } from './scan.ts';
import type { GpuSession } from './session.ts';
import source from './sort.wgsl?raw';

const RUN = 1024;
const GROUP_SIZE = 64;
const MAX_DIGIT_BITS = 8;
const countDigits = new Kernel(source, 'countDigits');
const moveKeys = new Kernel(source, 'moveKeys');
export const SORT_KERNELS = [countDigits, moveKeys, ...SCAN_KERNELS];

/**
 * A stable radix sort of uint32 keys by their bits from `firstBit` up to `endBit`, in linear time. It frees `keys`, or
 * returns it: the result is in the buffer that comes back, which is as large.
 */
export function sortKeys(session: GpuSession, keys: GPUBuffer, count: number, firstBit = 0, endBit = 32): GPUBuffer {
  if (count === 0) return keys;
  const digitBits = Math.ceil((endBit - firstBit) / Math.ceil((endBit - firstBit) / MAX_DIGIT_BITS));
  const runs = Math.ceil(count / RUN);
  const groups = Math.ceil(runs / GROUP_SIZE);
  const places = session.buffer('digit counts', 4 * (runs << digitBits));
  const scan = new PrefixScan(session, runs << digitBits);
  let [from, to] = [keys, session.buffer(keys.label, keys.size)];
  for (let shift = firstBit; shift < endBit; shift += digitBits) {
    const params = { count, runs, shift, mask: 2 ** Math.min(digitBits, endBit - shift) - 1 };
    session.clear(places);
    session.dispatch(countDigits, groups, { keys: from, places }, params);
    scan.encode(places, runs << digitBits);
    session.dispatch(moveKeys, groups, { keys: from, places, sorted: to }, params);
    [from, to] = [to, from];
  }
  session.free(places);
  session.free(to);
  scan.release();
  return from;
}
