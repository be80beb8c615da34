import { join } from 'node:path';
import { readModel } from '../../compute/formats/read-model.ts';
import { factsOf, type LayerData, type ParameterValues } from '../../compute/geometry/layer.ts';
import { openBackend } from '../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../compute/hosts/node/peak-memory.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool, type ToolResult } from '../../compute/tools/run-tool.ts';
import { withJob, writeFile } from '../../scripts/inputs.ts';

export const TIMED_RUNS = 3;

export interface BenchCase {
  title: string;
  tool: string;
  /** The file for each of the tool's inputs. */
  inputs: Record<string, string>;
  parameters: ParameterValues;
  memoryMb?: number;
  outputExtension: string;
  /** The fact that both back ends should agree on. */
  result: string;
  /** For long cases: one timed run. */
  isLong?: boolean;
}

export interface Measurement {
  adapter: string | null;
  medianMs: number;
  readMs: number;
  writeMs: number;
  /** Of the whole process: reading, every run and writing. */
  peakMemoryMb: number;
  result: number;
}

/** Meant for a process of its own, so that the peak is this case's. */
export function measure(bench: BenchCase, backend: 'gpu' | 'cpu', folder: string): Promise<Measurement> {
  return withJob(async (job) => {
    const gpu = await openBackend(backend);
    const readStart = performance.now();
    const inputs: Record<string, LayerData> = {};
    for (const [name, file] of Object.entries(bench.inputs))
      inputs[name] = (await readModel(job, nodeFiles, join(folder, file))).data;
    const readMs = performance.now() - readStart;

    const runs: ToolResult[] = [];
    for (let run = 0; run <= (bench.isLong ? 1 : TIMED_RUNS); run++) {
      runs.push(await runTool(job, toolNamed(bench.tool), inputs, bench.parameters, gpu));
      // Otherwise the peak would hold the garbage of earlier runs.
      globalThis.gc?.();
    }
    gpu?.close();
    const { data, report } = runs.slice(1).sort((a, b) => a.report.computeMs - b.report.computeMs)[
      (runs.length - 1) >> 1
    ];

    const writeStart = performance.now();
    await writeFile(job, data, join(folder, `result.${bench.outputExtension}`));
    const writeMs = performance.now() - writeStart;
    const result = Number({ ...factsOf(data), ...report.facts }[bench.result]);
    return {
      adapter: report.adapter,
      medianMs: report.computeMs,
      readMs,
      writeMs,
      peakMemoryMb: peakMemoryMb(),
      result,
    };
  }, bench.memoryMb);
}
