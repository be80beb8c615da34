import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { GridFrame } from '../../geometry/grid-frame.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { add, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import { combine } from '../boolean/combine.ts';
import { changeReport, loadMeshSolid, storePieces } from '../boolean/exact-solids.ts';
import { BYTES_PER_TRIANGLE, checkTriangleRoom, simplified } from '../boolean/manifold.ts';
import { faceSourceOf } from '../boolean/mesh-of-solid.ts';
import { capsule } from '../boolean/shapes.ts';
import {
  areaAndVolumeOf,
  boundsOfSolid,
  type Polyhedron,
  roundedSurface,
  stitched,
  turnedOver,
} from '../boolean/solid.ts';
import { layersOf, uniteAll } from '../boolean/unite-bodies.ts';
import { splitVoids } from '../boolean/voids.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { planSurface } from '../isosurface/march.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { keepDepth } from '../morphology/keep-depth.ts';
import { findVoids } from '../morphology/voids.ts';
import { Bvh } from '../spatial/bvh.ts';
import { solidGrid } from '../voxelize/solid-grid.ts';
import { DepthField } from './depth-field.ts';
import { type HollowOptions, type Plan, planHollow, settingsOf } from './plan.ts';

/** The cavity is found at four voxels to the wall, but with between these many on the mesh's surface. */
const VOXELS_PER_WALL = 4;
const FEWEST_VOXELS = 10_000;
const MOST_VOXELS = 100_000;
/** With fewer voxels than this to the wall, a cavity could step over a slit. */
const LEAST_VOXELS_PER_WALL = 1.2;
/** The cavity lies deeper than the wall by between these fractions of it, as the checks of its depth allow. */
const LEAST_SLACK = 0.005;
const MOST_SLACK = 0.02;
/** Each check takes longer on a larger mesh, about as the fifth root of its triangles. */
const CHECKS = 1_500_000;
/** Of the wall: how far the cavity may move as its triangles are merged. */
const SIMPLIFYING = 0.05;
const BYTES_PER_FACE = 2 * BYTES_PER_TRIANGLE;
const MAX_ATTEMPTS = 4;

/** The mesh's solid, in its own coordinates about `origin`. */
interface Subject {
  bodies: Polyhedron;
  /** With its voids filled. */
  outer: Polyhedron;
  bvh: Bvh;
  origin: Vec3;
}

/** The cavities before their holes are drilled. The plan's points are measured from `corner`. */
type Cavities = Plan & { solid: Polyhedron; corner: Vec3 };

/**
 * Takes a cavity and its holes out of the mesh's own triangles. Undefined for a mesh that is only open surfaces. The
 * cavity is an isosurface of the depth below the triangles, so time follows the voxels near the wall.
 */
export async function hollowMesh(
  context: ComputeContext,
  data: MeshData,
  options: HollowOptions,
): Promise<Computed | undefined> {
  const { job, clock } = context;
  const whole = await loadMeshSolid(context, data);
  const { bodies, sheets } = whole;
  if (bodies.faces.length === 0) return undefined;
  const { filled: outer, voids } = splitVoids(bodies);
  const { solid, corner, grooves, report } = await clock.time('hollow', () =>
    cavitiesOf(context, { bodies, outer, bvh: new Bvh(roundedSurface(outer)), origin: data.origin }, options),
  );
  const result = await clock.time('combine', async () => {
    const holes = grooves.map(({ from, to, radius }) => capsule(add(corner, from), add(corner, to), radius));
    const layers = layersOf(holes.map(boundsOfSolid)).map((layer) => stitched(layer.map((hole) => holes[hole])));
    const joined = await combine(job, voids, solid, 'union');
    // What a cavity and a void surround between them would lie loose, unless a part was loose in a void before.
    const emptied = splitVoids(voids).filled === voids ? splitVoids(joined).filled : joined;
    // The cavity is clear of the outside, so only the holes need cutting.
    const shell = stitched([outer, turnedOver(emptied)]);
    return { bodies: await combine(job, shell, await uniteAll(job, layers), 'subtract'), sheets };
  });
  return {
    data: await storePieces(context, result, faceSourceOf(whole.mesh), data.origin),
    report: { ...changeReport(context, whole, result, 'removed', 'the solid is hollow already'), ...report },
  };
}

async function cavitiesOf(context: ComputeContext, subject: Subject, options: HollowOptions): Promise<Cavities> {
  const { job } = context;
  const { bodies, outer, bvh, origin } = subject;
  const { wall, resolution } = options;
  const [bounds, { area }] = [boundsOfSolid(outer), areaAndVolumeOf(outer)];
  const wanted = (area * outer.faces.length ** 0.2) / wall / CHECKS;
  const slack = Math.min(MOST_SLACK * wall, Math.max(LEAST_SLACK * wall, wanted));
  const { first, finest } = voxelSides(job, Math.max(...sizeOf(bounds)), area, wall, resolution);
  let side = first;
  for (let attempt = 0, level = wall + slack; attempt < MAX_ATTEMPTS; attempt++) {
    const { frame, corner } = frameOf(bounds, origin, side, wall);
    const settings = settingsOf(options, frame);
    const filled = await voxelsOf(context, outer, origin, frame);
    const field = new DepthField(bvh, filled, corner, side);
    const core = await field.coreAt(job, level);
    const faceCount = (await planSurface(job, core)).vertexCount;
    // A cavity under two voxels thick would come out ragged, or be missed.
    if (side > finest && core.count() <= faceCount) {
      side = finest;
      continue;
    }
    checkTriangleRoom(job, 2 * faceCount);
    const voids = outer === bodies ? [] : await findVoids(job, await voxelsOf(context, bodies, origin, frame));
    const plan = await planHollow(context, frame, { filled, voids, core }, settings);
    const rough = await field.surfaceAt(job, core, level);
    const solid = await simplified(job, rough, SIMPLIFYING * wall);
    const depth = await keepDepth(job, solid, bvh, wall, slack);
    if (depth >= wall) return { ...plan, solid: stitched([solid]), corner };
    // A neck between two centres had no room. It closes at a greater depth.
    level += wall - depth + slack;
  }
  throw new InputError(`no cavity could be fitted behind a wall of ${wall}; use a higher resolution`);
}

/** The side of a voxel to try first, and the least. Depths are exact on any grid, so the budget may make it coarser. */
function voxelSides(
  job: Job,
  longest: number,
  area: number,
  wall: number,
  resolution?: number,
): { first: number; finest: number } {
  const coarsest = wall / LEAST_VOXELS_PER_WALL;
  // A slanting surface has up to this many faces of voxels for each of its squares.
  const fitting = Math.max(
    Math.sqrt((Math.sqrt(3) * area * BYTES_PER_FACE) / job.memoryBudget),
    longest / (MAX_GRID_SIDE - 1),
  );
  if (resolution) {
    const side = Math.max(longest / resolution, Math.min(coarsest, fitting));
    return { first: side, finest: side };
  }
  const finest = Math.min(coarsest, Math.max(fitting, Math.sqrt(area / MOST_VOXELS)));
  return { first: Math.max(finest, Math.min(wall / VOXELS_PER_WALL, Math.sqrt(area / FEWEST_VOXELS))), finest };
}

/** A grid of cubes with one on the middle of `bounds`, and its low corner in the mesh's coordinates. */
function frameOf(bounds: Bounds, origin: Vec3, side: number, wall: number): { frame: GridFrame; corner: Vec3 } {
  const dims = vec3((axis) => Math.ceil(sizeOf(bounds)[axis] / side - 1e-6) | 1);
  if (Math.max(...dims) > MAX_GRID_SIDE) {
    const least = (1.01 * LEAST_VOXELS_PER_WALL * Math.max(...sizeOf(bounds))) / MAX_GRID_SIDE;
    throw new InputError(`a wall of ${wall} is too fine for a solid of this size; use ${rounded(least, 3)} or more`);
  }
  const corner = subtract(centreOf(bounds), scale(dims, side / 2));
  return { frame: { dims, origin: add(origin, corner), voxelSize: [side, side, side] }, corner };
}

async function voxelsOf(context: ComputeContext, solid: Polyhedron, origin: Vec3, frame: GridFrame): Promise<BitGrid> {
  const { min, max } = boundsOfSolid(solid);
  const bounds = { min: add(min, origin), max: add(max, origin) };
  return BitGrid.load(
    context.job,
    await solidGrid(context, { ...roundedSurface(solid), origin, bounds, columns: [] }, frame),
  );
}
