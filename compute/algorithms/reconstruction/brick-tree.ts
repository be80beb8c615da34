import { sharedArray } from '../../parallel/shared-arrays.ts';

/** A brick has this many nodes along each side, at the centres of its cells. */
export const SIDE = 8;
/** A tile holds a brick's values and a halo of one node all round, x fastest. */
export const [ROW, SLAB, TILE] = [10, 100, 1000];
/** The place in a tile of the brick's own first node. */
export const FIRST_NODE = SLAB + ROW + 1;
export const NO_BRICK = -1;
/** A brick and those round it, x fastest. */
export const AROUND = 27;

/** For each node of the halo: its place, which neighbour owns it, and its place there. */
const HALO: ArrayLike<number> = Int32Array.from(
  Array.from({ length: TILE }, (_, node) => {
    const steps = [1, ROW, SLAB].map((stride) => Math.floor(((Math.floor(node / stride) % ROW) - 1) / SIDE));
    const owner = 13 + steps[0] + 3 * steps[1] + 9 * steps[2];
    return owner === 13 ? [] : [node, owner, node - SIDE * (steps[0] + ROW * steps[1] + SLAB * steps[2])];
  }).flat(),
);

/** A sparse octree of bricks. Each child covers an eighth of its parent, with cells half as wide. */
export class BrickTree {
  count = 1;
  /** Each brick's x, y and z among those of its depth, and its parent. */
  places = sharedArray(Int32Array, 4 * 64);
  private children = new Int32Array(8 * 64).fill(NO_BRICK);

  find(depth: number, x: number, y: number, z: number): number {
    if ((x | y | z) >>> depth !== 0) return NO_BRICK;
    let brick = 0;
    for (let bit = depth - 1; bit >= 0 && brick !== NO_BRICK; bit--)
      brick = this.children[8 * brick + octantOf(x >> bit, y >> bit, z >> bit)];
    return brick;
  }

  /** As `find`, but adds the brick and any parents that it lacks, unless it lies outside the root. */
  add(depth: number, x: number, y: number, z: number): number {
    if ((x | y | z) >>> depth !== 0) return NO_BRICK;
    let brick = 0;
    for (let bit = depth - 1; bit >= 0; bit--) {
      const slot = 8 * brick + octantOf(x >> bit, y >> bit, z >> bit);
      if (this.children[slot] === NO_BRICK) {
        if (4 * this.count === this.places.length) this.grow();
        this.places.set([x >> bit, y >> bit, z >> bit, brick], 4 * this.count);
        this.children[slot] = this.count++;
      }
      brick = this.children[slot];
    }
    return brick;
  }

  /** `AROUND` entries for each of some bricks of one depth. */
  neighboursOf(
    depth: number,
    bricks: ArrayLike<number>,
    into = sharedArray(Int32Array, AROUND * bricks.length),
  ): Int32Array {
    const { places } = this;
    for (let i = 0, at = 0; i < bricks.length; i++) {
      const place = 4 * bricks[i];
      for (let z = -1; z <= 1; z++)
        for (let y = -1; y <= 1; y++)
          for (let x = -1; x <= 1; x++)
            into[at++] = this.find(depth, places[place] + x, places[place + 1] + y, places[place + 2] + z);
    }
    return into;
  }

  private grow(): void {
    const { places, children } = this;
    this.places = sharedArray(Int32Array, 2 * places.length);
    this.children = new Int32Array(2 * children.length).fill(NO_BRICK);
    this.places.set(places);
    this.children.set(children);
  }
}

export function octantOf(x: number, y: number, z: number): number {
  return (x & 1) | ((y & 1) << 1) | ((z & 1) << 2);
}

/** Copies a brick's halo from those of its neighbours that exist, which are listed from `neighbours[at]`. */
export function fetchHalo(tiles: Float32Array, brick: number, neighbours: Int32Array, at: number): void {
  for (let i = 0; i < HALO.length; i += 3) {
    const owner = neighbours[at + HALO[i + 1]];
    if (owner !== NO_BRICK) tiles[TILE * brick + HALO[i]] = tiles[TILE * owner + HALO[i + 2]];
  }
}

/**
 * Fills a child's tile from its parent's by Chaikin's rule, which tends to a smooth spline. Bricks that share a node
 * give it the very same value, so a surface has no crack where one of them is made later.
 */
export class Prolongation {
  private readonly alongX = new Float64Array(6 * 6 * ROW);
  private readonly alongY = new Float64Array(6 * SLAB);

  fill(from: Float32Array, parent: number, to: Float32Array, child: number, octant: number, factor: number): void {
    const { alongX, alongY } = this;
    const corner = TILE * parent + 4 * ((octant & 1) + ROW * ((octant >> 1) & 1) + SLAB * (octant >> 2));
    for (let z = 0, out = 0; z < 6; z++) {
      for (let y = 0; y < 6; y++) {
        for (let at = corner + SLAB * z + ROW * y, end = at + 5; at < end; at++) {
          alongX[out++] = factor * (0.75 * from[at] + 0.25 * from[at + 1]);
          alongX[out++] = factor * (0.25 * from[at] + 0.75 * from[at + 1]);
        }
      }
    }
    for (let z = 0; z < 6; z++) {
      for (let y = 0; y < 5; y++) {
        for (let x = 0, at = ROW * (6 * z + y), out = SLAB * z + 2 * ROW * y; x < ROW; x++, at++, out++) {
          alongY[out] = 0.75 * alongX[at] + 0.25 * alongX[at + ROW];
          alongY[out + ROW] = 0.25 * alongX[at] + 0.75 * alongX[at + ROW];
        }
      }
    }
    for (let z = 0; z < 5; z++) {
      for (let at = SLAB * z, end = at + SLAB, out = TILE * child + 2 * SLAB * z; at < end; at++, out++) {
        to[out] = 0.75 * alongY[at] + 0.25 * alongY[at + SLAB];
        to[out + SLAB] = 0.25 * alongY[at] + 0.75 * alongY[at + SLAB];
      }
    }
  }
}
