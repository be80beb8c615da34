import type { LowPoints } from './low-points.ts';

/** In cells. What is wider is left to `removePatches`. */
const WIDEST_RADIUS = 12;
/** A drop is abrupt if it is this fraction of the window's radius, or this many metres more than a slope explains. */
const [ABRUPT_SLOPE, ABRUPT_DROP] = [0.15, 1.5];
/** Heights are whole numbers of so many steps to a cell, whose least and greatest need no branch. */
const STEPS = 1024;
const EMPTY = 2 ** 29;

/**
 * Unmarks the cells that sink abruptly as a square window grows, as in the simple morphological filter (Pingel, Clarke
 * and McBride, 2013). Empty cells hold nothing up, so they need no filling. Each radius costs a few passes.
 */
export function removeByOpening({ z, width, metre }: LowPoints, isGround: Uint8Array): void {
  const eroded = new Int32Array(z.length);
  for (let cell = 0; cell < z.length; cell++)
    eroded[cell] = isGround[cell] ? Math.max(-EMPTY, Math.min(EMPTY, STEPS * z[cell])) : EMPTY;
  let [before, opened] = [eroded.slice(), new Int32Array(z.length)];
  const scratch = new Int32Array(z.length);
  for (let radius = 1; radius <= WIDEST_RADIUS; radius++) {
    spread(eroded, eroded, scratch, width, 1, -1);
    // Each pass triples the window.
    for (let reach = 0, step = 1; reach < radius; reach += step, step = Math.min(2 * reach + 1, radius - reach))
      spread(reach === 0 ? eroded : opened, opened, scratch, width, step, 0);
    unmarkSunken(before, opened, STEPS * Math.min(ABRUPT_SLOPE * radius, ABRUPT_DROP * metre + 0.5), isGround);
    [before, opened] = [opened, before];
  }
}

function unmarkSunken(before: Int32Array, after: Int32Array, drop: number, isGround: Uint8Array): void {
  const most = Math.floor(drop);
  for (let cell = 0; cell < after.length; cell++) if (before[cell] - after[cell] > most) isGround[cell] = 0;
}

/** The greatest of each cell and those `step` from it, down and then across. With a `flip` of -1, the least. */
function spread(
  from: Int32Array,
  into: Int32Array,
  scratch: Int32Array,
  width: number,
  step: number,
  flip: number,
): void {
  const lastRow = from.length - width;
  for (let first = 0; first <= lastRow; first += width) {
    const [up, down] = [Math.min(first, step * width), Math.min(lastRow - first, step * width)];
    extremes(from, scratch, first, first + width, up, down, flip);
  }
  const rim = Math.min(step, width);
  for (let first = 0; first <= lastRow; first += width) {
    const last = first + width - 1;
    extremes(scratch, into, first + step, last + 1 - step, step, step, flip);
    for (let at = 0; at < rim; at++) {
      const across = Math.min(step, width - 1 - at);
      extremes(scratch, into, first + at, first + at + 1, at, across, flip);
      extremes(scratch, into, last - at, last - at + 1, across, at, flip);
    }
  }
}

function extremes(
  from: Int32Array,
  into: Int32Array,
  first: number,
  end: number,
  back: number,
  on: number,
  flip: number,
): void {
  for (let cell = first; cell < end; cell++) {
    const own = from[cell];
    const gap = (own - from[cell - back]) | 0;
    const one = (own - (gap & ((gap >> 31) ^ flip))) | 0;
    const next = (one - from[cell + on]) | 0;
    into[cell] = one - (next & ((next >> 31) ^ flip));
  }
}
