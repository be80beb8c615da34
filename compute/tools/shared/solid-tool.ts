import { surfaceOf, volumeOfMesh } from '../../algorithms/isosurface/mask-surface.ts';
import type { Refinement } from '../../algorithms/solids/mesh-solid.ts';
import { loadSolid, noteThinWalls, type VoxelSolid } from '../../algorithms/solids/solid-of.ts';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { LayerData } from '../../geometry/layer.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { Report } from '../../geometry/report.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { ToolContext, ToolOutput } from '../declaration.ts';
import type { InputsOf, ParametersOf, Tool, ToolFunction } from '../define-tool.ts';

export interface SolidResult extends Pick<ToolOutput, 'colorBy'> {
  data: VoxelData;
  report: Report;
  /** What was truly removed, where the count of voxels does not tell it. */
  measured?: number;
  /** Whether `volume` needs no correction for thin walls. */
  isVolumeTrue?: boolean;
  extras?: { suffix: string; data: VoxelData }[];
}

type SolidTool = Tool<{
  inputs: { solid: MeshData | VoxelData };
  parameters: { mesh?: boolean; resolution?: number };
  data: LayerData;
}>;

export type SolidEdit<Declared extends SolidTool> = (
  context: ToolContext,
  grid: VoxelData,
  parameters: ParametersOf<Declared>,
  inputs: InputsOf<Declared>,
  solid: VoxelSolid,
) => Promise<SolidResult>;

/** Makes a tool of an edit: a mesh is voxelized on the way in, and `mesh` asks for a surface on the way out. */
export function solidTool<Declared extends SolidTool>(
  stage: string,
  edit: SolidEdit<Declared>,
  refinementFor?: (...call: Parameters<ToolFunction<Declared>>) => Refinement,
): (...call: Parameters<ToolFunction<Declared>>) => Promise<ToolOutput<MeshData | VoxelData>> {
  return async (context, inputs, parameters) => {
    const { job, clock } = context;
    const refinement = refinementFor?.(context, inputs, parameters);
    const solid = await loadSolid(context, inputs.solid, parameters.resolution, refinement);
    if (refinement?.mostVoxels !== 0 || parameters.mesh) noteThinWalls(job, solid);
    const { measured, isVolumeTrue, ...result } = await clock.time(stage, () =>
      edit(context, solid.grid, parameters, inputs, solid),
    );
    if (!isVolumeTrue) result.report = await withTrueVolumes(job, solid, { ...result, measured });
    if (result.data.voxelCount === 0) {
      if (parameters.mesh) throw new InputError('nothing is left to make a mesh of');
      job.warn('nothing is left: the result has no voxels');
    }
    if (!parameters.mesh) return result;
    const extras: ToolOutput['extras'] = [];
    for (const { suffix, data } of result.extras ?? []) extras.push({ suffix, data: await surfaceOf(context, data) });
    const data = await surfaceOf(context, result.data);
    return { ...result, data, report: { ...result.report, volume: await volumeOfMesh(job, data) }, extras };
  };
}

/** The voxels of a thin wall, or of a thin cut, hold more than it does. */
async function withTrueVolumes(
  job: Job,
  { grid, thin }: VoxelSolid,
  { data, report, measured }: SolidResult,
): Promise<Report> {
  const { volume, removedVolume } = report;
  if (typeof volume !== 'number') return report;
  const excess = (await thin?.excessIn(job, grid)) ?? 0;
  if (typeof removedVolume !== 'number') return { ...report, volume: volume - excess };
  const removed = measured ?? removedVolume - excess + ((await thin?.excessIn(job, data)) ?? 0);
  const left = data.voxelCount > 0 ? Math.max(0, volume + (removedVolume - removed) - excess) : 0;
  return { ...report, volume: left, removedVolume: removed };
}

/** The volume that is left, and the change, in model units. `excess` is how much more the added voxels hold than they stand for. */
export function volumeReport(
  before: VoxelData,
  after: VoxelData,
  change: 'removed' | 'added' = 'removed',
  excess = 0,
): Report {
  const voxels = Math.abs(after.voxelCount - before.voxelCount);
  const each = voxelVolume(before);
  return {
    volume: after.voxelCount * each - excess,
    [`${change}Volume`]: Math.max(0, voxels * each - excess),
    [`${change}Voxels`]: voxels,
  };
}

/** The result of taking material away. It warns with `miss` if none was taken. */
export function removal({ job }: ToolContext, before: VoxelData, after: VoxelData, miss: string): SolidResult {
  if (after.voxelCount === before.voxelCount) job.warn(`nothing was removed: ${miss}`);
  return { data: after, report: volumeReport(before, after) };
}
