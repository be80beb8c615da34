import { combineMeshes } from '../../algorithms/boolean/combine-meshes.ts';
import { combineBricks, combineSlab } from '../../algorithms/morphology/combine-bricks.ts';
import { brickBytes } from '../../algorithms/morphology/limits.ts';
import { type Remover, removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import { closeMesh } from '../../algorithms/repair/close-mesh.ts';
import { measureRemoval } from '../../algorithms/solids/measure-removal.ts';
import { isStraight, sweptHull } from '../../algorithms/sweep/exact-sweep.ts';
import { MovingTool } from '../../algorithms/sweep/moving-tool.ts';
import { NO_TURN, POSE_NUMBERS, type ToolPose, turnOnto } from '../../algorithms/sweep/poses.ts';
import { spunMesh } from '../../algorithms/sweep/spun-mesh.ts';
import { leftByThinCut, thicknessBehind } from '../../algorithms/sweep/thin-cuts.ts';
import { DEFAULT_RESOLUTION } from '../../algorithms/voxelize/grid-space.ts';
import { solidGrid } from '../../algorithms/voxelize/solid-grid.ts';
import { Chords } from '../../algorithms/walls/chords.ts';
import { thinnestWall } from '../../algorithms/walls/thinnest-wall.ts';
import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { Quaternion } from '../../geometry/camera.ts';
import { loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import type { Report } from '../../geometry/report.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { type GridFrame, loadSlab } from '../../geometry/voxel-grid.ts';
import type { ToolContext } from '../declaration.ts';
import type { ParametersOf, ToolFunction } from '../define-tool.ts';
import { unitVector } from '../shared/direction.ts';
import { removal, type SolidEdit, solidTool } from '../shared/solid-tool.ts';
import type { sweep } from './declaration.ts';
import { READ_POSES } from './tasks.ts';

/** Of each approximation of a curve, in voxels. */
const TOLERANCE = 0.08;
/** In voxels. A default grid is fitted to a tool that is thinner than this, and its cut is always measured. */
const SLENDER = 4;
/** Removing voxels costs little, so a slender tool may have a grid this large. */
const MOST_VOXELS = 2 ** 28;
/** Up to this many moves of a triangle, measuring any cut costs little. */
const CHEAP_PRISMS = 50_000;

const MISS = 'the tool does not reach the solid';

const sweepSolid: SolidEdit<typeof sweep> = async (context, grid, parameters, inputs, solid) => {
  const { job } = context;
  const path = await pathOf(context, parameters);
  const [least, most] = [Math.min(...grid.voxelSize), Math.max(...grid.voxelSize)];
  const mesh = await cuttingMesh(job, inputs.tool, parameters, least);
  const tool = new MovingTool(mesh, TOLERANCE * least);
  const removerOn = async (frame: GridFrame): Promise<Remover> => {
    const atStart = await solidGrid(context, tool.at(path[0]), frame);
    return async (edit) => {
      const [own, tools] = [edit.bits.slab(edit.slab), await loadSlab(job.store, atStart, edit.slab)];
      edit.bits.setSlab(edit.slab, (brick) => combineBricks('subtract', own(brick), tools(brick)));
      await tool.sweep(edit, frame, path);
    };
  };

  const behind = await thicknessBehind(job, mesh, SLENDER * most);
  const thin = behind.map((thickness) => (thickness < length(grid.voxelSize) ? thickness : Infinity));
  let remove = await removerOn(grid);
  if (thin.some(Number.isFinite)) {
    const moves = path.length > 1 ? path : [path[0], path[0]];
    const left = await leftByThinCut(job, grid, remove, (edit) => tool.sweep(edit, grid, moves, thin));
    remove = (edit) => combineSlab('intersect', edit, left);
  }
  const swept = await removeVoxels(job, grid, 'Sweeping', remove);
  const isMeasured =
    behind.some(Number.isFinite) ||
    (behind.length * path.length <= CHEAP_PRISMS && brickBytes(grid) < job.memoryBudget / 2);
  const measured = isMeasured
    ? await measureRemoval(context, solid, swept, tool.boundsAlong(path), removerOn)
    : undefined;
  const { report } = removal(context, grid, swept, measured ? 'the tool only grazes the solid' : MISS);
  return { data: swept, report: { ...report, ...pathReport(path) }, measured };
};

const sweepVoxels = solidTool<typeof sweep>('sweep', sweepSolid, ({ job }, inputs, parameters) => ({
  mostVoxels: MOST_VOXELS,
  cutter: async (voxelSize) => {
    const chords = new Chords(await cuttingMesh(job, inputs.tool, parameters, voxelSize));
    return thinnestWall(chords, 0, SLENDER * voxelSize, [1]).thickness;
  },
}));

/** From a mesh to a mesh, a convex tool's straight move is cut exactly, and the rest of the mesh stays as it was. */
export const run: ToolFunction<typeof sweep> = async (context, inputs, parameters) => {
  const { job } = context;
  const mayBeExact = inputs.solid.kind === 'mesh' && parameters.mesh && parameters.resolution === undefined;
  const path = mayBeExact ? await pathOf(context, parameters) : undefined;
  if (!path || !isStraight(path)) return sweepVoxels(context, inputs, parameters);
  const given = inputs.tool;
  const step = Math.max(...sizeOf(given.bounds)) / DEFAULT_RESOLUTION;
  const tool = step > 0 && new MovingTool(await cuttingMesh(job, given, parameters, step), step).at(path[0]);
  const swept = tool && (await sweptHull(job, tool, path));
  if (!swept) return sweepVoxels(context, inputs, parameters);
  const { data, report } = await combineMeshes(context, [inputs.solid, swept], 'subtract', MISS);
  return { data, report: { ...report, ...pathReport(path) } };
};

function pathReport(path: ToolPose[]): Report {
  const travel = path.slice(1).reduce((sum, { place }, at) => sum + length(subtract(place, path[at].place)), 0);
  return { poseCount: path.length, travel };
}

/** The tool, or the solid that it fills as it spins, closed and facing outwards. */
async function cuttingMesh(
  job: Job,
  data: MeshData,
  parameters: ParametersOf<typeof sweep>,
  voxelSize: number,
): Promise<Mesh> {
  const given = await loadMeshShape(job.store, data);
  const spinAxis = ['x', 'y', 'z'].indexOf(parameters.spin);
  const isInPlace = parameters.poses === undefined && parameters.from === undefined;
  const pivot = parameters.pivot ?? (isInPlace ? centreOf(given.bounds) : [0, 0, 0]);
  const { origin, bounds, positions, indices } = await closeMesh(
    job,
    spinAxis < 0 ? given : spunMesh(given, spinAxis, pivot, TOLERANCE * voxelSize),
  );
  return { origin, bounds, positions, indices, columns: [] };
}

async function pathOf(
  { job, up, runTask }: ToolContext,
  { poses, from, direction, aim, depth = 0 }: ParametersOf<typeof sweep>,
): Promise<ToolPose[]> {
  if (poses === undefined) {
    const start: Vec3 = from ?? [0, 0, 0];
    const down: Vec3 = up === 'y' ? [0, -1, 0] : [0, 0, -1];
    const heading = unitVector(direction ?? down, 'direction');
    const turn = aim ? turnOnto(down, heading) : NO_TURN;
    return [start, add(start, scale(heading, depth))].map((place) => ({ place, turn }));
  }
  if (from || direction || aim) throw new UsageError('a start and a direction go with a depth, not with poses');
  const numbers = await getBlob(job.store, await runTask(READ_POSES, poses, null), Float64Array);
  return Array.from({ length: numbers.length / POSE_NUMBERS }, (_, index) => {
    const values = numbers.subarray(POSE_NUMBERS * index, POSE_NUMBERS * (index + 1));
    return { place: vectorAt(values, 0), turn: [...values.subarray(3)] as Quaternion };
  });
}
