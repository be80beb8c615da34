import { NONE } from './surface.ts';
import { nextCorner, previousCorner, triangleOf } from './triangles.ts';

/**
 * The connectivity of an oriented, manifold surface that is edited in place. As everywhere, a corner also names the side
 * that leaves it. Positions are the caller's, who numbers new vertices too.
 */
export class HalfEdges {
  /** The vertex at each corner; `NONE` in a triangle that a collapse has removed. */
  readonly corners: number[];
  /** The side that runs back along each side; `NONE` on a border. */
  readonly twins: number[];
  /** A label for each edge, on both its sides, that its halves inherit. Zero for a plain edge. */
  readonly marks: number[];
  /** For each triangle, the one of those given at first that it came from. */
  readonly sources: number[];
  private readonly sideAt: number[] = [];

  /** Without `twins`, they are found by their vertices. */
  constructor(corners: ArrayLike<number>, twins: ArrayLike<number> = twinsOf(corners)) {
    this.corners = Array.from(corners);
    this.twins = Array.from(twins);
    this.marks = this.corners.map(() => 0);
    this.sources = Array.from({ length: corners.length / 3 }, (_, triangle) => triangle);
    for (let side = 0; side < corners.length; side++) {
      while (this.sideAt.length < corners[side]) this.sideAt.push(NONE);
      this.sideAt[corners[side]] = side;
    }
  }

  endOf(side: number): number {
    return this.corners[nextCorner(side)];
  }

  apexOf(side: number): number {
    return this.corners[previousCorner(side)];
  }

  /** The sides that leave a vertex. */
  around(vertex: number): number[] {
    const { twins } = this;
    const first = this.sideAt[vertex] ?? NONE;
    if (first === NONE) return [];
    const sides = [first];
    let side = twins[previousCorner(first)];
    for (; side !== NONE && side !== first; side = twins[previousCorner(side)]) sides.push(side);
    if (side === first) return sides;
    for (side = twins[first]; side !== NONE; side = twins[nextCorner(side)]) sides.push(nextCorner(side));
    return sides;
  }

  /** A side on the edge between two vertices, from the first if there is one; `NONE` if they have no edge. */
  sideBetween(from: number, to: number): number {
    let back = NONE;
    for (const side of this.around(from)) {
      if (this.endOf(side) === to) return side;
      if (this.apexOf(side) === to) back = previousCorner(side);
    }
    return back;
  }

  mark(side: number, mark: number): void {
    this.link(side, this.twins[side], mark);
  }

  /** Replaces an inner edge by the other diagonal of its two triangles, which `side` then runs along. */
  flip(side: number): void {
    const { twins, marks } = this;
    const twin = twins[side];
    const outer = [previousCorner(side), nextCorner(twin), previousCorner(twin), nextCorner(side)];
    const places = [nextCorner(side), previousCorner(side), nextCorner(twin), previousCorner(twin)];
    const starts = outer.map((from) => this.corners[from]);
    const [across, labels] = [outer.map((from) => twins[from]), outer.map((from) => marks[from])];
    for (let k = 0; k < 4; k++) {
      this.put(places[k], starts[k]);
      this.link(places[k], across[k], labels[k]);
    }
    this.put(side, starts[2]);
    this.put(twin, starts[0]);
  }

  /** Cuts an edge and its triangles in two at a new vertex. */
  split(side: number, vertex: number): void {
    const [twin, mark] = [this.twins[side], this.marks[side]];
    const half = this.halve(side, vertex);
    this.link(side, twin === NONE ? NONE : this.halve(twin, vertex), mark);
    this.link(half, twin, mark);
  }

  /** Cuts a triangle in three at a new vertex. */
  splitTriangle(triangle: number, vertex: number): void {
    const first = 3 * triangle;
    const [second, third] = [first + 1, first + 2].map((side) => {
      const added = this.add(triangle, this.corners[side], this.endOf(side), vertex);
      this.link(added, this.twins[side], this.marks[side]);
      return added;
    });
    this.put(first + 2, vertex);
    this.link(first + 1, second + 2, 0);
    this.link(second + 1, third + 2, 0);
    this.link(third + 1, first + 2, 0);
  }

  /** Merges `gone`, at one end of a side, into the other end. The caller sees that the surface stays manifold. */
  collapse(side: number, gone: number): void {
    const { corners, twins, marks } = this;
    const kept = corners[side] + this.endOf(side) - gone;
    for (const leaving of this.around(gone)) corners[leaving] = kept;
    this.sideAt[gone] = NONE;
    for (const dying of [side, twins[side]]) {
      if (dying === NONE) continue;
      const [next, previous] = [nextCorner(dying), previousCorner(dying)];
      const [fromApex, toApex] = [twins[next], twins[previous]];
      const mark = Math.max(marks[next], marks[previous]);
      for (const [one, other] of [
        [fromApex, toApex],
        [toApex, fromApex],
      ]) {
        if (one === NONE) continue;
        this.link(one, other, mark);
        this.put(one, corners[one]);
        this.put(nextCorner(one), this.endOf(one));
      }
      corners[dying] = corners[next] = corners[previous] = NONE;
    }
  }

  /**
   * Lawson's flips: tests the `waiting` sides, and then those round each flip. Marked edges and borders stay. `most`
   * ends a cycle that rounding may cause.
   */
  flipWhile(waiting: number[], shouldFlip: (side: number) => boolean, most = 64 * waiting.length + 64): void {
    for (let side = waiting.pop(), flips = 0; side !== undefined && flips < most; side = waiting.pop()) {
      const twin = this.twins[side];
      if (twin === NONE || this.marks[side] !== 0 || !shouldFlip(side)) continue;
      this.flip(side);
      waiting.push(nextCorner(side), previousCorner(side), nextCorner(twin), previousCorner(twin));
      flips++;
    }
  }

  /** Returns the side from `vertex` to where `side` ended. */
  private halve(side: number, vertex: number): number {
    const next = nextCorner(side);
    const added = this.add(triangleOf(side), vertex, this.corners[next], this.apexOf(side));
    this.link(added + 1, this.twins[next], this.marks[next]);
    this.put(next, vertex);
    this.link(next, added + 2, 0);
    return added;
  }

  private add(parent: number, a: number, b: number, c: number): number {
    const first = this.corners.length;
    this.put(first, a);
    this.put(first + 1, b);
    this.put(first + 2, c);
    this.twins.push(NONE, NONE, NONE);
    this.marks.push(0, 0, 0);
    this.sources.push(this.sources[parent]);
    return first;
  }

  private put(corner: number, vertex: number): void {
    this.corners[corner] = vertex;
    this.sideAt[vertex] = corner;
  }

  private link(side: number, twin: number, mark: number): void {
    this.twins[side] = twin;
    this.marks[side] = mark;
    if (twin === NONE) return;
    this.twins[twin] = side;
    this.marks[twin] = mark;
  }
}

/** One number for the side from one vertex to another. The factor is above any mesh's vertices, and its square is exact. */
export function sideKey(from: number, to: number): number {
  return from * 94_000_000 + to;
}

function twinsOf(corners: ArrayLike<number>): number[] {
  const sides = new Map<number, number>();
  for (let side = 0; side < corners.length; side++) sides.set(sideKey(corners[side], corners[nextCorner(side)]), side);
  return Array.from(corners, (from, side) => sides.get(sideKey(corners[nextCorner(side)], from)) ?? NONE);
}
