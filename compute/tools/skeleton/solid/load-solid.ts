import { InputError } from '../../../core/errors.ts';
import { byteSize, grouped } from '../../../core/wording.ts';
import { sizeOf } from '../../../geometry/bounds.ts';
import type { GridFrame } from '../../../geometry/grid-frame.ts';
import type { MeshData } from '../../../geometry/mesh.ts';
import { type Vec3, vec3 } from '../../../geometry/vector.ts';
import { unpackMask } from '../../../geometry/voxel-dense.ts';
import type { VoxelData } from '../../../geometry/voxel-grid.ts';
import type { ToolContext } from '../../declaration.ts';
import { solidGrid } from '../../voxelize/solid-grid.ts';
import { MESH_RESOLUTION } from '../defaults.ts';
import { type Census, Limits, MAX_BOUNDARY_VOXELS, MAX_CELLS, takeCensus } from './limits.ts';
import { fillCavities, plugPinholes } from './mend.ts';
import { extentOfBox, MARGIN, occupiedBox, paddedDims, resample } from './resample.ts';

/** With fewer of its voxels off the boundary than this, most of a solid is under three voxels wide. */
const LEAST_INNER_SHARE = 0.1;
const PROBE_RESOLUTION = 96;

/** Cubic voxels with an empty margin, no cavity and, unless they were kept, no pinhole. */
export interface Solid extends Census {
  frame: GridFrame;
  mask: Uint8Array;
  cavityVoxels: number;
  pinholeVoxels: number;
}

interface Source {
  extent: Vec3;
  ownResolution: number;
  sample: (voxelSize: number) => Promise<Pick<Solid, 'frame' | 'mask'>>;
}

function meshSource(context: ToolContext, mesh: MeshData): Source {
  const { store } = context.job;
  const extent = sizeOf(mesh.bounds);
  if (Math.min(...extent) === 0) throw new InputError('the mesh is flat, so it has no interior at any resolution');
  const sample: Source['sample'] = async (size) => {
    const origin = vec3((axis) => mesh.bounds.min[axis] - MARGIN * size);
    const frame = { dims: paddedDims(extent, size), origin, voxelSize: vec3(() => size) };
    const grid = await solidGrid(context, mesh, frame);
    const mask = await unpackMask(store, grid);
    for (const { blob } of grid.slabs) await store.remove(blob);
    return { frame, mask };
  };
  return { extent, ownResolution: MESH_RESOLUTION, sample };
}

async function gridSource({ job, clock }: ToolContext, grid: VoxelData): Promise<Source> {
  if (grid.voxelCount === 0) throw new InputError('the grid has no set voxel');
  const box = await clock.time('load', () => occupiedBox(job, grid));
  const extent = extentOfBox(grid, box);
  return {
    extent,
    ownResolution: Math.max(...extent) / Math.min(...grid.voxelSize),
    sample: (size) => clock.time('load', () => resample(job, grid, box, size)),
  };
}

const isThick = ({ voxels, boundary }: Census): boolean => voxels - boundary > LEAST_INNER_SHARE * voxels;

/** The solid that a mesh encloses or a grid holds. Where that will not do, the message has a resolution that will. */
export async function loadSolid(
  context: ToolContext,
  data: MeshData | VoxelData,
  asked: number | undefined,
  keepsPinholes: boolean,
): Promise<Solid> {
  const { job, clock } = context;
  const source = data.kind === 'mesh' ? meshSource(context, data) : await gridSource(context, data);
  const limits = new Limits(source.extent, job.memoryBudget);
  const solidAt = async (resolution: number): Promise<Solid> => {
    const { frame, mask } = await source.sample(Math.max(...source.extent) / resolution);
    await job.advance('Filling cavities', 0);
    return clock.time('mend', () => {
      const pinholeVoxels = keepsPinholes ? 0 : plugPinholes(mask, frame.dims);
      const cavityVoxels = fillCavities(mask, frame.dims);
      return { frame, mask, pinholeVoxels, cavityVoxels, ...takeCensus(mask, frame.dims, resolution) };
    });
  };

  const resolution = asked ?? source.ownResolution;
  const solid = limits.passedAt(resolution) ? undefined : await solidAt(resolution);
  if (!solid || limits.passedAt(resolution, solid)) {
    const census = solid ?? (await solidAt(Math.min(PROBE_RESOLUTION, limits.finest())));
    const limit =
      limits.passedAt(resolution, solid) === 'grid'
        ? `is over the limit of 4,088 voxels a side, ${grouped(MAX_CELLS)} in all and ${grouped(MAX_BOUNDARY_VOXELS)} on the boundary`
        : `needs more than the memory budget of ${byteSize(job.memoryBudget)}`;
    const dims = limits.dimsAt(resolution).join(' x ');
    throw new InputError(`a grid of ${dims} ${limit}; use a resolution of ${limits.finest(census)} or less`);
  }

  // A grid's own voxels are all that there is of it, however thin.
  const isOwnGrid = data.kind === 'voxels' && resolution >= source.ownResolution && solid.voxels > 0;
  if (isOwnGrid || isThick(solid)) return solid;
  if (solid.voxels > solid.boundary) {
    job.warn('much of the solid is under three voxels wide, where it may break up; a higher resolution would help');
    return solid;
  }
  let finer = solid;
  while (!isThick(finer)) {
    const next = Math.min(2 * Math.ceil(finer.resolution), limits.finest(finer));
    if (next <= finer.resolution) break;
    finer = await solidAt(next);
  }
  const noun = data.kind === 'mesh' ? 'the mesh' : 'the grid';
  const cure =
    finer.voxels > finer.boundary
      ? `use a resolution of ${finer.resolution}`
      : `nor has it at ${finer.resolution}, the finest that fits, so it is too thin or encloses nothing`;
  throw new InputError(`${noun} has no interior at a resolution of ${Math.round(resolution)}; ${cure}`);
}
