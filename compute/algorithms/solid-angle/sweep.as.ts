// Turns a meridian across a window of one strip, keeping the pieces of arcs that it meets in order of height, and finds the
// stretches of them that have nothing on one side. Two pieces are compared only through their rounded lines, so those that
// nearly or exactly coincide are put in one consistent order. Longitudes here are from the sector's middle.
import { where } from '../../parallel/lanes.as';
import { firstOf } from './silhouette.as';

export const PIECE_BYTES = 64;
export const MIDDLE = 0;
export const SLOPE = 8;
export const FROM = 16;
export const TO = 24;
export const CHANGE = 32;
/** The next piece of its window. */
export const NEXT = 36;
/** What its start and its end add to the cover count below the window, where it crosses the window's floor. */
export const START_STEP = 40;
export const END_STEP = 44;
/** The longitude since which it has had its role: 1 where cover begins at it, -1 where it ends, and otherwise 0. */
const SINCE = 48;
const ROLE = 56;
/** The cover count just above it. */
const COVER = 60;

/** An entry of a list is a longitude and a piece. */
export const ENTRY_BYTES = 16;
const PIECE = 8;
const NEVER: f64 = 4;
const NONE: usize = 0xffffffff;
export const STRETCH_BYTES = 40;

/** The pieces by their starts; and those that the meridian meets, from the lowest, by when each ends or crosses the next. */
let waiting: usize;
let active: usize;
/** The end of the stretches so far: see outline.ts. */
export let outline: usize;
let outlineLimit: usize;

export function startOutline(waitingAt: usize, activeAt: usize, outlineAt: usize, limit: usize): void {
  waiting = waitingAt;
  active = activeAt;
  outline = outlineAt;
  outlineLimit = limit;
}

/** Adds a piece's stretch to the outline if it had a role, without a branch. */
function endStretch(piece: usize, longitude: f64, sector: i32, at: usize): usize {
  const role = load<i32>(piece, ROLE);
  store<f64>(at, load<f64>(piece, SINCE));
  store<f64>(at, longitude, 8);
  v128.store(at, v128.load(piece, MIDDLE), 16);
  store<i32>(at, role, 32);
  store<i32>(at, sector, 36);
  return at + (role & 1) * STRETCH_BYTES;
}

/** In two parts, as it was written: one load of both would wait for the stores. */
function copyEntry(to: usize, from: usize): void {
  store<f64>(to, load<f64>(from));
  store<usize>(to, load<usize>(from, PIECE), PIECE);
}

function heightOf(piece: usize, longitude: f64): f64 {
  return load<f64>(piece, MIDDLE) + load<f64>(piece, SLOPE) * longitude;
}

/** Shell's sort, which for the usual few pieces is an insertion sort. */
function sortByStart(piece: usize): void {
  let end = waiting;
  for (; piece !== 0; piece = load<usize>(piece, NEXT), end += ENTRY_BYTES) {
    v128.store(end, i64x2(load<i64>(piece, FROM), piece as i64));
    store<i32>(piece, 0, ROLE);
  }
  let gap: usize = ENTRY_BYTES;
  while (gap * 24 < end - waiting) gap = gap * 3 + ENTRY_BYTES;
  for (; gap > 0; gap = (gap - ENTRY_BYTES) / 3) {
    for (let sorted = waiting + gap; sorted < end; sorted += ENTRY_BYTES) {
      const entry = v128.load(sorted);
      let place = sorted;
      for (; place >= waiting + gap && load<f64>(place - gap) > firstOf(entry); place -= gap)
        v128.store(place, v128.load(place - gap));
      v128.store(place, entry);
    }
  }
  store<f64>(end, NEVER);
}

/** When a piece next ends or crosses the one above; or -NEVER if it does not lie below that one just past `longitude`. */
function dueOf(lower: usize, upper: usize, longitude: f64): f64 {
  const difference = f64x2.sub(v128.load(lower, MIDDLE), v128.load(upper, MIDDLE));
  const zero = f64x2.splat(0);
  // Adding zero takes the sign off a zero.
  const closing = f64x2.add(f64x2.shuffle(difference, difference, 1, 1), zero);
  const crossing = f64x2.div(f64x2.neg(difference), closing);
  // Parallel lines cross at an infinity, or at NaN if they coincide, which leaves them in order.
  const isAhead = f64x2.gt(crossing, f64x2.splat(longitude));
  const isPast = f64x2.le(crossing, f64x2.splat(longitude));
  const isClosing = f64x2.ge(closing, zero);
  const end = v128.load64_splat(lower, TO);
  return firstOf(
    where(where(isClosing, isPast, isAhead), f64x2.splat(-NEVER), f64x2.pmin(end, where(isClosing, crossing, end))),
  );
}

/**
 * Adds a window's stretches to the outline, and returns whether there was room. `below` is the cover count under the window as
 * the strip begins, and `last` ends the strip.
 */
export function sweepWindow(pieces: usize, below: i32, sector: i32, last: f64): bool {
  sortByStart(pieces);
  const lowest = active;
  let end = lowest;
  let stretch = outline;
  // The entries that changed since the roles were last found.
  let firstChanged = NONE;
  let lastChanged = lowest;
  for (let next = waiting, longitude = -NEVER; ; ) {
    let place = lowest;
    let least = f64x2.splat(NEVER);
    for (let other = lowest; other < end; other += ENTRY_BYTES) {
      const due = v128.load64_splat(other);
      place = select(other, place, firstOf(due) < firstOf(least));
      least = f64x2.pmin(least, due);
    }
    const soonest = firstOf(least);
    const start = load<f64>(next);
    const coming = firstOf(f64x2.pmin(least, v128.load64_splat(next)));
    if (stretch > outlineLimit) return false;
    if (firstChanged !== NONE && coming > longitude) {
      let cover = firstChanged > lowest ? load<i32>(load<usize>(firstChanged - ENTRY_BYTES, PIECE), COVER) : below;
      for (let other = firstChanged; other < end; other += ENTRY_BYTES) {
        const piece = load<usize>(other, PIECE);
        const beyond = cover + load<i32>(piece, CHANGE);
        if (other > lastChanged && beyond === load<i32>(piece, COVER)) break;
        const role = ((beyond > 0) as i32) - ((cover > 0) as i32);
        if (role !== load<i32>(piece, ROLE)) {
          stretch = inline.always(endStretch(piece, longitude, sector, stretch));
          store<i32>(piece, role, ROLE);
          store<f64>(piece, longitude, SINCE);
        }
        store<i32>(piece, beyond, COVER);
        cover = beyond;
      }
      firstChanged = NONE;
      lastChanged = lowest;
    }
    if (coming >= last) break;
    longitude = coming;

    const fresh = load<usize>(next, PIECE);
    if (start < soonest) {
      const height = heightOf(fresh, longitude);
      for (place = end; place > lowest; place -= ENTRY_BYTES) {
        if (heightOf(load<usize>(place - ENTRY_BYTES, PIECE), longitude) < height) break;
        copyEntry(place, place - ENTRY_BYTES);
      }
      store<usize>(place, fresh, PIECE);
      end += ENTRY_BYTES;
      next += ENTRY_BYTES;
      below += load<i32>(fresh, START_STEP);
      firstChanged = load<i32>(fresh, START_STEP) !== 0 ? lowest : min(firstChanged, place);
      lastChanged = max(lastChanged + ENTRY_BYTES, place);
    } else if (load<f64>(load<usize>(place, PIECE), TO) === longitude) {
      const old = load<usize>(place, PIECE);
      stretch = inline.always(endStretch(old, longitude, sector, stretch));
      let step = load<i32>(old, END_STEP);
      if (start === longitude && load<i32>(fresh, CHANGE) === load<i32>(old, CHANGE)) {
        // A piece that starts where another ends mostly continues it. If not, it is moved to its place below.
        store<usize>(place, fresh, PIECE);
        store<f64>(fresh, longitude, SINCE);
        store<i32>(fresh, load<i32>(old, ROLE), ROLE);
        store<i32>(fresh, load<i32>(old, COVER), COVER);
        next += ENTRY_BYTES;
        step += load<i32>(fresh, START_STEP);
      } else {
        end -= ENTRY_BYTES;
        for (let other = place; other < end; other += ENTRY_BYTES) copyEntry(other, other + ENTRY_BYTES);
        firstChanged = min(firstChanged, place);
        lastChanged = max(lastChanged, place);
      }
      below += step;
      if (step !== 0) firstChanged = lowest;
    }

    // Orders the pieces round that place as they lie just past the longitude, and finds when each is next due.
    for (let other = max(lowest, place - ENTRY_BYTES); other <= place && other < end; ) {
      const lower = load<usize>(other, PIECE);
      const upper = load<usize>(min(other + ENTRY_BYTES, end - ENTRY_BYTES), PIECE);
      const due = inline.always(dueOf(lower, upper, longitude));
      if (due > -NEVER) {
        store<f64>(other, due);
        other += ENTRY_BYTES;
        continue;
      }
      store<usize>(other, upper, PIECE);
      store<usize>(other + ENTRY_BYTES, lower, PIECE);
      place = max(place, other + ENTRY_BYTES);
      firstChanged = min(firstChanged, other);
      lastChanged = max(lastChanged, place);
      other = max(lowest, other - ENTRY_BYTES);
    }
  }
  for (let place = lowest; place < end; place += ENTRY_BYTES)
    stretch = inline.always(endStretch(load<usize>(place, PIECE), last, sector, stretch));
  outline = stretch;
  return true;
}
