import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { boundsOfPoints, centreOf, sizeOf } from '../../geometry/bounds.ts';
import { sequence } from '../../geometry/records.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { CellMeans, type WeightedPoints } from '../sampling/cell-means.ts';
import { AROUND, BrickTree, octantOf, SIDE, TILE } from './brick-tree.ts';
import { Indicator } from './indicator.ts';
import { fetchHalos, type MultigridLevel, relaxBricks, SOURCE_CHANNELS, startBricks } from './poisson.loop.ts';
import { removeSmallHandles } from './small-handles.ts';

const STAGE = 'Solving for the surface';
const MAX_DEPTH = 24;
/** Room for the bricks that the surface passes through away from the samples. */
const SPARE_BRICKS = 0.1;
const BRICKS_PER_RANGE = 32;

export interface OrientedPoints {
  points: Float64Array;
  normals: Float32Array;
  areas: Float32Array;
  /** The size of the cells that resolve each point: larger where they are sparse. */
  widths: Float32Array;
}

/**
 * Screened Poisson reconstruction (Kazhdan and Hoppe, 2013): the field whose gradient best follows the normals and which
 * is zero at the points, with the value `outside` far from them. It is solved by finite differences from coarse to
 * fine, each level only in bricks near the points that it resolves, so time and memory go by the area over `cell`².
 */
export async function solvePoisson(job: Job, given: OrientedPoints, cell: number, outside: number): Promise<Indicator> {
  const bounds = boundsOfPoints(given.points);
  // The points lie in the middle half of the root.
  const depth = Math.max(1, Math.ceil(Math.log2((2 * Math.max(...sizeOf(bounds))) / (SIDE * cell))));
  if (depth > MAX_DEPTH)
    throw new InputError('the points lie too far apart for their detail; crop the cloud to one place');
  const corner = vec3((axis) => centreOf(bounds)[axis] - (SIDE / 2) * cell * 2 ** depth);
  const tree = new BrickTree();
  const levels = sourcesByLevel(given, corner, cell, depth).map((sources, at) =>
    layOut(tree, at, cell * 2 ** (depth - at), sources),
  );
  const field = sharedArray(Float32Array, TILE * Math.ceil((1 + SPARE_BRICKS) * tree.count)).fill(outside, 0, TILE);

  let inherited: Float32Array | undefined;
  for (const [at, level] of levels.entries()) {
    const count = level.starts.length - 1;
    const arrays = { level, places: tree.places, field, divergence: sharedArray(Float32Array, TILE * count) };
    const handedDown = at < depth ? sharedArray(Float32Array, TILE * count) : undefined;
    // Small levels are cheap, and fix the field far from the points.
    const rounds = count < 100 ? 10 : 3;
    const options = (step: number): Parameters<typeof parallelFor>[4] => {
      const done = (level.firstBrick + (count * step) / (rounds + 1)) / tree.count;
      return { stage: STAGE, progress: [done, done], grain: BRICKS_PER_RANGE };
    };
    const firstParent = levels[at - 1]?.firstBrick ?? 0;
    await parallelFor(job, startBricks, count, { ...arrays, firstParent, inherited, handedDown }, options(0));
    inherited = handedDown;
    const colours = colouredBricks(tree, level);
    for (let round = 1; round <= rounds; round++)
      for (const bricks of colours)
        await parallelFor(job, relaxBricks, bricks.length, { ...arrays, bricks }, options(round));
    await parallelFor(job, fetchHalos, count, arrays, options(rounds + 1));
  }
  const indicator = new Indicator(tree, field, depth, cell, corner);
  await removeSmallHandles(job, indicator, levels[depth].firstBrick);
  return indicator;
}

/**
 * From the root down. A point's normal is shared between the two levels nearest to its width, and each level has the
 * finer ones' sources too, merged into its own cells.
 */
function sourcesByLevel(given: OrientedPoints, corner: Vec3, cell: number, depth: number): WeightedPoints[] {
  const { points, normals, areas, widths } = given;
  const heights = widths.map((width) => Math.max(0, Math.min(depth, Math.log2(width / cell))));
  const levels: WeightedPoints[] = [];
  for (let height = 0; height <= depth; height++) {
    let finer: WeightedPoints | undefined;
    if (height > 0) {
      finer = new CellMeans(cell * 2 ** height, SOURCE_CHANNELS).add(levels[0]).means();
      for (let at = 0; at < finer.values.length; at += SOURCE_CHANNELS) {
        for (let c = 0; c < 3; c++) {
          finer.values[at + c] += finer.values[at + 3 + c];
          finer.values[at + 3 + c] = 0;
        }
      }
    }
    // The finer of a point's two levels has the smaller part of its area if it is the farther.
    let count = finer?.masses.length ?? 0;
    const total = heights.reduce((sum, own) => sum + +(Math.abs(own - height) < 1), count);
    const level = {
      points: sharedArray(Float64Array, 3 * total),
      masses: sharedArray(Float32Array, total),
      values: sharedArray(Float32Array, SOURCE_CHANNELS * total),
    };
    if (finer) for (const key of ['points', 'masses', 'values'] as const) level[key].set(finer[key]);
    for (let point = 0; point < areas.length; point++) {
      const part = 1 - Math.abs(heights[point] - height);
      if (part <= 0) continue;
      level.masses[count] = part * areas[point];
      for (let c = 0; c < 3; c++) {
        level.points[3 * count + c] = points[3 * point + c] - corner[c];
        level.values[SOURCE_CHANNELS * count + 3 + c] = normals[3 * point + c];
      }
      count++;
    }
    levels.unshift(level);
  }
  return levels;
}

/** Adds the bricks whose tiles the sources reach, and sorts the sources by brick. */
function layOut(tree: BrickTree, depth: number, cell: number, sources: WeightedPoints): MultigridLevel {
  const { points, masses } = sources;
  const firstBrick = depth === 0 ? 0 : tree.count;
  const [homes, masks] = [new Int32Array(masses.length), new Int32Array(masses.length)];
  const added: number[] = [];
  // Along one axis, a bit each for the brick below, a node's own, and the one above.
  const sidesOf = (node: number): number => (node % SIDE <= 2 ? 3 : node % SIDE >= 5 ? 6 : 2);
  for (let source = 0; source < masses.length; source++) {
    const x = Math.floor(points[3 * source] / cell);
    const y = Math.floor(points[3 * source + 1] / cell);
    const z = Math.floor(points[3 * source + 2] / cell);
    const row = sidesOf(x);
    const slab = (row << 3) | (sidesOf(y) & 1 ? row : 0) | (sidesOf(y) & 4 ? row << 6 : 0);
    masks[source] = (slab << 9) | (sidesOf(z) & 1 ? slab : 0) | (sidesOf(z) & 4 ? slab << 18 : 0);
    const home = tree.add(depth, x >> 3, y >> 3, z >> 3) - firstBrick;
    homes[source] = home;
    while (added.length <= home) added.push(0);
    const fresh = masks[source] & ~added[home];
    added[home] |= fresh;
    for (let slot = 0; fresh !== 0 && slot < AROUND; slot++) {
      if (!((fresh >> slot) & 1)) continue;
      tree.add(
        depth,
        (x >> 3) + (slot % 3) - 1,
        (y >> 3) + (((slot / 3) | 0) % 3) - 1,
        (z >> 3) + ((slot / 9) | 0) - 1,
      );
    }
  }
  const count = tree.count - firstBrick;
  const ends = sharedArray(Uint32Array, count + 2);
  for (let source = 0; source < homes.length; source++) ends[homes[source] + 2]++;
  for (let brick = 2; brick < ends.length; brick++) ends[brick] += ends[brick - 1];
  const [members, reaches] = [sharedArray(Uint32Array, homes.length), sharedArray(Int32Array, homes.length)];
  for (let source = 0; source < homes.length; source++) {
    const member = ends[homes[source] + 1]++;
    members[member] = source;
    reaches[member] = masks[source];
  }
  const neighbours = tree.neighboursOf(depth, sequence(count, firstBrick));
  return { cell, firstBrick, sources, starts: ends.subarray(0, count + 1), members, reaches, neighbours };
}

/** Eight sets of a level's bricks, in each of which no two touch. */
function colouredBricks({ places }: BrickTree, { firstBrick, starts }: MultigridLevel): Uint32Array[] {
  const colours = Array.from({ length: 8 }, (): number[] => []);
  for (let brick = 0, at = 4 * firstBrick; brick < starts.length - 1; brick++, at += 4)
    colours[octantOf(places[at], places[at + 1], places[at + 2])].push(brick);
  return colours.map((bricks) => toShared(Uint32Array.from(bricks)));
}
