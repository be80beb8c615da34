import { CUT_CHARTS, PACK_CHARTS } from '../../algorithms/atlas/tasks.ts';
import { DENOISE_CHUNK } from '../../algorithms/denoise/tasks.ts';
import { MESH_LEVEL_PIECE } from '../../algorithms/isosurface/tasks.ts';
import { TEST_SLAB } from '../../algorithms/segmentation/tasks.ts';
import { CLASSIFY_TILE } from '../../algorithms/terrain/ground/tasks.ts';
import { RASTERIZE_TILE } from '../../algorithms/terrain/raster/tasks.ts';
import { FIT_SURFELS } from '../../algorithms/visibility/surfels/tasks.ts';
import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { TaskCall } from '../../core/pool.ts';
import type { FileSystem } from '../../formats/io/files.ts';
import { ENCODE_LAZ } from '../../formats/laz/tasks.ts';
import { PARSE_BLOCK } from '../../formats/xyz/plain-blocks.ts';
import type { StoreTask } from '../../parallel/tasks.ts';

const STORE_TASKS: StoreTask[] = [
  CUT_CHARTS,
  PACK_CHARTS,
  CLASSIFY_TILE,
  DENOISE_CHUNK,
  ENCODE_LAZ,
  FIT_SURFELS,
  MESH_LEVEL_PIECE,
  PARSE_BLOCK,
  RASTERIZE_TILE,
  TEST_SLAB,
];

function named<Task extends { name: string }>(tasks: Task[], name: string): Task {
  const found = tasks.find((task) => task.name === name);
  if (!found) throw new UsageError(`there is no task named ${name}`);
  return found;
}

export async function runTaskJob(job: Job, files: FileSystem, { task, path, args }: TaskCall): Promise<unknown> {
  if (path === undefined) return (await named(STORE_TASKS, task).load())(job, args as never);
  const fileTasks = (await import('../../tools/registry.ts')).TOOLS.flatMap(({ tasks = [] }) => tasks);
  return (await named(fileTasks, task).load())(job, files, path, args as never);
}
