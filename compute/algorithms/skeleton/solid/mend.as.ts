// The loops of mend.ts. Each takes a plane, or a few steps, at a call.
import { FACES, spaceIsOnePiece } from '../neighbourhood.as';
import { layers, mask, offsets, plane, setWord, solidAround, width, wordAt } from './grid.as';

const OUTSIDE: u8 = 2;
const PUTTY: u8 = 3;
const WAITING: u8 = 4;
/** The neighbours in the cube of eight voxels that lies lowest on each axis. */
const LOWEST_OCTANT = 0x361b;

/** Whether no empty cube of eight voxels holds the voxel. */
function isNarrow(solid: i32): bool {
  for (let octant = 0; octant < 8; octant++) {
    const shift = (octant & 1) + 3 * ((octant >> 1) & 1) + 9 * (octant >> 2);
    if ((solid & (LOWEST_OCTANT << shift)) === 0) return false;
  }
  return true;
}

/** Adds a plane's empty voxels in gaps one voxel wide to a list of `count`, and returns the new count. */
export function listNarrow(z: i32, list: usize, count: i32): i32 {
  for (let at = mask + z * plane, end = at + plane; at < end; at += 16) {
    let beside = v128.or(v128.load(at - 1), v128.load(at + 1));
    beside = v128.or(beside, v128.or(v128.load(at - width), v128.load(at + width)));
    beside = v128.or(beside, v128.or(v128.load(at - plane), v128.load(at + plane)));
    for (let bits = i8x16.bitmask(i8x16.gt_s(beside, v128.load(at))); bits !== 0; bits &= bits - 1) {
      const cell = ((at - mask) as i32) + ctz(bits);
      if (isNarrow(solidAround(cell))) setWord(list, count++, cell);
    }
  }
  return count;
}

/** Fills the listed gaps, takes out all the filling that blocks no tunnel, and returns how much is left. */
export function plugGaps(list: usize, count: i32): i32 {
  for (let at = 0; at < count; at++) store<u8>(mask + wordAt(list, at), WAITING);
  let plugs = count;
  // The list serves as a ring.
  for (let head = 0, waiting = count; waiting > 0; ) {
    const cell = wordAt(list, head);
    head = (head + 1) % count;
    waiting--;
    const solid = solidAround(cell);
    const isSpare = spaceIsOnePiece(solid, FACES);
    store<u8>(mask + cell, isSpare ? 0 : PUTTY);
    if (!isSpare) continue;
    plugs--;
    for (let bits = solid; bits !== 0; bits &= bits - 1) {
      const other = cell + wordAt(offsets, ctz(bits));
      if (load<u8>(mask + other) !== PUTTY) continue;
      store<u8>(mask + other, WAITING);
      setWord(list, (head + waiting++) % count, other);
    }
  }
  return plugs;
}

/** The first cell from `first` on that is empty, or that is not, as `flip` is 0 or 0xffff; or one from `end` on. */
function nextCell(first: i32, end: i32, flip: i32): i32 {
  for (; first < end; first += 16) {
    const bits = i8x16.bitmask(i8x16.eq(v128.load(mask + first), i8x16.splat(0))) ^ flip;
    if (bits !== 0) return first + ctz(bits);
  }
  return end;
}

/** Marks the run of empty cells round one as outside, and puts its ends at a place on the stack. */
export function floodRun(cell: i32, stack: usize, place: i32): void {
  const end = min(plane * layers, nextCell(cell, plane * layers, 0xffff));
  while (cell > 0 && load<u8>(mask + cell - 1) === 0) cell--;
  memory.fill(mask + cell, OUTSIDE, end - cell);
  setWord(stack, 2 * place, cell);
  setWord(stack, 2 * place + 1, end);
}

/**
 * Spreads the outside from some runs on the stack, and returns how many are on it then. A run may go on from one row into
 * the next, and a row from one plane into the next, since the margin is all outside.
 */
export function floodOutside(stack: usize, size: i32, steps: i32): i32 {
  for (; size > 0 && steps > 0; steps--) {
    size--;
    const first = wordAt(stack, 2 * size);
    const end = wordAt(stack, 2 * size + 1);
    for (let side = 0; side < 4; side++) {
      const beside = (side & 1 ? 1 : -1) * (side & 2 ? plane : width);
      const stop = min(plane * layers, end + beside);
      for (let cell = nextCell(max(0, first + beside), stop, 0); cell < stop; cell = nextCell(cell, stop, 0))
        floodRun(cell, stack, size++);
    }
  }
  return size;
}

/** Sets all of a plane that is not outside, and returns how much of that was empty. */
export function fillPlane(z: i32): i32 {
  let filled = 0;
  for (let at = mask + z * plane, end = at + plane; at < end; at += 16) {
    const bytes = v128.load(at);
    filled += popcnt(i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0))));
    v128.store(at, i8x16.neg(i8x16.ne(bytes, i8x16.splat(OUTSIDE))));
  }
  return filled;
}

/** Counts a plane's solid voxels, or only those with no open face. */
export function countSolid(z: i32, isInner: bool): i32 {
  let count = 0;
  for (let at = mask + z * plane, end = at + plane; at < end; at += 16) {
    let bytes = v128.load(at);
    if (!v128.any_true(bytes)) continue;
    if (isInner) {
      bytes = v128.and(bytes, v128.and(v128.load(at - 1), v128.load(at + 1)));
      bytes = v128.and(bytes, v128.and(v128.load(at - width), v128.load(at + width)));
      bytes = v128.and(bytes, v128.and(v128.load(at - plane), v128.load(at + plane)));
    }
    count += popcnt(i8x16.bitmask(i8x16.neg(bytes)));
  }
  return count;
}
