import type { Layer, ParameterValues } from '../geometry/layer.ts';
import { TOOLS } from './registry.ts';

/** The names of the given parameters that hold a file or a folder for the tool to read. */
function readPathNames(tool: string, parameters: ParameterValues): string[] {
  const declared = TOOLS.find(({ name }) => name === tool)?.parameters ?? [];
  return declared
    .filter(({ name, type }) => name in parameters && (type === 'file' || type === 'folder'))
    .map(({ name }) => name);
}

export function readPathsOf({ tool, parameters }: { tool: string; parameters: ParameterValues }): string[] {
  return readPathNames(tool, parameters).map((name) => String(parameters[name]));
}

export function mapReadPaths(
  tool: string,
  parameters: ParameterValues,
  change: (path: string) => string,
): ParameterValues {
  return {
    ...parameters,
    ...Object.fromEntries(readPathNames(tool, parameters).map((name) => [name, change(String(parameters[name]))])),
  };
}

/** The layer with each path that its step read changed. */
export function withReadPaths(layer: Layer, change: (path: string) => string): Layer {
  const { made } = layer;
  return made.type === 'tool'
    ? { ...layer, made: { ...made, parameters: mapReadPaths(made.tool, made.parameters, change) } }
    : layer;
}
