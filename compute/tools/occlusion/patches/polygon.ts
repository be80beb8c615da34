const MAX_CORNERS = 256;
const SQUARE = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const DIRECTIONS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
];

/** A convex polygon with its corners anticlockwise. Each step works in place, since there are millions of them. */
export class Polygon {
  count = 0;
  us = new Float64Array(MAX_CORNERS);
  vs = new Float64Array(MAX_CORNERS);
  private nextUs = new Float64Array(MAX_CORNERS);
  private nextVs = new Float64Array(MAX_CORNERS);
  private nextCount = 0;

  /** Becomes the convex hull of one or more u, v pairs. */
  wrap(pairs: Float64Array, count: number): void {
    this.startFromExtremes(pairs, count);
    // Most points lie in a box inside that first polygon, and need no further test.
    const { us, vs } = this;
    const [left, right] = [Math.max(us[3], us[4], us[5]), Math.min(us[7], us[0], us[1])];
    const [bottom, top] = [Math.max(vs[5], vs[6], vs[7]), Math.min(vs[1], vs[2], vs[3])];
    for (let corner = 0; corner < 8; corner++) this.push(us[corner], vs[corner]);
    this.swap();
    for (let at = 0; at < 2 * count; at += 2) {
      const u = pairs[at];
      const v = pairs[at + 1];
      if (u < left || u > right || v < bottom || v > top) this.include(u, v);
    }
  }

  /** Grows to hold a point. */
  include(u: number, v: number): void {
    const { us, vs, count } = this;
    let isOutside = count < 2;
    for (let to = 0, from = count - 1; to < count && !isOutside; from = to++) isOutside = this.faces(from, to, u, v);
    if (!isOutside || count >= MAX_CORNERS / 4) return;
    let isAfterFacing = this.faces(count - 1, 0, u, v);
    for (let corner = 0; corner < count; corner++) {
      const isFacing = this.faces(corner, corner + 1 === count ? 0 : corner + 1, u, v);
      if (!(isFacing && isAfterFacing)) this.push(us[corner], vs[corner]);
      if ((isFacing && !isAfterFacing) || count === 1) this.push(u, v);
      isAfterFacing = isFacing;
    }
    this.swap();
  }

  /** Moves every side out. A sharp corner is squared off, and a lone point becomes a square. */
  widen(by: number): void {
    const { us, vs, count } = this;
    if (count === 1) {
      for (const [du, dv] of SQUARE) this.push(us[0] + by * du, vs[0] + by * dv);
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
      const [u, v] = [us[corner], vs[corner]];
      const length = Math.sqrt((us[next] - u) ** 2 + (vs[next] - v) ** 2);
      const [outU, outV] = [(us[next] - u) / length, (vs[next] - v) / length];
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
    const { us, vs, count } = this;
    for (let to = 0, from = count - 1; to < count; from = to++) {
      const [before, after] = [a * us[from] + b * vs[from] + c, a * us[to] + b * vs[to] + c];
      if (before < 0 !== after < 0) {
        const share = before / (before - after);
        this.push(us[from] + share * (us[to] - us[from]), vs[from] + share * (vs[to] - vs[from]));
      }
      if (after >= 0) this.push(us[to], vs[to]);
    }
    if (this.nextCount > 0) this.swap();
  }

  /** Drops the corners that hold the least area: down to `corners`, and then any that hold under `leastArea`. */
  simplify(corners: number, leastArea: number): void {
    const { us, vs } = this;
    while (this.count > 3) {
      const { count } = this;
      let [least, dropped] = [Infinity, 0];
      for (let c = 0, b = count - 1, a = count - 2; c < count; a = b, b = c++) {
        const area = ((us[b] - us[a]) * (vs[c] - vs[b]) - (vs[b] - vs[a]) * (us[c] - us[b])) / 2;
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

  /** Sets eight corners, which may repeat: the furthest points in eight directions, from +u round. */
  private startFromExtremes(pairs: Float64Array, count: number): void {
    for (let direction = 0; direction < 4; direction++) {
      const [du, dv] = DIRECTIONS[direction];
      let least = Infinity;
      let most = -Infinity;
      let leastAt = 0;
      let mostAt = 0;
      for (let at = 0; at < 2 * count; at += 2) {
        const along = du * pairs[at] + dv * pairs[at + 1];
        if (along < least) {
          least = along;
          leastAt = at;
        }
        if (along > most) {
          most = along;
          mostAt = at;
        }
      }
      this.us[direction] = pairs[mostAt];
      this.vs[direction] = pairs[mostAt + 1];
      this.us[direction + 4] = pairs[leastAt];
      this.vs[direction + 4] = pairs[leastAt + 1];
    }
  }

  private faces(from: number, to: number, u: number, v: number): boolean {
    const { us, vs } = this;
    return (us[to] - us[from]) * (v - vs[from]) < (vs[to] - vs[from]) * (u - us[from]);
  }

  private push(u: number, v: number): void {
    const { nextUs, nextVs, nextCount } = this;
    if (nextCount > 0 && nextUs[nextCount - 1] === u && nextVs[nextCount - 1] === v) return;
    nextUs[nextCount] = u;
    nextVs[this.nextCount++] = v;
  }

  private swap(): void {
    const { us, vs, nextUs, nextVs, nextCount } = this;
    const isClosed = nextCount > 1 && nextUs[0] === nextUs[nextCount - 1] && nextVs[0] === nextVs[nextCount - 1];
    this.us = nextUs;
    this.vs = nextVs;
    this.nextUs = us;
    this.nextVs = vs;
    this.count = nextCount - Number(isClosed);
    this.nextCount = 0;
  }
}
