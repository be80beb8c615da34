// The view of a subject from one eye at a time, in float64 and working coordinates.
import { where } from '../../parallel/lanes.as';
import { ARC_BYTES, coverBehind, findArcs, firstOf, listEdges, placeEye, secondOf } from './silhouette.as';
import { SPAN_BYTES, setStrips, TABLE_BYTES, traceArcs } from './strips.as';
import { ENTRY_BYTES, outline, PIECE_BYTES, STRETCH_BYTES, startOutline } from './sweep.as';

export { setEdges, setTriangles } from './silhouette.as';

const FRAME_BYTES = 256;
const MAX_NUDGES = 12;

let frame: usize;
/** Each list has room for this many. */
let room: usize;
let edges: usize;
let arcs: usize;
let waiting: usize;
let stretches: usize;
let cover: i32;

/** Lays out a thread's scratch space, which starts with the frame, and returns its end. */
export function setRoom(at: usize, count: usize): usize {
  frame = at;
  room = count;
  arcs = at + FRAME_BYTES;
  const spans = arcs + count * ARC_BYTES;
  const pieces = spans + count * SPAN_BYTES;
  waiting = pieces + count * PIECE_BYTES;
  stretches = waiting + 2 * ENTRY_BYTES * (count + 1);
  // Each live piece may end two stretches past the outline's limit.
  edges = stretches + (count + 1) * 4 * STRETCH_BYTES;
  // The edges are done with before the first span is live.
  setStrips(edges + 4 * count, spans, edges, pieces, count);
  return edges + 4 * count + TABLE_BYTES;
}

/** The area of the spherical triangle between a stretch of a line and the pole ahead, through their stereographic images. */
export function areaAhead(middle: f64, slope: f64, from: f64, to: f64): f64 {
  const t = f64x2(from, to);
  const one = f64x2.splat(1);
  const height = f64x2.add(f64x2.splat(middle), f64x2.mul(f64x2.splat(slope), t));
  const flat = f64x2.add(one, f64x2.mul(t, t));
  const sum = f64x2.add(f64x2.sqrt(f64x2.add(flat, f64x2.mul(height, height))), f64x2.abs(height));
  // An image is (1, t) times a fraction, each of whose forms is free of cancellation where it is used.
  const isAhead = f64x2.gt(height, f64x2.splat(0));
  const above = where(isAhead, one, sum);
  const below = where(isAhead, sum, flat);
  const product = firstOf(above) * secondOf(above);
  const ratio = (product * (to - from)) / (firstOf(below) * secondOf(below) + product * (1 + from * to));
  if (ratio > 0.02) return 2 * Math.atan(ratio);
  const s = ratio * ratio;
  return 2 * ratio * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7))));
}

/** The area that the subject covers, or -1 if there is too little room. */
export function lookFrom(x: f64, y: f64, z: f64): f64 {
  placeEye(frame, x, y, z);
  cover = coverBehind();
  // A nudge moves the eye off whatever it is exactly in line with. It is far below the precision of a mesh's coordinates.
  for (let nudges = 0, by = 1e-10; cover < 0 && nudges < MAX_NUDGES; nudges++, by *= 3) {
    placeEye(frame, x + 0.7548776662 * by, y + 0.569840291 * by, z + 0.4301597091 * by);
    cover = coverBehind();
  }
  cover = max(0, cover);
  const listed = listEdges(edges, edges + 4 * room);
  startOutline(waiting, waiting + (room + 1) * ENTRY_BYTES, stretches, stretches + room * STRETCH_BYTES);
  if (listed === 0 || !traceArcs(arcs, findArcs(edges, listed, arcs), cover)) return -1;
  let area: f64 = cover > 0 ? 4 * Math.PI : 0;
  for (let at = stretches; at < outline; at += STRETCH_BYTES)
    area +=
      (load<i32>(at, 32) as f64) *
      inline.always(areaAhead(load<f64>(at, 16), load<f64>(at, 24), load<f64>(at), load<f64>(at, 8)));
  return max(0, area);
}

export function isCoveredBehind(): bool {
  return cover > 0;
}

export function outlineStart(): usize {
  return stretches;
}

export function outlineEnd(): usize {
  return outline;
}
