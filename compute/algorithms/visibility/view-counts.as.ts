// Each point's count of views, as 16-bit lanes.

const CHUNK_POINTS = 65_536;

export const counts = heap.alloc(2 * CHUNK_POINTS);
export const mask = heap.alloc(CHUNK_POINTS / 8);

export function addMask(words: i32): void {
  const bits = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  for (let word = 0; word < words; word++) {
    if (load<u32>(mask + 4 * word) === 0) continue;
    for (let byte = 4 * word; byte < 4 * word + 4; byte++) {
      const isSeen = i16x8.eq(v128.and(v128.load8_splat(mask + byte), bits), bits);
      v128.store(counts + 16 * byte, i16x8.sub(v128.load(counts + 16 * byte), isSeen));
    }
  }
}

// What `tally` has found, over all its calls.
export let seen: f64 = 0;
export let total: f64 = 0;
export let most = 0;

export function tally(): void {
  let unseen = i16x8.splat(0);
  let sums = unseen;
  let highest = unseen;
  for (let at = 0; at < 2 * CHUNK_POINTS; at += 16) {
    const some = v128.load(counts + at);
    unseen = i16x8.sub(unseen, i16x8.eq(some, i16x8.splat(0)));
    sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(some));
    highest = i16x8.max_u(highest, some);
  }
  v128.store(mask, unseen);
  v128.store(mask, sums, 16);
  v128.store(mask, highest, 32);
  seen += CHUNK_POINTS;
  for (let lane = 0; lane < 8; lane++) {
    seen -= load<u16>(mask + 2 * lane);
    if (lane < 4) total += load<u32>(mask + 4 * lane, 16);
    most = max(most, i32(load<u16>(mask + 2 * lane, 32)));
  }
}
