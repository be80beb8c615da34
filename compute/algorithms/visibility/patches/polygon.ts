// The convex polygon that is being shaped, with its corners anticlockwise. Each step works in place, since there are
// millions of them; see point-tree.ts for why the arrays are constants.
import { MAX_POINTS } from './point-tree.ts';

const MAX_CORNERS = 256;
const SQUARE = [-1, -1, 1, -1, 1, 1, -1, 1];

export const us = new Float64Array(MAX_CORNERS);
export const vs = new Float64Array(MAX_CORNERS);
/** The u, v pairs that `wrap` takes. */
export const pairs = new Float64Array(2 * MAX_POINTS);
/** A rectangle inside the hull of the pairs that `findExtremes` last saw: left, right, bottom and top. */
export const inner = new Float64Array(4);
const nextUs = new Float64Array(MAX_CORNERS);
const nextVs = new Float64Array(MAX_CORNERS);
/** Where in `pairs` the furthest is in each of eight directions, from +u round, and past each side between two. */
const extremes = new Int32Array(8);
const beyond = new Int32Array(8);
const beyondAreas = new Float64Array(8);

export class Polygon {
  count = 0;
  private nextCount = 0;

  /** Becomes the convex hull of one or more pairs, to within what sixteen corners can hold. */
  wrap(count: number): void {
    findExtremes(count);
    for (let side = 0; side < 8; side++) {
      us[side] = pairs[extremes[side]];
      vs[side] = pairs[extremes[side] + 1];
      beyondAreas[side] = 0;
    }
    us[8] = us[0];
    vs[8] = vs[0];
    const left = inner[0];
    const right = inner[1];
    const bottom = inner[2];
    const top = inner[3];
    for (let at = 0; at < 2 * count; at += 2) {
      if (pairs[at] > right) noteIfBeyond(at, pairs[at + 1] < vs[0] ? 7 : 0);
      if (pairs[at + 1] > top) noteIfBeyond(at, pairs[at] > us[2] ? 1 : 2);
      if (pairs[at] < left) noteIfBeyond(at, pairs[at + 1] > vs[4] ? 3 : 4);
      if (pairs[at + 1] < bottom) noteIfBeyond(at, pairs[at] < us[6] ? 5 : 6);
    }
    for (let side = 0; side < 8; side++) {
      this.push(us[side], vs[side]);
      if (beyondAreas[side] > 0) this.push(pairs[beyond[side]], pairs[beyond[side] + 1]);
    }
    this.swap();
  }

  /** Grows to hold a point. */
  include(u: number, v: number): void {
    const { count } = this;
    let isOutside = count < 2;
    for (let to = 0, from = count - 1; to < count && !isOutside; from = to++) isOutside = outward(from, to, u, v) > 0;
    if (!isOutside || count >= MAX_CORNERS / 4) return;
    let isAfterFacing = outward(count - 1, 0, u, v) > 0;
    for (let corner = 0; corner < count; corner++) {
      const isFacing = outward(corner, corner + 1 === count ? 0 : corner + 1, u, v) > 0;
      if (!(isFacing && isAfterFacing)) this.push(us[corner], vs[corner]);
      if ((isFacing && !isAfterFacing) || count === 1) this.push(u, v);
      isAfterFacing = isFacing;
    }
    this.swap();
  }

  /** Moves every side out. A sharp corner is squared off, and a lone point becomes a square. */
  widen(by: number): void {
    const { count } = this;
    if (count === 1) {
      for (let at = 0; at < SQUARE.length; at += 2) this.push(us[0] + by * SQUARE[at], vs[0] + by * SQUARE[at + 1]);
      this.swap();
      return;
    }
    let inU = us[0] - us[count - 1];
    let inV = vs[0] - vs[count - 1];
    const first = 1 / Math.sqrt(inU * inU + inV * inV);
    inU *= first;
    inV *= first;
    for (let corner = 0; corner < count; corner++) {
      const next = corner + 1 === count ? 0 : corner + 1;
      const u = us[corner];
      const v = vs[corner];
      const perLength = 1 / Math.sqrt((us[next] - u) * (us[next] - u) + (vs[next] - v) * (vs[next] - v));
      const outU = (us[next] - u) * perLength;
      const outV = (vs[next] - v) * perLength;
      const cosine = inU * outU + inV * outV;
      if (cosine > -0.2) {
        const mitre = by / (1 + cosine);
        this.push(u + mitre * (inV + outV), v - mitre * (inU + outU));
      } else {
        this.push(u + by * (inV + inU), v + by * (inV - inU));
        this.push(u + by * (outV - outU), v - by * (outU + outV));
      }
      inU = outU;
      inV = outV;
    }
    this.swap();
  }

  /** Keeps the part where a·u + b·v + c is not negative, unless that is nothing. */
  clip(a: number, b: number, c: number): void {
    const { count } = this;
    for (let to = 0, from = count - 1; to < count; from = to++) {
      const before = a * us[from] + b * vs[from] + c;
      const after = a * us[to] + b * vs[to] + c;
      if (before < 0 !== after < 0) {
        const fraction = before / (before - after);
        this.push(us[from] + fraction * (us[to] - us[from]), vs[from] + fraction * (vs[to] - vs[from]));
      }
      if (after >= 0) this.push(us[to], vs[to]);
    }
    if (this.nextCount > 0) this.swap();
  }

  /** Drops the corners that hold the least area: down to `corners`, and then any that hold under `leastArea`. */
  simplify(corners: number, leastArea: number): void {
    while (this.count > 3) {
      const { count } = this;
      let least = Infinity;
      let dropped = 0;
      for (let c = 0, b = count - 1, a = count - 2; c < count; a = b, b = c++) {
        const area = -0.5 * outward(a, b, us[c], vs[c]);
        if (area >= least) continue;
        least = area;
        dropped = b;
      }
      if (count <= corners && least >= leastArea) return;
      for (let corner = dropped; corner + 1 < count; corner++) {
        us[corner] = us[corner + 1];
        vs[corner] = vs[corner + 1];
      }
      this.count--;
    }
  }

  private push(u: number, v: number): void {
    const { nextCount } = this;
    if (nextCount > 0 && nextUs[nextCount - 1] === u && nextVs[nextCount - 1] === v) return;
    nextUs[nextCount] = u;
    nextVs[this.nextCount++] = v;
  }

  private swap(): void {
    const { nextCount } = this;
    const isClosed = nextCount > 1 && nextUs[0] === nextUs[nextCount - 1] && nextVs[0] === nextVs[nextCount - 1];
    this.count = nextCount - Number(isClosed);
    this.nextCount = 0;
    for (let corner = 0; corner < nextCount; corner++) {
      us[corner] = nextUs[corner];
      vs[corner] = nextVs[corner];
    }
  }
}

/** Twice the area that a point adds beyond a side; negative for one on its inner side. */
function outward(from: number, to: number, u: number, v: number): number {
  return (vs[to] - vs[from]) * (u - us[from]) - (us[to] - us[from]) * (v - vs[from]);
}

function noteIfBeyond(at: number, side: number): void {
  const area = outward(side, side + 1, pairs[at], pairs[at + 1]);
  if (area <= beyondAreas[side]) return;
  beyondAreas[side] = area;
  beyond[side] = at;
}

/** Sets `extremes` and `inner` for one or more pairs. */
export function findExtremes(count: number): void {
  findExtremesAlong(0, 1, 0, count);
  findExtremesAlong(1, 1, 1, count);
  inner[0] = Math.max(pairs[extremes[3]], pairs[extremes[5]]);
  inner[1] = Math.min(pairs[extremes[7]], pairs[extremes[1]]);
  inner[2] = Math.max(pairs[extremes[5] + 1], pairs[extremes[7] + 1]);
  inner[3] = Math.min(pairs[extremes[1] + 1], pairs[extremes[3] + 1]);
}

/** Along (du, dv), which is the given direction, and along the three at right angles to it. */
function findExtremesAlong(direction: number, du: number, dv: number, count: number): void {
  let ahead = -Infinity;
  let behind = Infinity;
  let port = -Infinity;
  let starboard = Infinity;
  for (let at = 0; at < 2 * count; at += 2) {
    const along = du * pairs[at] + dv * pairs[at + 1];
    const across = du * pairs[at + 1] - dv * pairs[at];
    if (along > ahead) {
      ahead = along;
      extremes[direction] = at;
    }
    if (across > port) {
      port = across;
      extremes[direction + 2] = at;
    }
    if (along < behind) {
      behind = along;
      extremes[direction + 4] = at;
    }
    if (across < starboard) {
      starboard = across;
      extremes[direction + 6] = at;
    }
  }
}
