import { mix32 } from '../../core/random.ts';
import type { BlobRef, StoreReader } from '../../core/store.ts';
import type { Reusable } from '../../geometry/cloud/reusable.ts';
import { gather } from '../../geometry/reorder.ts';

/** Reading through a gap of up to this many bytes is quicker than starting another read. */
const MAX_GAP_BYTES = 24_576;
/** The points of a clump are picked among this many for each. */
const CLUMP_STRIDE = 32;

/**
 * `wanted` of `count` places, ascending: one from each equal run, at a scattered place in it, since a fixed stride
 * would show the sort order as stripes. With a `clump`, that many at a time lie close together.
 */
export function evenPicks(count: number, wanted: number, clump = 1): Uint32Array {
  const picks = new Uint32Array(wanted);
  const jitter = (key: number): number => (mix32(key + count) >>> 8) / 2 ** 24;
  const stride = clump > 1 ? Math.min(CLUMP_STRIDE, count / wanted) : count / wanted;
  const startOf = (pick: number): number => Math.floor((pick * count) / wanted);
  for (let first = 0; first < wanted; first += clump) {
    const members = Math.min(clump, wanted - first);
    const room = startOf(first + members) - startOf(first);
    const span = Math.min(room, Math.ceil(members * stride));
    const start = startOf(first) + Math.floor(jitter(~first) * (room - span));
    for (let member = 0; member < members; member++) {
      const [from, to] = [Math.floor((member * span) / members), Math.floor(((member + 1) * span) / members)];
      picks[first + member] = start + from + Math.floor(jitter(first + member) * (to - from));
    }
  }
  return picks;
}

/** The elements of `size` bytes at `first` plus each of the ascending picks, in as few reads as pay. */
export async function readPicks(
  store: StoreReader,
  { blob }: BlobRef,
  size: number,
  first: number,
  picks: Uint32Array,
  room: Reusable<Uint8Array>,
): Promise<Uint8Array> {
  const picked = new Uint8Array(picks.length * size);
  for (let start = 0, end = 1; start < picks.length; start = end++) {
    while (end < picks.length && (picks[end] - picks[end - 1]) * size <= MAX_GAP_BYTES) end++;
    const run = room.take((picks[end - 1] - picks[start] + 1) * size);
    await store.read(blob, (first + picks[start]) * size, run);
    const least = picks[start];
    const within = picks.slice(start, end);
    for (let i = 0; i < within.length; i++) within[i] -= least;
    picked.set(gather(run, size, within), start * size);
  }
  return picked;
}
