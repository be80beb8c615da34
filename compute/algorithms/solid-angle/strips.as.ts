// Cuts the view into strips of longitude and rings of height, and finds a least cover count for each cell. Only the runs of
// cells where that may be zero are swept, so hidden silhouettes cost little and no sweep meets many arcs at once.
import { greater, lesser } from '../../parallel/lanes.as';
import { ARC_BYTES, ARC_CHANGE, firstOf, LINE, LONGITUDES, SPREADS, spreadOf, widest } from './silhouette.as';
import { CHANGE, FROM, MIDDLE, NEXT, PIECE_BYTES, SLOPE, sweepWindow, TO } from './sweep.as';

/** A span is the part of an arc in one sector. It starts as a piece does, and goes on with these. */
export const SPAN_BYTES = 64;
const LAST_STRIP = 40;
const LAST_RING = 44;
/** Its rings at the two ends of its piece in the present strip. */
const RING = 48;
const EXIT_RING = 52;
/** Its change if it comes in through the strip's first meridian, and otherwise 0. */
const INFLOW = 56;

/** For n arcs there are this many strips times n^0.75, since more arcs hide more of each other, and rings times n^0.5. */
const STRIPS_PER_SECTOR: f64 = 0.04;
const RINGS: f64 = 2;
const MOST_CUTS = 1024;

/**
 * A ring has, as differences from the one below: the cover count at its corner, the most by which that can fall in it, and the
 * count of its pieces. Then comes the first window that does not lie below it.
 */
const RING_BYTES = 16;
const FALL = 4;
const CROWD = 8;
const WINDOW = 12;
/** A window is its first and last ring, the cover count at its corner, and its first piece. */
const WINDOW_BYTES = 16;
export const TABLE_BYTES = (MOST_CUTS + 2) * (4 * 4 + RING_BYTES + WINDOW_BYTES);

/** By strip: the first span that starts in it. */
let starts: usize;
let rings: usize;
let windows: usize;
let ringCount: i32;
let ringsPerSpread: f64;
let strips: i32;
/** Room for `room` of each. */
let spans: usize;
let live: usize;
let pieces: usize;
let room: usize;

export function setStrips(tables: usize, spansAt: usize, liveAt: usize, piecesAt: usize, count: usize): void {
  starts = tables;
  rings = starts + 4 * 4 * (MOST_CUTS + 2);
  windows = rings + RING_BYTES * (MOST_CUTS + 2);
  spans = spansAt;
  live = liveAt;
  pieces = piecesAt;
  room = count;
}

/** The whole part of a value from 0 up to a thousand or so, without the checks of a conversion. */
function wholeOf(value: f64): i32 {
  return reinterpret<i64>(floor(value) + 4503599627370496.0) as i32;
}

/** Ring 0 is the lowest, and reaches to straight behind the eye. */
function ringOf(spread: f64): i32 {
  return ringCount - 1 - wholeOf(lesser((ringCount - 1) as f64, spread * ringsPerSpread));
}

function ringAt(span: usize, longitude: f64): i32 {
  const height = load<f64>(span, MIDDLE) + load<f64>(span, SLOPE) * longitude;
  return ringOf(firstOf(inline.always(spreadOf(f64x2.splat(1), f64x2.splat(height)))));
}

function stripOf(longitude: f64): i32 {
  return min(strips - 1, wholeOf((longitude + 1) * 0.5 * (strips as f64)));
}

/** Cuts the arcs at the sectors' ends, and lists the spans by strip. Returns whether there was room. */
function cutArcs(arc: usize, end: usize): bool {
  memory.fill(starts, 0, 16 * strips);
  for (let span = spans; arc < end; arc += ARC_BYTES) {
    if (span + 4 * SPAN_BYTES > spans + room * SPAN_BYTES) return false;
    const change = load<i32>(arc, ARC_CHANGE);
    const lastSector = wholeOf(load<f64>(arc, LONGITUDES + 8)) >> 1;
    let sector = wholeOf(load<f64>(arc, LONGITUDES)) >> 1;
    let from = load<f64>(arc, LONGITUDES) - ((2 * sector + 1) as f64);
    let ring = ringOf(load<f64>(arc, SPREADS));
    for (let inflow = 0, isLast = false; !isLast; inflow = change, from = -1, sector = (sector + 1) & 3) {
      isLast = sector === lastSector;
      const to = isLast ? load<f64>(arc, LONGITUDES + 8) - ((2 * sector + 1) as f64) : 1;
      store<f64>(span, load<f64>(arc + 8 * (sector & 1), LINE) * ((1 - (sector & 2)) as f64), MIDDLE);
      store<f64>(span, load<f64>(arc + 8 * (~sector & 1), LINE) * ((1 - ((sector + 1) & 2)) as f64), SLOPE);
      store<f64>(span, from, FROM);
      store<f64>(span, to, TO);
      store<i32>(span, change, CHANGE);
      store<i32>(span, stripOf(to), LAST_STRIP);
      store<i32>(span, ring, RING);
      store<i32>(span, inflow, INFLOW);
      ring = isLast ? ringOf(load<f64>(arc, SPREADS + 8)) : ringAt(span, 1);
      store<i32>(span, ring, LAST_RING);
      const start = starts + 4 * (sector * strips + stripOf(from));
      store<usize>(span, load<usize>(start), NEXT);
      store<usize>(start, span);
      span += SPAN_BYTES;
    }
  }
  return true;
}

function addTo(ring: i32, field: usize, amount: i32): void {
  const at = rings + RING_BYTES * ring + field;
  store<i32>(at, load<i32>(at) + amount);
}

/**
 * The count at a place is that at its cell's corner, changed by each piece in the cell at most once. A piece that starts below
 * the cell is in the corner's count and can only take itself out; any other can only add itself.
 */
function tallyRings(end: usize, strip: i32, last: f64): void {
  memory.fill(rings, 0, RING_BYTES * (ringCount + 1));
  for (let at = live; at < end; at += 4) {
    const span = load<usize>(at);
    const change = load<i32>(span, CHANGE);
    const ring = load<i32>(span, RING);
    const exit = select(
      load<i32>(span, LAST_RING),
      inline.always(ringAt(span, last)),
      load<i32>(span, LAST_STRIP) === strip,
    );
    const low = min(ring, exit);
    const high = max(ring, exit);
    store<i32>(span, exit, EXIT_RING);
    addTo(ring + 1, 0, load<i32>(span, INFLOW));
    addTo(ring + 1, FALL, change);
    addTo(select(high + 1, low, change > 0), FALL, -change);
    addTo(low, CROWD, 1);
    addTo(high + 1, CROWD, -1);
  }
}

/** Lists the runs of rings that have pieces and may be uncovered somewhere, and returns the list's end. */
function findWindows(coverBehind: i32): usize {
  let window = windows;
  let sums = i32x4(coverBehind, 0, 0, 0);
  let wasOpen = false;
  for (let ring = 0, at = rings; ring <= ringCount; ring++, at += RING_BYTES) {
    sums = i32x4.add(sums, v128.load(at));
    const cover = i32x4.extract_lane(sums, 0);
    const isOpen = (((cover <= i32x4.extract_lane(sums, 1)) as i32) & ((i32x4.extract_lane(sums, 2) > 0) as i32)) !== 0;
    if (isOpen !== wasOpen) {
      if (isOpen) v128.store(window, i32x4(ring, 0, cover, 0));
      else {
        store<i32>(window, ring - 1, 4);
        window += WINDOW_BYTES;
      }
      wasOpen = isOpen;
    }
    store<usize>(at, window, WINDOW);
  }
  store<i32>(window, ringCount);
  return window;
}

/** Where a span meets the bottom of a ring, kept between two longitudes. */
function meeting(span: usize, ring: i32, from: f64, to: f64): f64 {
  const spread = ((ringCount - ring) as f64) / ringsPerSpread;
  const rise = (1 - spread) / lesser(spread, 2 - spread) - load<f64>(span, MIDDLE);
  return lesser(to, greater(from, rise / load<f64>(span, SLOPE)));
}

/** Gives a window the part of a span that lies in it, and returns the place for the next piece. */
function addPiece(window: usize, span: usize, piece: usize, first: f64, last: f64): usize {
  const bottom = load<i32>(window);
  const top = load<i32>(window, 4);
  const ring = load<i32>(span, RING);
  const exit = load<i32>(span, EXIT_RING);
  const change = load<i32>(span, CHANGE);
  let from = greater(first, load<f64>(span, FROM));
  let to = greater(from, lesser(last, load<f64>(span, TO)));
  if (ring < bottom || ring > top) from = meeting(span, ring < bottom ? bottom : top + 1, from, to);
  if (exit < bottom || exit > top) to = meeting(span, exit < bottom ? bottom : top + 1, from, to);
  v128.store(piece, v128.load(span, MIDDLE), MIDDLE);
  v128.store(piece, f64x2(from, to), FROM);
  v128.store(
    piece,
    i32x4(change, load<i32>(window, 12), select(-change, 0, ring < bottom), select(change, 0, exit < bottom)),
    CHANGE,
  );
  store<usize>(window, piece, 12);
  return piece + PIECE_BYTES;
}

/** Deals a strip's pieces to its windows, and keeps the spans that go on. Returns their end, or zero if there is no room. */
function dealPieces(end: usize, strip: i32, first: f64, last: f64): usize {
  let piece = pieces;
  let kept = live;
  for (let at = live; at < end; at += 4) {
    const span = load<usize>(at);
    const ring = load<i32>(span, RING);
    const exit = load<i32>(span, EXIT_RING);
    let window = load<usize>(rings + RING_BYTES * min(ring, exit), WINDOW);
    for (; load<i32>(window) <= max(ring, exit); window += WINDOW_BYTES) {
      if (piece === pieces + room * PIECE_BYTES) return 0;
      piece = addPiece(window, span, piece, first, last);
    }
    store<i32>(span, exit, RING);
    store<i32>(span, load<i32>(span, CHANGE), INFLOW);
    store<usize>(kept, span);
    kept += 4 * ((load<i32>(span, LAST_STRIP) !== strip) as usize);
  }
  return kept;
}

/** Adds the arcs' exposed stretches to the outline, and returns whether there was room. */
export function traceArcs(arcs: usize, arcsEnd: usize, coverBehind: i32): bool {
  const side = sqrt(((arcsEnd - arcs) / ARC_BYTES) as f64);
  strips = min(MOST_CUTS, 1 + wholeOf(STRIPS_PER_SECTOR * side * sqrt(side)));
  ringCount = min(MOST_CUTS, 1 + wholeOf(RINGS * side));
  ringsPerSpread = (ringCount as f64) / widest;
  if (!cutArcs(arcs, arcsEnd)) return false;
  for (let index = 0, end = live; index < 4 * strips; index++) {
    for (let span = load<usize>(starts + 4 * index); span !== 0; span = load<usize>(span, NEXT), end += 4)
      store<usize>(end, span);
    if (end === live) continue;
    const strip = index % strips;
    const first = ((2 * strip) as f64) / (strips as f64) - 1;
    const last = ((2 * strip + 2) as f64) / (strips as f64) - 1;
    tallyRings(end, strip, last);
    const windowsEnd = findWindows(coverBehind);
    end = dealPieces(end, strip, first, last);
    if (end === 0) return false;
    for (let window = windows; window < windowsEnd; window += WINDOW_BYTES)
      if (!sweepWindow(load<usize>(window, 12), load<i32>(window, 8), index / strips, last)) return false;
  }
  return true;
}
