import { InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { StageClock } from '../core/stage-clock.ts';
import { KIND_NAMES, kindsInWords, type LayerData, type ParameterValues, type ToolReport } from '../geometry/layer.ts';
import type { Gpu } from '../gpu/device.ts';
import { GpuSession } from '../gpu/session.ts';
import type { ToolDeclaration, ToolInput, ToolOutput } from './declaration.ts';
import { resolveParameters } from './parameters.ts';

export interface ToolResult extends Omit<ToolOutput, 'facts'> {
  /** As they were used, with defaults filled in. */
  parameters: ParameterValues;
  report: ToolReport;
}

export function checkInput(tool: ToolDeclaration, input: ToolInput, data: LayerData | undefined): void {
  if (data && input.kinds.includes(data.kind)) return;
  throw new InputError(
    `${tool.name} needs ${kindsInWords(input.kinds)}${data ? `, but this is ${KIND_NAMES[data.kind]}` : ''}`,
  );
}

/** Runs a tool on the device that is offered, or on the CPU path without one. */
export async function runTool(
  job: Job,
  tool: ToolDeclaration,
  inputs: Record<string, LayerData>,
  given: ParameterValues,
  offered?: Gpu,
): Promise<ToolResult> {
  const gpu = tool.isCpuOnly ? undefined : offered;
  const parameters = resolveParameters(tool, given);
  for (const input of tool.inputs) checkInput(tool, input, inputs[input.name]);
  const compute = await tool.load();
  const clock = new StageClock();

  const computeOnGpu = async (session: GpuSession): Promise<ToolOutput> => {
    const output = await compute({ job, clock, gpu: session }, inputs, parameters);
    return { ...output, facts: { ...output.facts, ...session.traffic } };
  };
  const start = performance.now();
  const { facts, ...output } = await (gpu
    ? GpuSession.run(gpu, computeOnGpu)
    : compute({ job, clock, gpu: undefined }, inputs, parameters));
  const tenths = (milliseconds: number): number => Math.round(10 * milliseconds) / 10;
  const report: ToolReport = {
    backend: gpu ? 'gpu' : 'cpu',
    adapter: gpu?.adapter.name ?? null,
    computeMs: tenths(performance.now() - start),
    stagesMs: Object.fromEntries(Object.entries(clock.milliseconds).map(([stage, time]) => [stage, tenths(time)])),
    facts,
  };
  return { ...output, parameters, report };
}
