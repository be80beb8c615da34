// The work on one brick of one level of the Poisson solver. Lengths are in that level's cells.
import { defineLoop } from '../../parallel/parallel-for.ts';
import type { WeightedPoints } from '../sampling/cell-means.ts';
import {
  AROUND,
  FIRST_NODE,
  fetchHalo,
  NO_BRICK,
  octantOf,
  Prolongation,
  ROW,
  SIDE,
  SLAB,
  TILE,
} from './brick-tree.ts';

/** A source's values: the part of its normal that finer levels resolve, and the part that ends at this one. */
export const SOURCE_CHANNELS = 6;
/** How firmly the surface is held to the samples, against following their normals. */
const SCREENING = 8;
const OVER_RELAXATION = 1.35;
const SWEEPS = 3;

export interface MultigridLevel {
  cell: number;
  /** The level's bricks are numbered on from this. */
  firstBrick: number;
  /** Masses are areas. */
  sources: WeightedPoints;
  /** The sources whose nearest node is in the level's brick `b` are `members[starts[b]]` up to the next start. */
  starts: Uint32Array;
  members: Uint32Array;
  /** For each member, a bit for each brick round its own that it reaches. */
  reaches: Int32Array;
  neighbours: Int32Array;
}

export interface LevelArrays {
  level: MultigridLevel;
  places: Int32Array;
  field: Float32Array;
  /** A tile for each of the level's bricks: the right-hand side. */
  divergence: Float32Array;
}

/** The sources that reach one brick, as places in its tile. */
class NearSources {
  count = 0;
  indices = new Uint32Array(1024);
  places = new Float64Array(3 * 1024);

  /** Keeps those within `margin` of the tile's nodes. */
  gather({ level, places }: LevelArrays, brick: number, margin: number): void {
    const { starts, members, reaches, neighbours, firstBrick } = level;
    const { points } = level.sources;
    const perUnit = 1 / level.cell;
    const at = 4 * (firstBrick + brick);
    const far = (ROW - 1) / 2 + margin;
    this.count = 0;
    for (let slot = 0; slot < AROUND; slot++) {
      const owner = neighbours[AROUND * brick + slot];
      if (owner === NO_BRICK) continue;
      const bit = 1 << (AROUND - 1 - slot);
      for (let member = starts[owner - firstBrick]; member < starts[owner - firstBrick + 1]; member++) {
        if ((reaches[member] & bit) === 0) continue;
        const source = members[member];
        const x = points[3 * source] * perUnit + 0.5 - SIDE * places[at];
        const y = points[3 * source + 1] * perUnit + 0.5 - SIDE * places[at + 1];
        const z = points[3 * source + 2] * perUnit + 0.5 - SIDE * places[at + 2];
        if (Math.abs(x - 4.5) >= far || Math.abs(y - 4.5) >= far || Math.abs(z - 4.5) >= far) continue;
        if (this.count === this.indices.length) this.grow();
        this.indices[this.count] = source;
        this.places[3 * this.count] = x;
        this.places[3 * this.count + 1] = y;
        this.places[3 * this.count++ + 2] = z;
      }
    }
  }

  private grow(): void {
    const { indices, places } = this;
    this.indices = new Uint32Array(2 * indices.length);
    this.places = new Float64Array(2 * places.length);
    this.indices.set(indices);
    this.places.set(places);
  }
}

/** Spreads a source's normal over five nodes along each axis: a quadratic B-spline, smoothed by 1, 2, 1. */
class Splat {
  private readonly weights = new Float64Array(15);
  private readonly slopes = new Float64Array(15);
  private readonly firsts = new Int32Array(3);

  moveTo(places: Float64Array, at: number): void {
    const { weights, slopes } = this;
    for (let axis = 0, to = 0; axis < 3; axis++, to += 5) {
      const node = Math.floor(places[at + axis] + 0.5);
      const t = places[at + axis] - node;
      const low = 0.125 * (0.5 - t) * (0.5 - t);
      const high = 0.125 * (0.5 + t) * (0.5 + t);
      this.firsts[axis] = node - 2;
      weights[to] = low;
      weights[to + 1] = 0.25 + low - high;
      weights[to + 2] = 0.5 - low - high;
      weights[to + 3] = 0.25 - low + high;
      weights[to + 4] = high;
      slopes[to] = 0.25 * t - 0.125;
      slopes[to + 1] = -0.25;
      slopes[to + 2] = -0.5 * t;
      slopes[to + 3] = 0.25;
      slopes[to + 4] = 0.25 * t + 0.125;
    }
  }

  /** Adds the divergence of the vector at `values[from]`, times `area`, to a tile. */
  add(tile: Float64Array, values: Float32Array, from: number, area: number): void {
    const { weights, slopes, firsts } = this;
    const nx = area * values[from];
    const ny = area * values[from + 1];
    const nz = area * values[from + 2];
    if (nx === 0 && ny === 0 && nz === 0) return;
    const firstX = Math.max(0, -firsts[0]);
    const endX = Math.min(5, ROW - firsts[0]);
    for (let z = Math.max(0, -firsts[2]), endZ = Math.min(5, ROW - firsts[2]); z < endZ; z++) {
      for (let y = Math.max(0, -firsts[1]), endY = Math.min(5, ROW - firsts[1]); y < endY; y++) {
        const along = nx * weights[5 + y] * weights[10 + z];
        const across = ny * slopes[5 + y] * weights[10 + z] + nz * weights[5 + y] * slopes[10 + z];
        const row = firsts[0] + ROW * (firsts[1] + y) + SLAB * (firsts[2] + z);
        for (let x = firstX; x < endX; x++) tile[row + x] += along * slopes[x] + across * weights[x];
      }
    }
  }
}

/**
 * Starts each brick from its parent's solution, and sums its right-hand side. `handedDown` gets the part of that which
 * finer levels do not sum again, and `inherited` is the same of the level above, whose bricks start at `firstParent`.
 */
export const startBricks = defineLoop(
  'poisson:start',
  (args: LevelArrays & { firstParent: number; inherited?: Float32Array; handedDown?: Float32Array }) => {
    const { level, places, field, divergence, firstParent, inherited, handedDown } = args;
    const { masses, values } = level.sources;
    const [near, splat, prolongation] = [new NearSources(), new Splat(), new Prolongation()];
    const [passing, ending] = [new Float64Array(TILE), new Float64Array(TILE)];
    return (first, end) => {
      for (let brick = first; brick < end; brick++) {
        const at = 4 * (level.firstBrick + brick);
        if (inherited) {
          const octant = octantOf(places[at], places[at + 1], places[at + 2]);
          prolongation.fill(field, places[at + 3], field, level.firstBrick + brick, octant, 1);
          prolongation.fill(inherited, places[at + 3] - firstParent, divergence, brick, octant, 0.25);
        }
        passing.fill(0);
        ending.fill(0);
        near.gather(args, brick, 2.5);
        for (let i = 0; i < near.count; i++) {
          const source = near.indices[i];
          const area = masses[source] / (level.cell * level.cell);
          splat.moveTo(near.places, 3 * i);
          splat.add(passing, values, SOURCE_CHANNELS * source, area);
          splat.add(ending, values, SOURCE_CHANNELS * source + 3, area);
        }
        for (let node = 0, to = TILE * brick; node < TILE; node++, to++) {
          if (handedDown) handedDown[to] = divergence[to] + ending[node];
          divergence[to] += ending[node] + passing[node];
        }
      }
    };
  },
);

/** Red-black sweeps over one brick, with its halo held. */
class Relaxation {
  private readonly near = new NearSources();
  /** The screening term's row sums, which bound it and so stand for its diagonal. */
  private readonly stiffness = new Float64Array(TILE);
  private readonly pull = new Float64Array(TILE);

  constructor(private readonly arrays: LevelArrays) {}

  relax(brick: number): void {
    const { level, field, divergence } = this.arrays;
    const { stiffness, pull } = this;
    const tile = TILE * (level.firstBrick + brick);
    const sides = TILE * brick;
    fetchHalo(field, level.firstBrick + brick, level.neighbours, AROUND * brick);
    this.near.gather(this.arrays, brick, 0);
    this.screen(-1, stiffness);
    for (let node = FIRST_NODE; node < TILE - FIRST_NODE; node++)
      stiffness[node] = OVER_RELAXATION / (6 + stiffness[node]);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      this.screen(tile, pull);
      for (let colour = 0; colour < 2; colour++) {
        for (let z = 0; z < SIDE; z++) {
          for (let y = 0; y < SIDE; y++) {
            const row = FIRST_NODE + SLAB * z + ROW * y;
            for (let node = row + ((y + z + colour) & 1); node < row + SIDE; node += 2) {
              const at = tile + node;
              const round =
                field[at - 1] + field[at + 1] + field[at - ROW] + field[at + ROW] + field[at - SLAB] + field[at + SLAB];
              field[at] += stiffness[node] * (divergence[sides + node] - pull[node] + round - 6 * field[at]);
            }
          }
        }
      }
    }
  }

  /** The screening term of the field's tile at `tile`, or of a field of ones if that is negative. */
  private screen(tile: number, into: Float64Array): void {
    const { level, field } = this.arrays;
    const { count, indices, places } = this.near;
    const factor = SCREENING / (level.cell * level.cell);
    into.fill(0);
    for (let i = 0; i < count; i++) {
      const node = (places[3 * i] | 0) + ROW * (places[3 * i + 1] | 0) + SLAB * (places[3 * i + 2] | 0);
      const x = places[3 * i] - (places[3 * i] | 0);
      const y = places[3 * i + 1] - (places[3 * i + 1] | 0);
      const z = places[3 * i + 2] - (places[3 * i + 2] | 0);
      const a = (1 - y) * (1 - z);
      const b = y * (1 - z);
      const c = (1 - y) * z;
      const d = y * z;
      let value = factor * level.sources.masses[indices[i]];
      if (tile >= 0) {
        const at = tile + node;
        const low = a * field[at] + b * field[at + ROW] + c * field[at + SLAB] + d * field[at + SLAB + ROW];
        const high =
          a * field[at + 1] + b * field[at + ROW + 1] + c * field[at + SLAB + 1] + d * field[at + SLAB + ROW + 1];
        value *= low + x * (high - low);
      }
      const high = x * value;
      const low = value - high;
      into[node] += a * low;
      into[node + 1] += a * high;
      into[node + ROW] += b * low;
      into[node + ROW + 1] += b * high;
      into[node + SLAB] += c * low;
      into[node + SLAB + 1] += c * high;
      into[node + SLAB + ROW] += d * low;
      into[node + SLAB + ROW + 1] += d * high;
    }
  }
}

/** No two of `bricks` may touch. */
export const relaxBricks = defineLoop('poisson:relax', (args: LevelArrays & { bricks: Uint32Array }) => {
  const relaxation = new Relaxation(args);
  return (first, end) => {
    for (let i = first; i < end; i++) relaxation.relax(args.bricks[i]);
  };
});

export const fetchHalos = defineLoop('poisson:halos', ({ level, field }: LevelArrays) => (first, end) => {
  for (let brick = first; brick < end; brick++)
    fetchHalo(field, level.firstBrick + brick, level.neighbours, AROUND * brick);
});
