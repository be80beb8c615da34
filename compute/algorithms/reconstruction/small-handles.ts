// Noise pierces thin walls and bridges narrow clefts. Such a handle is narrower than the samples could show, and the
// field only just crosses zero in it, so a few nodes round its saddle are enough to remove it.
import type { Job } from '../../core/job.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { FIRST_NODE, NO_BRICK, ROW, SIDE, SLAB, TILE } from './brick-tree.ts';
import type { Indicator } from './indicator.ts';

/** Nodes this near to zero may change sides. The least change that helps is taken. */
const STEPS = [0.05, 0.12, 0.2, 0.3];
/** Over two cells. Across a sound surface the field changes by about 0.7. */
const SADDLE_SLOPE = 0.16;
/** In cells: nodes change within `REACH` of a saddle, and a handle is small if its loop is within `HALF`. */
const [REACH, HALF] = [3, 7];
const WIDTH = 2 * HALF + 1;
const CENTRE = (WIDTH ** 3 - 1) / 2;
/** What a node that changes sides is left with. */
const SLIGHT = 0.03;

/**
 * What each cube adds to the Euler characteristic of the inside, as marching cubes joins it, in eighths: its corners,
 * less its edges, plus its faces, less itself. A ring of six corners is spanned by a disc.
 */
const EULER_EIGHTHS = Array.from({ length: 256 }, (_, inside) => {
  const countOf = (masks: number[]): number => masks.filter((mask) => (inside & mask) === mask).length;
  const edges = [3, 12, 48, 192, 5, 10, 80, 160, 17, 34, 68, 136];
  const whole = inside === 255 ? -1 : +[0x7e, 0xbd, 0xdb, 0xe7].includes(inside);
  return (
    countOf([1, 2, 4, 8, 16, 32, 64, 128]) - 2 * countOf(edges) + 4 * countOf([15, 240, 51, 204, 85, 170]) + 8 * whole
  );
});

const CORNERS = Array.from(
  { length: 8 },
  (_, corner) => (corner & 1) + WIDTH * ((corner >> 1) & 1) + WIDTH ** 2 * (corner >> 2),
);
/** The nodes that may change. */
const NEAR = Array.from({ length: WIDTH ** 3 }, (_, node) => node).filter(
  (node) => Math.hypot(...offsetOf(node)) <= REACH,
);

function offsetOf(node: number): Vec3 {
  return vec3((axis) => (Math.floor(node / WIDTH ** axis) % WIDTH) - HALF);
}

/** Fills each weak tunnel, and cuts each weak bridge whose ends are joined close by, among bricks from `first` on. */
export async function removeSmallHandles(job: Job, indicator: Indicator, first: number): Promise<void> {
  const saddles = findSaddles(indicator, first);
  const window = new Window(indicator);
  for (const step of STEPS) {
    for (const [index, { place, value }] of saddles.entries()) {
      if (Math.abs(value) >= step) continue;
      await job.advance('Removing small handles', index / saddles.length);
      if (window.load(place) && window.values[CENTRE] < 0 === value < 0) window.simplify(step);
    }
  }
}

/** Nodes near zero where the field is flat, and the other side is close. */
function findSaddles({ tree, field }: Indicator, first: number): { place: Vec3; value: number }[] {
  const saddles = [];
  const most = STEPS[STEPS.length - 1];
  for (let brick = first; brick < tree.count; brick++) {
    const taken = new Map<number, { place: Vec3; value: number; slope: number }>();
    for (let node = 0; node < SIDE ** 3; node++) {
      const at = TILE * brick + FIRST_NODE + (node & 7) + ROW * ((node >> 3) & 7) + SLAB * (node >> 6);
      const value = field[at];
      if (value > most || value < -most) continue;
      const slope =
        (field[at + 1] - field[at - 1]) ** 2 +
        (field[at + ROW] - field[at - ROW]) ** 2 +
        (field[at + SLAB] - field[at - SLAB]) ** 2;
      if (slope > SADDLE_SLOPE ** 2 || !touchesOtherSide(field, at)) continue;
      // One for each side in each block of 2 x 2 x 2 nodes.
      const block = 2 * (node & 0o666) + +(value < 0);
      if (slope >= (taken.get(block)?.slope ?? Infinity)) continue;
      const place = vec3((axis) => SIDE * tree.places[4 * brick + axis] + ((node >> (3 * axis)) & 7));
      taken.set(block, { place, value, slope });
    }
    for (const saddle of taken.values()) saddles.push(saddle);
  }
  return saddles;
}

function touchesOtherSide(field: Float32Array, at: number): boolean {
  const isInside = field[at] < 0;
  for (let z = -SLAB; z <= SLAB; z += SLAB)
    for (let y = -ROW; y <= ROW; y += ROW)
      for (let x = -1; x <= 1; x++) if (field[at + x + y + z] < 0 !== isInside) return true;
  return false;
}

/** A copy of the nodes round one. */
class Window {
  readonly values = new Float32Array(WIDTH ** 3);
  private readonly inside = new Uint8Array(WIDTH ** 3);
  private centre: Vec3 = [0, 0, 0];

  constructor(private readonly indicator: Indicator) {}

  /** False if it reaches out of the field. */
  load(centre: Vec3): boolean {
    const { indicator, values, inside } = this;
    const [lowX, lowY, lowZ] = vec3((axis) => centre[axis] - HALF);
    this.centre = centre;
    for (let z = lowZ; z < lowZ + WIDTH; z = (z | 7) + 1) {
      for (let y = lowY; y < lowY + WIDTH; y = (y | 7) + 1) {
        for (let x = lowX; x < lowX + WIDTH; x = (x | 7) + 1) {
          const brick = indicator.brickAt(x >> 3, y >> 3, z >> 3);
          if (brick === NO_BRICK) return false;
          const { field } = indicator;
          const length = Math.min((x | 7) + 1, lowX + WIDTH) - x;
          for (let k = z; k <= (z | 7) && k < lowZ + WIDTH; k++) {
            for (let j = y; j <= (y | 7) && j < lowY + WIDTH; j++) {
              const from = TILE * brick + FIRST_NODE + (x & 7) + ROW * (j & 7) + SLAB * (k & 7);
              const to = x - lowX + WIDTH * (j - lowY + WIDTH * (k - lowZ));
              for (let i = 0; i < length; i++) {
                values[to + i] = field[from + i];
                inside[to + i] = +(field[from + i] < 0);
              }
            }
          }
        }
      }
    }
    return true;
  }

  /** Moves as few nodes within `step` of zero from the centre's side to the other as remove a handle, if any do. */
  simplify(step: number): void {
    const { values, inside } = this;
    const side = inside[CENTRE];
    let changed = NEAR.filter((node) => inside[node] === side && Math.abs(values[node]) < step);
    if (changed.reduce((gain, node) => gain + this.flip(node), 0) <= 0) return;
    changed.sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]));
    for (let count = Infinity; changed.length < count; ) {
      count = changed.length;
      changed = changed.filter((node) => {
        const isNeeded = this.flip(node) !== 0;
        if (isNeeded) this.flip(node);
        return isNeeded;
      });
    }
    const pieces = this.countPieces();
    for (const node of changed) inside[node] = side;
    if (pieces > this.countPieces()) return;
    for (const node of changed) this.write(node, side ? SLIGHT : -SLIGHT);
  }

  /** Moves a node to the other side, and returns what that adds to the Euler characteristic. */
  private flip(node: number): number {
    const { inside } = this;
    let gain = 0;
    for (let own = 0; own < 8; own++) {
      let corners = 0;
      for (let corner = 0; corner < 8; corner++) corners |= inside[node - CORNERS[own] + CORNERS[corner]] << corner;
      gain += EULER_EIGHTHS[corners ^ (1 << own)] - EULER_EIGHTHS[corners];
    }
    inside[node] ^= 1;
    return gain;
  }

  private countPieces(): number {
    const { inside } = this;
    const sets = new DisjointSets(inside.length);
    let pieces = 0;
    for (let node = 0; node < inside.length; node++) {
      if (!inside[node]) continue;
      pieces++;
      for (let stride = 1; stride < inside.length; stride *= WIDTH)
        if (Math.floor(node / stride) % WIDTH > 0 && inside[node - stride]) pieces -= +sets.join(node, node - stride);
    }
    return pieces;
  }

  /** Into the node's own tile, and every halo that has it. */
  private write(node: number, value: number): void {
    const { tree, depth, field } = this.indicator;
    const [x, y, z] = offsetOf(node).map((offset, axis) => offset + this.centre[axis]);
    for (let k = (z - 1) >> 3; k <= (z + 1) >> 3; k++) {
      for (let j = (y - 1) >> 3; j <= (y + 1) >> 3; j++) {
        for (let i = (x - 1) >> 3; i <= (x + 1) >> 3; i++) {
          const at = FIRST_NODE + x - SIDE * i + ROW * (y - SIDE * j) + SLAB * (z - SIDE * k);
          field[TILE * tree.find(depth, i, j, k) + at] = value;
        }
      }
    }
  }
}
