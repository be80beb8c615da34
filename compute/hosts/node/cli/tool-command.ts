import { existsSync, statSync } from 'node:fs';
import { MEGABYTE } from '../../../core/scalars.ts';
import { kindsWrittenAs, outputFormat } from '../../../formats/write-model.ts';
import type { ParameterValue } from '../../../geometry/layer.ts';
import type { ToolDeclaration } from '../../../tools/declaration.ts';
import { flagOf, resolveParameters } from '../../../tools/parameters.ts';
import type { CommonOptions } from './command-job.ts';
import { isSupervised, supervise } from './supervisor.ts';

/** The common options, and each of the tool's further inputs and parameters under its name. */
export type ToolOptions = CommonOptions & Partial<Record<string, ParameterValue | string[]>>;

const SMALL_FILE_BYTES = 5 * MEGABYTE;

/** Returns the exit status. */
export async function runToolCommand(tool: ToolDeclaration, paths: string[], options: ToolOptions): Promise<number> {
  const given = Object.fromEntries(
    tool.parameters.flatMap(({ name }) =>
      options[name] === undefined ? [] : [[name, options[name] as ParameterValue]],
    ),
  );
  // A mesh's file name says what `--mesh` would.
  const writable = options.output ? kindsWrittenAs(options.output) : [];
  if (tool.output?.kindFor?.({ mesh: true }) === 'mesh' && writable.includes('mesh')) given.mesh = true;
  const parameters = resolveParameters(tool, given, flagOf);
  const kind = tool.output?.kindFor?.(parameters) ?? tool.output?.kind;
  if (kind && options.output) outputFormat(kind, options.output);
  const backend = tool.isCpuOnly ? 'cpu' : options.backend;
  const isLarge = !isSmallFile(paths[0]);
  // Small files are read before anything is started for a device, in case they need none.
  const mayBeQuick = backend === 'auto' && tool.isQuickOnCpu !== undefined && !isLarge;
  const isHere = backend === 'cpu' || isSupervised;
  if (!isHere && !mayBeQuick) return supervise();

  const { DeviceWanted, runToolOnFiles } = await import('./tool-job.ts');
  return runToolOnFiles(tool, paths, parameters, options, { backend, isHere, isLarge }).then(
    () => 0,
    (error: unknown) => (error instanceof DeviceWanted ? supervise() : Promise.reject(error)),
  );
}

function isSmallFile(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() === true && stats.size <= SMALL_FILE_BYTES;
}
