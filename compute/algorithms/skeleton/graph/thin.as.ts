// The loops of thin.ts.
import { sub } from '../../../parallel/lanes.as';
import { length } from '../../../parallel/vectors.as.ts';
import { highBits, isSimple, nineAround, setBits } from '../neighbourhood.as';
import {
  cells,
  depthOf,
  height,
  offsets,
  plane,
  pointOf,
  setWord,
  slotOf,
  slots,
  squareOf,
  width,
  wordAt,
} from '../solid/grid.as';

/** The states of a voxel that is still there. Those that are in no queue have the highest bit. */
const QUEUED: u8 = 1;
const UNTRIED: u8 = 128;
const HELD: u8 = 129;

/** A voxel's turn comes at its depth times this. */
const TICKS_PER_VOXEL: f32 = 16;
/**
 * The queue is a ring of lists, eight for each tick. They are the classes in which no two voxels touch; otherwise each
 * removal would free the next, and sweep a whole plateau away from one side.
 */
const LISTS = 8 * 8192;
/** The neighbours that lie to either side along each axis. */
const ASIDE_IN_X = 0x5b6db6d;
const ASIDE_IN_Y = 0x71f8fc7;
const ASIDE_IN_Z = 0x7fc01ff;

/** A ball is inside a bigger one, give or take the grid, if the depth between them rises faster than this. */
const COVERED_SLOPE: f64 = 0.75;
/** A tip whose ball sticks out less than this fraction of another's radius is not worth measuring. */
const LEAST_EXCESS: f64 = 0.12;

/** A voxel's tally is the count of its descendants up to 127, a flag for its tip, and the children that are not yet done. */
const DESCENDANTS = 127;
const STANDS_OUT = 128;
const CHILD = 256;
/** A smooth solid shows the same few neighbourhoods again and again, so their verdicts are kept in a table of this many bits. */
const VERDICT_BITS = 14;

let verdicts: usize;
let states: usize;
let heads: usize;
/** An entry is a cell and the address of the next entry. Those that are done with are used again. */
let freshEntry: usize;
let spareEntry: usize;
let lowestList: i32;
let queued: i32;
/** Cells while they are peeled, and slots from then on. */
let removed: usize;
let removedCount: i32;

export function startThinning(statesAt: usize, headsAt: usize, entries: usize, removedAt: usize): void {
  states = statesAt;
  heads = headsAt;
  verdicts = headsAt + 4 * LISTS;
  freshEntry = entries;
  removed = removedAt;
  spareEntry = 0;
  lowestList = queued = removedCount = 0;
}

function enqueue(cell: i32, parity: i32, earliest: i32): void {
  const list = 8 * max(earliest, (TICKS_PER_VOXEL * depthOf(cell) + 0.5) as i32) + parity;
  let entry = spareEntry;
  if (entry !== 0) spareEntry = load<usize>(entry, 4);
  else {
    entry = freshEntry;
    freshEntry += 8;
  }
  const head = heads + 4 * (list & (LISTS - 1));
  store<u8>(states + cell, QUEUED);
  store<i32>(entry, cell);
  store<usize>(entry, load<usize>(head), 4);
  store<usize>(head, entry);
  lowestList = min(lowestList, list);
  queued++;
}

export function queueBoundary(first: i32, end: i32): void {
  for (let slot = first; slot < end; slot++) {
    const cell = wordAt(cells, slot);
    store<u8>(states + cell, UNTRIED);
    if (squareOf(cell) !== 1) continue;
    const line = cell / width;
    enqueue(cell, (cell & 1) | ((line & 1) << 1) | (((line / height) & 1) << 2), 0);
  }
}

/** Tries some voxels, and returns whether any are left. */
export function peel(steps: i32): bool {
  for (; steps > 0 && queued > 0; steps--) {
    while (wordAt(heads, lowestList & (LISTS - 1)) === 0) lowestList++;
    const list = lowestList;
    const head = heads + 4 * (list & (LISTS - 1));
    const entry = load<usize>(head);
    store<usize>(head, load<usize>(entry, 4));
    store<usize>(entry, spareEntry, 4);
    spareEntry = entry;
    queued--;

    const cell = load<i32>(entry);
    const below = nineAround(states + cell - plane, width);
    const level = nineAround(states + cell, width);
    const above = nineAround(states + cell + plane, width);
    const solid = setBits(below, level, above);
    const place = (solid * 0x2545f491) >>> (32 - VERDICT_BITS);
    if (wordAt(verdicts, place) >> 1 !== solid) setWord(verdicts, place, 2 * solid + (isSimple(solid) as i32));
    const isSpare = wordAt(verdicts, place) & 1;
    store<u8>(states + cell, isSpare ? 0 : HELD);
    if (!isSpare) continue;
    setWord(removed, removedCount++, cell);
    for (let bits = highBits(below, level, above); bits !== 0; bits &= bits - 1) {
      const bit = ctz(bits);
      const other = cell + wordAt(offsets, bit);
      const aside = ((ASIDE_IN_X >> bit) & 1) | (((ASIDE_IN_Y >> bit) & 1) << 1) | (((ASIDE_IN_Z >> bit) & 1) << 2);
      // A sheet or a thread is eaten from its edge at an even pace, of 8 ticks a voxel, so that its middle lasts longest.
      const delay = load<u8>(states + other) === HELD ? 5 + 3 * popcnt(aside) : 0;
      inline.always(enqueue(other, (list & 7) ^ aside, (list >> 3) + delay));
    }
  }
  return queued > 0;
}

export function peeled(): i32 {
  return removedCount;
}

/** Gives each removed voxel, at one more than its slot, one more than its place in the order. */
export function timeRemovals(first: i32, end: i32, times: usize): void {
  for (let time = first; time < end; time++) {
    const slot = slotOf(wordAt(removed, time));
    setWord(removed, time, slot);
    setWord(times, slot + 1, time + 1);
  }
}

/** Puts the voxels that are left after the removed ones, as if they went last, and returns the new end of that list. */
export function timeKernel(first: i32, end: i32, times: usize, listed: i32): i32 {
  for (let slot = first; slot < end; slot++) {
    if (wordAt(times, slot + 1) !== 0) continue;
    setWord(removed, listed++, slot);
    setWord(times, slot + 1, listed);
  }
  return listed;
}

function latestInRow(times: usize, cell: i32): v128 {
  const at = slots + 4 * cell;
  return i32x4(wordAt(times, load<i32>(at - 4)), wordAt(times, load<i32>(at)), wordAt(times, load<i32>(at, 4)), 0);
}

export function findParents(first: i32, end: i32, times: usize, parents: usize): void {
  for (let slot = first; slot < end; slot++) {
    const cell = wordAt(cells, slot);
    let latest = i32x4.splat(0);
    for (let row = cell - plane; row <= cell + plane; row += plane) {
      const beside = i32x4.max_s(latestInRow(times, row - width), latestInRow(times, row + width));
      latest = i32x4.max_s(latest, i32x4.max_s(latestInRow(times, row), beside));
    }
    const time = max(i32x4.extract_lane(latest, 0), max(i32x4.extract_lane(latest, 1), i32x4.extract_lane(latest, 2)));
    setWord(parents, slot, wordAt(times, slot + 1) > removedCount ? -1 : wordAt(removed, time - 1));
  }
}

/** Starts each voxel as its own tip, as high as it is deep, and counts it among its parent's children. */
export function startTips(first: i32, end: i32, parents: usize, tips: usize, heights: usize, tallies: usize): void {
  for (let slot = first; slot < end; slot++) {
    setWord(tips, slot, slot);
    store<f32>(heights + 4 * slot, depthOf(wordAt(cells, slot)));
    const parent = wordAt(parents, slot);
    if (parent >= 0) store<u16>(tallies + 2 * parent, load<u16>(tallies + 2 * parent) + CHILD);
  }
}

/** Hands a voxel's tip on to its parent, if it reaches farther out than the parent's own. Returns whether it first stands out. */
function passTipOn(slot: i32, parent: i32, tips: usize, heights: usize, tallies: usize): bool {
  const tip = wordAt(tips, slot);
  const depth = depthOf(wordAt(cells, parent)) as f64;
  const point = pointOf(wordAt(cells, parent));
  // The way up to the ridge zigzags, so only the straight distance tells whether the tip's ball is covered.
  const gap = length(sub(pointOf(wordAt(cells, tip)), point));
  const excess = (depthOf(wordAt(cells, tip)) as f64) + COVERED_SLOPE * gap - depth;
  const tally = load<u16>(tallies + 2 * tip);
  if (excess <= 0 && !(tally & STANDS_OUT)) return false;
  const step = tip === slot ? gap : length(sub(pointOf(wordAt(cells, slot)), point));
  const reached = ((load<f32>(heights + 4 * slot) as f64) + COVERED_SLOPE * step) as f32;
  if (reached > load<f32>(heights + 4 * parent)) {
    store<f32>(heights + 4 * parent, reached);
    setWord(tips, parent, tip);
  }
  if (excess <= LEAST_EXCESS * depth + 0.75 || tally & STANDS_OUT) return false;
  store<u16>(tallies + 2 * tip, tally | STANDS_OUT);
  return true;
}

/**
 * Passes tips on from each voxel whose children are all done, which keeps to nearby memory as the order of removal would
 * not. Adds those that stand out to a list of `count`, and returns the new count.
 */
export function passTipsOn(
  first: i32,
  end: i32,
  parents: usize,
  tips: usize,
  heights: usize,
  tallies: usize,
  list: usize,
  count: i32,
): i32 {
  for (let start = first; start < end; start++) {
    for (let slot = start; slot <= start && (load<u16>(tallies + 2 * slot) as i32) < CHILD; ) {
      const parent = wordAt(parents, slot);
      if (parent < 0) break;
      const tally = (load<u16>(tallies + 2 * parent) as i32) - CHILD;
      const below = (tally & DESCENDANTS) + (load<u16>(tallies + 2 * slot) & DESCENDANTS) + 1;
      store<u16>(tallies + 2 * parent, (tally & ~DESCENDANTS) | min(DESCENDANTS, below));
      if (passTipOn(slot, parent, tips, heights, tallies)) setWord(list, count++, wordAt(tips, slot));
      slot = parent;
    }
  }
  return count;
}
