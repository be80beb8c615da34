import { readModel } from '../../compute/formats/read-model.ts';
import { type ParameterValues, reportOf } from '../../compute/geometry/layer.ts';
import { openBackend } from '../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../compute/hosts/node/peak-memory.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool, type ToolResult } from '../../compute/tools/run-tool.ts';
import { withJob } from '../../scripts/inputs.ts';
import type { Summary } from './command.ts';

export interface Measurement {
  computeMs: number;
  /** Of the whole process: reading and every run. */
  peakMb: number;
  facts: Summary;
}

/** The quickest of some runs of a tool on a mesh. Meant for a process of its own, so that the peak is this case's. */
export function measure(tool: string, path: string, parameters: ParameterValues, runs: number): Promise<Measurement> {
  return withJob(async (job) => {
    const gpu = await openBackend('auto', undefined, toolNamed(tool).isSlowOnSoftware);
    const inputs = { mesh: (await readModel(job, nodeFiles, path)).data };
    const results: ToolResult[] = [];
    while (results.length < runs) {
      results.push(await runTool(job, toolNamed(tool), inputs, parameters, gpu));
      // Otherwise the peak would hold the garbage of earlier runs.
      globalThis.gc?.();
    }
    gpu?.close();
    const [{ data, report }] = results.sort((a, b) => a.report.computeMs - b.report.computeMs);
    return { computeMs: report.computeMs, peakMb: peakMemoryMb(), facts: reportOf(data) };
  });
}
