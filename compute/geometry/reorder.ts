// Moves fixed-size elements into another order. Their time goes in waiting for memory, and a processor waits on many
// addresses at once only in a short loop; so a run of elements is moved three words at a time.
import { dataViewOf } from '../core/scalars.ts';

const PART_BYTES = 12;
/** The run stays in the cache from one part to the next. */
const RUN = 256;

/** The elements of `stride` bytes that `order` names, in that order. */
export function gather(
  from: Uint8Array,
  stride: number,
  order: Uint32Array,
  to: Uint8Array = new Uint8Array(order.length * stride),
): Uint8Array {
  if (stride >= PART_BYTES) inParts(gatherPart, from, stride, order, to);
  else if (stride >= 4) gatherShort(dataViewOf(from), stride, order, dataViewOf(to));
  else {
    for (let i = 0, out = 0; i < order.length; i++) {
      for (let k = 0; k < stride; k++) to[out++] = from[order[i] * stride + k];
    }
  }
  return to;
}

/** Puts element `i` at `places[i]`. Over many megabytes this takes half the time of gathering. */
export function scatter(from: Uint8Array, stride: number, places: Uint32Array, to: Uint8Array): void {
  if (stride >= PART_BYTES) inParts(scatterPart, from, stride, places, to);
  else {
    for (let i = 0, at = 0; i < places.length; i++) {
      for (let k = 0; k < stride; k++) to[places[i] * stride + k] = from[at++];
    }
  }
}

export function gatherWords(
  from: Uint32Array,
  order: Uint32Array,
  to: Uint32Array = new Uint32Array(order.length),
): Uint32Array {
  for (let i = 0; i < order.length; i++) to[i] = from[order[i]];
  return to;
}

/** The last part may overlap the one before. */
function inParts(move: typeof gatherPart, from: Uint8Array, stride: number, list: Uint32Array, to: Uint8Array): void {
  const [source, target] = [dataViewOf(from), dataViewOf(to)];
  for (let first = 0; first < list.length; first += RUN) {
    const end = Math.min(list.length, first + RUN);
    for (let part = 0; part < stride; part += PART_BYTES)
      move(source, target, stride, Math.min(part, stride - PART_BYTES), list, first, end);
  }
}

function gatherPart(
  from: DataView,
  to: DataView,
  stride: number,
  part: number,
  order: Uint32Array,
  first: number,
  end: number,
): void {
  for (let i = first, out = first * stride + part; i < end; i++, out += stride)
    copyPart(from, order[i] * stride + part, to, out);
}

function scatterPart(
  from: DataView,
  to: DataView,
  stride: number,
  part: number,
  places: Uint32Array,
  first: number,
  end: number,
): void {
  for (let i = first, at = first * stride + part; i < end; i++, at += stride)
    copyPart(from, at, to, places[i] * stride + part);
}

function copyPart(from: DataView, at: number, to: DataView, out: number): void {
  const a = from.getInt32(at, true);
  const b = from.getInt32(at + 4, true);
  const c = from.getInt32(at + 8, true);
  to.setInt32(out, a, true);
  to.setInt32(out + 4, b, true);
  to.setInt32(out + 8, c, true);
}

function gatherShort(from: DataView, stride: number, order: Uint32Array, to: DataView): void {
  const lastWord = stride - 4;
  for (let i = 0, out = 0; i < order.length; i++, out += stride) {
    const at = order[i] * stride;
    for (let k = 0; k < lastWord; k += 4) to.setInt32(out + k, from.getInt32(at + k, true), true);
    to.setInt32(out + lastWord, from.getInt32(at + lastWord, true), true);
  }
}
