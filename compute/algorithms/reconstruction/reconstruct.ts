import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { quantile } from '../../core/quantile.ts';
import { counted, rounded } from '../../core/wording.ts';
import { COLOR, type Column } from '../../geometry/attribute.ts';
import { centreOf } from '../../geometry/bounds.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { dot, length, normalize, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { inOrderOf } from '../sampling/cell-means.ts';
import { LEAST_SAMPLES } from '../sampling/clear-samples.ts';
import { buildPointTree } from '../spatial/build-point-tree.loop.ts';
import { Nearest, type PointTree } from '../spatial/point-tree.ts';
import { SIDE } from './brick-tree.ts';
import { fitSurfels, type Surfels } from './fit-surfels.loop.ts';
import { followSurface } from './follow-surface.ts';
import { marchBricks } from './march-bricks.loop.ts';
import { blendColors, measureGaps } from './nearest-surfels.loop.ts';
import { MOST_OPENNESS, momentsOf, orientSurfels, type SurfelSums } from './orient-surfels.ts';
import { CHANNELS, colorsOf, readSamples } from './samples.ts';
import { type OrientedPoints, solvePoisson } from './solve-poisson.ts';
import { type Closure, HOLE, trim } from './trim.ts';

/** Peak memory for each cell that the surface crosses, with its share of the samples and the triangles. */
const BYTES_PER_CELL = 700;
/** A cell is this many spacings wide, or this fraction of a thin wall. */
const [CELL_SPACINGS, CELL_WALLS] = [0.8, 0.45];
/** However uneven the samples are, the surface crosses no more cells than this for each. */
const MOST_CELLS_PER_SAMPLE = 10;
/** Something lower than this fraction of its opening's width is a relief or a landscape, and not an object. */
const LEAST_DEPTH = 0.35;

export interface ReconstructOptions {
  /** In place of the size that the points' spacing and noise call for. */
  cell?: number;
  closure: Closure;
}

/** The surfels that are no outliers. */
interface Kept extends OrientedPoints {
  spacings: Float32Array;
  colors: Float32Array;
}

/**
 * A mesh through a cloud: its points are merged where they crowd, moved on to local quadrics, oriented, and given to a
 * screened Poisson solver, whose surface is closed or trimmed. Time is O(n log n), and the detail is held to the memory
 * budget, so a cloud of any size is read once.
 */
export async function reconstruct(
  { job, clock, up, crs }: ComputeContext,
  cloud: CloudData,
  options: ReconstructOptions,
): Promise<Computed<MeshData>> {
  if (!cloud.bounds || cloud.pointCount < LEAST_SAMPLES)
    throw new InputError(`a surface needs ${LEAST_SAMPLES} points, and the cloud has ${cloud.pointCount}`);
  const origin = centreOf(cloud.bounds);
  const mostCells = job.memoryBudget / BYTES_PER_CELL;
  const samples = await clock.time('read', () =>
    readSamples(job, cloud, origin, mostCells * CELL_SPACINGS ** 2, 0.7 * (options.cell ?? 0)),
  );
  if (samples.masses.length < LEAST_SAMPLES) {
    const cause = options.cell ? `give a smaller ${mention('cell')}` : 'the rest are repeats';
    throw new InputError(`only ${counted(samples.masses.length, 'point')} can be told apart; ${cause}`);
  }
  const surfels = await clock.time('normals', () => fitSurfels(job, samples));
  const members = await clock.time('orient', () => orientSurfels(job, samples, surfels, axisOf(up)));
  if (members.length === 0) throw new InputError('the points lie along lines or are scattered, and show no surface');
  const moments = momentsOf(surfels, members);
  const kept = keptOf(surfels, samples.values, members);

  const leastCell = Math.sqrt(moments.area / mostCells);
  if (options.cell && options.cell < leastCell) {
    throw new InputError(
      `cells of ${rounded(options.cell, 3)} do not fit in the memory budget; give a ${mention('cell')} of ${rounded(1.05 * leastCell, 2)} or more, or more memory`,
    );
  }
  const cell =
    options.cell ??
    Math.max(quantile(kept.widths, 0.2), leastCell, Math.sqrt(moments.area / (MOST_CELLS_PER_SAMPLE * members.length)));
  const { closure } = options;
  const isSolid = closure === 'closed' || (!crs && isObject(kept, moments));
  // Far from an open sheet, the field is midway between its two sides.
  const outside = isSolid ? 0.5 : 0.5 * Math.max(0, 1 - length(moments.vectorArea) / moments.area);
  const indicator = await clock.time('solve', () => solvePoisson(job, kept, cell, outside));

  const tree = await buildPointTree(job, kept.points.slice());
  const spacings = toShared(kept.spacings.map((spacing) => Math.max(spacing, cell)));
  const surface = await clock.time('march', async () => {
    const isWanted = isSolid ? () => true : nearTo(tree, spacings, SIDE * cell);
    return marchBricks(job, indicator, await followSurface(job, indicator, kept.points, isWanted));
  });
  const { points, indices, isClosed, filled } = await clock.time('trim', async () => {
    const [gaps, near] = [0, 1].map(() => sharedArray(Float32Array, surface.points.length / 3));
    const args = { data: tree.data, spacings, points: surface.points, gaps, near };
    await parallelFor(job, measureGaps, gaps.length, args, { stage: 'Trimming' });
    return trim(surface, gaps, near, isSolid ? closure : 'open');
  });
  if (indices.length === 0) throw new InputError('the points are too scattered to show a surface');
  const columns = colorsOf(cloud) ? [await clock.time('color', () => colorsAt(job, tree, kept.colors, points))] : [];
  for (let at = 0; at < points.length; at++) points[at] += origin[at % 3];
  const data = await buildMesh(job, { points, indices, columns });
  const outliers = cloud.pointCount - members.reduce((sum, index) => sum + samples.masses[index], 0);
  return { data, report: { closed: isClosed, cell, noise: samples.noise, filled, outliers } };
}

function keptOf(surfels: Surfels, values: Float32Array, members: number[]): Kept {
  const [points, colors] = [new Float64Array(3 * members.length), sharedArray(Float32Array, 3 * members.length)];
  const widths = new Float32Array(members.length);
  for (let to = 0; to < members.length; to++) {
    const from = members[to];
    for (let c = 0; c < 3; c++) {
      points[3 * to + c] = surfels.points[3 * from + c];
      colors[3 * to + c] = values[CHANNELS * from + 3 + c];
    }
    widths[to] = Math.min(CELL_SPACINGS * surfels.spacings[from], CELL_WALLS * surfels.thicknesses[from] || Infinity);
  }
  const [areas, spacings] = [surfels.areas, surfels.spacings].map((column) => inOrderOf(members, column, 1));
  return { points, normals: inOrderOf(members, surfels.normals, 3), areas, widths, spacings, colors };
}

/** Whether the points go most of the way round something. */
function isObject({ points }: Kept, { area, vectorArea }: SurfelSums): boolean {
  const opening = length(vectorArea);
  if (opening > MOST_OPENNESS * area) return false;
  if (opening < 0.1 * area) return true;
  const direction = normalize(vectorArea);
  let [least, most] = [Infinity, -Infinity];
  for (let point = 0; point < points.length / 3; point++) {
    const height = dot(direction, vectorAt(points, point));
    [least, most] = [Math.min(least, height), Math.max(most, height)];
  }
  return most - least > LEAST_DEPTH * Math.sqrt(opening);
}

/** Whether something within `margin` of a place could survive trimming. */
function nearTo(tree: PointTree, spacings: Float32Array, margin: number): (place: Vec3) => boolean {
  const nearest = new Nearest(1);
  return (place) => {
    nearest.clear();
    tree.search(...place, nearest);
    return Math.sqrt(nearest.distances[0]) < margin + HOLE * spacings[tree.order[nearest.indices[0]]];
  };
}

async function colorsAt(job: Job, { data }: PointTree, colors: Float32Array, points: Float64Array): Promise<Column> {
  const blended = sharedArray(Uint8ClampedArray, points.length);
  const args = { data, colors, points: toShared(points), blended };
  await parallelFor(job, blendColors, points.length / 3, args, { stage: 'Colouring' });
  return { name: COLOR, type: 'uint8', components: 3, bytes: new Uint8Array(blended) };
}
