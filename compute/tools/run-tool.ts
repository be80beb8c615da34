import type { Job } from '../core/job.ts';
import { StageClock } from '../core/stage-clock.ts';
import type { TaskRunner } from '../formats/io/file-task.ts';
import type { Frame } from '../geometry/frame.ts';
import type { ParameterValues, RunRecord } from '../geometry/layer.ts';
import type { Gpu } from '../gpu/device.ts';
import { GpuSession } from '../gpu/session.ts';
import type { ToolCall, ToolDeclaration, ToolOutput } from './declaration.ts';
import type { Tool, ToolFunction } from './define-tool.ts';
import { inputsInOneFrame, type ToolInputs } from './input-frames.ts';
import { repeatedInputs } from './inputs.ts';
import { forMixedUnits } from './mixed-units.ts';
import { AS_NAME, type Naming, withNaming } from './naming.ts';
import { resolveParameters } from './parameters.ts';
import { withSmallerBudgets } from './smaller-budgets.ts';
import { asSolids } from './solid-inputs.ts';
import { tasksOnPool } from './tasks.ts';
import { forWideMeshes } from './wide-meshes.ts';

export interface ToolResult extends Omit<ToolOutput, 'report' | 'plots'> {
  frame: Frame;
  /** As they were used, with defaults filled in. */
  parameters: ParameterValues;
  report: RunRecord;
}

/** Runs a tool on the device that is offered, or on the CPU path without one. */
export function runTool(
  job: Job,
  tool: ToolDeclaration,
  models: ToolInputs,
  given: ParameterValues,
  offered?: Gpu,
  { runTask = tasksOnPool(job), naming = AS_NAME }: { runTask?: TaskRunner; naming?: Naming } = {},
): Promise<ToolResult> {
  return withNaming(job, tool, naming, () =>
    runChecked(job, tool, models, resolveParameters(tool, given, naming), offered, runTask),
  );
}

async function runChecked(
  job: Job,
  tool: ToolDeclaration,
  models: ToolInputs,
  parameters: ParameterValues,
  offered: Gpu | undefined,
  runTask: TaskRunner,
): Promise<ToolResult> {
  const gpu = tool.isCpuOnly ? undefined : offered;
  const { inputs: framed, frame } = await inputsInOneFrame(job, tool, models);
  const inputs = await asSolids(job, tool, framed, parameters);
  const compute = forMixedUnits(tool, forWideMeshes(tool, await functionOf(tool)));

  const start = performance.now();
  const computeWith = async (job: Job, clock: StageClock, session?: GpuSession): Promise<ToolResult> => {
    const {
      report: facts,
      plots,
      ...output
    } = await compute({ ...frame, job, clock, runTask, gpu: session }, inputs, parameters);
    // Some inputs and settings of a GPU tool need no kernel.
    const used = session?.traffic.dispatches ? session : undefined;
    const report: RunRecord = {
      backend: used ? 'gpu' : 'cpu',
      adapter: used?.gpu.adapter.name ?? null,
      ...inTenths({ computeMs: performance.now() - start }),
      stagesMs: inTenths(clock.milliseconds),
      facts: { ...facts, ...used?.traffic },
      ...(plots && { plots }),
    };
    if (used) {
      report.profile = Object.fromEntries(
        Object.keys(clock.milliseconds).map((stage) => [stage, inTenths(clock.profileOf(stage))]),
      );
      report.kernelsMs = inTenths(await used.kernelTimes());
    }
    return { frame, ...output, parameters, report };
  };
  if (!gpu) return computeWith(job, new StageClock());
  return withSmallerBudgets(job, (attempt) => {
    const clock = new StageClock();
    return GpuSession.run(gpu, (session) => computeWith(attempt, clock, session), clock);
  });
}

/** The declaration vouches for the types that the tool's `run` expects. */
async function functionOf(tool: ToolDeclaration): Promise<ToolCall> {
  const { run } = (await tool.load()) as { run: ToolFunction<Tool> };
  const repeated = tool.inputs.filter(({ isRepeated }) => isRepeated);
  return (context, inputs, parameters) => {
    const lists = repeated.map(({ name }) => [name, repeatedInputs(inputs, name)]);
    return run(context, { ...inputs, ...Object.fromEntries(lists) }, parameters);
  };
}

function inTenths<Times extends object>(milliseconds: Times): Times {
  return Object.fromEntries(
    Object.entries(milliseconds).map(([name, time]) => [name, Math.round(10 * time) / 10]),
  ) as Times;
}
