import { FIT_PATCHES } from '../../algorithms/visibility/patches/tasks.ts';
import type { StoreTask, TaskCall } from '../../core/crew.ts';
import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { FileSystem } from '../../formats/io/files.ts';
import { PACK_PILES } from '../../formats/io/pack-piles.ts';
import { DECODE_LAZ, ENCODE_LAZ } from '../../formats/laz/tasks.ts';
import { PARSE_BLOCK } from '../../formats/xyz/plain-blocks.ts';
import { CHUNK_PILE } from '../../geometry/cloud/chunk-pile.ts';

const STORE_TASKS: StoreTask[] = [CHUNK_PILE, DECODE_LAZ, ENCODE_LAZ, FIT_PATCHES, PACK_PILES, PARSE_BLOCK];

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
