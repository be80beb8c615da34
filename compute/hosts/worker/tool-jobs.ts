import type { Job } from '../../core/job.ts';
import type { Gpu } from '../../gpu/device.ts';
import { AS_LABEL } from '../../tools/naming.ts';
import { toolNamed } from '../../tools/registry.ts';
import { runTool, type ToolResult } from '../../tools/run-tool.ts';
import type { JobRequest } from './protocol.ts';

export function runToolJob(job: Job, request: JobRequest<'tool'>, gpu?: Gpu): Promise<ToolResult> {
  const { tool, inputs, parameters } = request;
  return runTool(job, toolNamed(tool), inputs, parameters, gpu, { naming: AS_LABEL });
}
