// A mesh as a grid for the tools that voxelize on the way.

import type { Job } from '../../core/job.ts';
import { COLOR } from '../../geometry/attribute.ts';
import type { Extent } from '../../geometry/extent.ts';
import { WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { type GridFrame, MAX_GRID_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import { type ClosedMesh, closeMesh } from '../repair/close-mesh.ts';
import { fitMeshGrid } from '../voxelize/fit-grid.ts';
import { frameAround, type GridContext } from '../voxelize/grid-space.ts';
import { paintFromMesh } from '../voxelize/paint/paint-from-mesh.ts';
import { isFarFromClosed } from '../voxelize/poor-solid.ts';
import { closedGrid } from '../voxelize/solid-grid.ts';
import { appearanceOf } from '../voxelize/voxelize.ts';
import { Chords } from '../walls/chords.ts';
import { thinnestWall } from '../walls/thinnest-wall.ts';
import { type ThinParts, withThinParts } from './thin-parts.ts';

/** In default voxels: a solid's wall that is thinner than this asks for finer ones. */
const THIN_WALL = 1.5;
/** The finest default voxel, as a fraction of the usual one. */
const FINEST = 0.249;
/** What a refined grid may cost: the faces on its surface, and the voxels in its box unless a tool allows more. */
const MOST_FACES = 3e6;
const MOST_VOXELS = 2 ** 26;

export interface VoxelizedMesh {
  grid: VoxelData;
  closed: ClosedMesh;
  /** Of the closed mesh, in grid coordinates. */
  chords?: Chords;
  thin?: ThinParts;
  /** How many voxels have their centres inside. */
  centreCount: number;
}

/** How the default voxel is made finer for thin walls. */
export interface Refinement {
  /** Zero leaves it as it is. */
  mostVoxels?: number;
  /** The thickness of what the tool cuts or adds, if that is thin beside the given voxel. */
  cutter?: (voxelSize: number) => Promise<number | undefined> | number | undefined;
}

/** The mesh's voxels take its colours, if it has any. */
export async function meshSolid(
  context: ComputeContext,
  given: MeshData,
  resolution: number | undefined,
  { mostVoxels = MOST_VOXELS, cutter }: Refinement = {},
): Promise<VoxelizedMesh> {
  const { job, clock } = context;
  const { data, mesh, frame, bounds, extent } = await clock.time('load', () => fitMeshGrid(job, given, { resolution }));
  const closed = await clock.time('close', () => closeMesh(job, mesh));
  const chords = await clock.time('thin walls', () => chordsOn(closed, frame));
  let finer: number | undefined;
  if (chords && resolution === undefined && mostVoxels > 0) {
    const [usual] = frame.voxelSize;
    const { thickness, area } = await clock.time('thin walls', () => thinnestWall(chords, FINEST, THIN_WALL));
    const least = Math.max(FINEST * usual, usual * Math.sqrt(area / MOST_FACES), leastVoxel(extent, frame, mostVoxels));
    const sizes = [thickness && usual * thickness, await cutter?.(usual)].flatMap(
      (one) => (one && wholeFraction(one, usual, least)) || [],
    );
    if (sizes.length > 0) finer = Math.min(...sizes);
  }
  const solid = await (finer
    ? solidOn(context, closed, frameAround(bounds, { voxelSize: finer }))
    : solidOn(context, closed, frame, chords));
  const appearance = isColored(data) && solid.grid.voxelCount > 0 ? await appearanceOf(job, data, mesh) : undefined;
  if (!appearance) return solid;
  const paint = { appearance, relabelsOutside: false, isSolid: true };
  return { ...solid, grid: await clock.time('paint', () => paintFromMesh(context, solid.grid, mesh, paint)) };
}

/** A second mesh on the first solid's frame, which need not hold it. It has no colours. */
export async function meshOn(context: GridContext, data: MeshData, frame: GridFrame): Promise<VoxelizedMesh> {
  const closed = await context.clock.time('close', () => loadClosed(context.job, data));
  return solidOn(context, closed, frame);
}

/** The thinnest wall of a second mesh, if that asks for finer voxels. */
export async function thinnestOf(job: Job, data: MeshData, voxelSize: number): Promise<number | undefined> {
  const closed = await loadClosed(job, data);
  return isFarFromClosed(closed)
    ? undefined
    : thinnestWall(new Chords(closed), FINEST * voxelSize, THIN_WALL * voxelSize).thickness;
}

async function loadClosed(job: Job, data: MeshData): Promise<ClosedMesh> {
  return closeMesh(job, await loadMeshShape(job.store, data));
}

async function solidOn(
  context: GridContext,
  closed: ClosedMesh,
  frame: GridFrame,
  known?: Chords,
): Promise<VoxelizedMesh> {
  const centres = await closedGrid(context, closed, frame);
  const solid = { grid: centres, closed, centreCount: centres.voxelCount };
  return context.clock.time('thin walls', async () => {
    const chords = known ?? chordsOn(closed, frame);
    return chords ? { ...solid, chords, ...(await withThinParts(context.job, centres, chords)) } : solid;
  });
}

/** There are none where the walls are mostly caps: those are a guess, and their slivers would make every ray slow. */
function chordsOn(closed: ClosedMesh, frame: GridFrame): Chords | undefined {
  if (isFarFromClosed(closed)) return undefined;
  const { positions, indices, origin, partOfVertex } = closed;
  const placed = new Float32Array(positions.length);
  const start = worldToGrid(frame, origin);
  const [perX, perY, perZ] = WORLD_AXES.map((axis) => worldToGrid({ ...frame, origin: [0, 0, 0] }, axis));
  for (let axis = 0; axis < 3; axis++) {
    for (let at = 0; at < positions.length; at += 3)
      placed[at + axis] =
        start[axis] + perX[axis] * positions[at] + perY[axis] * positions[at + 1] + perZ[axis] * positions[at + 2];
  }
  return new Chords({ positions: placed, indices }, closed.partCount > 1 ? partOfVertex : undefined);
}

/** The finest voxel that keeps the body's tight box within `mostVoxels`, and the whole grid within what it can hold. */
function leastVoxel({ sides, strays }: Extent, { dims, voxelSize }: GridFrame, mostVoxels: number): number {
  const forBody = Math.cbrt((sides[0] * sides[1] * sides[2]) / mostVoxels);
  const growth = Math.min(
    MAX_GRID_SIDE / (Math.max(...dims) + 1),
    Math.cbrt((4 * mostVoxels) / (dims[0] * dims[1] * dims[2])),
  );
  return strays > 0 ? Math.max(forBody, voxelSize[0] / growth) : forBody;
}

/**
 * A voxel that goes into a thickness a whole number of times holds it exactly wherever it lies along the grid. Twice is
 * enough for any slant; once is the next best.
 */
function wholeFraction(thickness: number, usual: number, least: number): number | undefined {
  const sizes = [thickness / Math.max(2, Math.ceil(thickness / usual)), thickness];
  // The digits that are dropped are float32's rounding.
  return sizes.map((size) => Number(size.toPrecision(4))).find((size) => size >= least && size < usual);
}

function isColored({ attributes, materials = [] }: MeshData): boolean {
  const hasVertexColors = attributes.some(({ name, range }) => name === COLOR && range[1] > 0);
  return hasVertexColors || materials.length > 1 || materials.some(({ textures }) => textures.color);
}
