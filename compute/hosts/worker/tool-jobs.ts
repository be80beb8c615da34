import { CancelledError, FileError, InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { FileSystem } from '../../formats/io/files.ts';
import type { Gpu } from '../../gpu/device.ts';
import type { TaskRunner } from '../../tools/declaration.ts';
import { TOOLS, toolNamed } from '../../tools/registry.ts';
import { runTool, type ToolResult } from '../../tools/run-tool.ts';
import type { JobRequest, TaskCall, WorkerListener } from './protocol.ts';

export function runToolJob(
  job: Job,
  request: JobRequest<'tool'>,
  delegate: WorkerListener['task'],
  gpu?: Gpu,
): Promise<ToolResult> {
  const { tool, inputs, parameters, units, up } = request;
  return runTool(job, toolNamed(tool), inputs, parameters, gpu, { units, up, runTask: delegatedTasks(job, delegate) });
}

export function delegatedTasks(job: Job, delegate: WorkerListener['task']): TaskRunner {
  return async ({ name }, path, args) => {
    const outcome = await delegate({ task: name, path, args });
    if (outcome.status === 'cancelled') throw new CancelledError();
    // An error loses its class on the way, and with it the fact that it names its file.
    if (outcome.status === 'failed')
      throw outcome.message.startsWith(`${path}: `)
        ? new FileError(path, outcome.message.slice(path.length + 2))
        : new InputError(outcome.message);
    for (const warning of outcome.warnings) job.warn(warning);
    return outcome.value as never;
  };
}

export async function runTaskJob(job: Job, files: FileSystem, { task, path, args }: TaskCall): Promise<unknown> {
  const found = TOOLS.flatMap(({ tasks = [] }) => tasks).find(({ name }) => name === task);
  if (!found) throw new UsageError(`there is no task named ${task}`);
  return (await found.load())(job, files, path, args as never);
}
