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

/** The paths that its step read, and its photo folder. */
export function pathsNamedBy({ made, photoFolder }: Layer): string[] {
  return [...(made.type === 'tool' ? readPathsOf(made) : []), ...(photoFolder ? [photoFolder] : [])];
}

/** The layer with each of the paths that it names changed. */
export function withNamedPaths(layer: Layer, change: (path: string) => string): Layer {
  const { made, photoFolder } = layer;
  return {
    ...layer,
    ...(made.type === 'tool' && { made: { ...made, parameters: mapReadPaths(made.tool, made.parameters, change) } }),
    ...(photoFolder && { photoFolder: change(photoFolder) }),
  };
}
