import type { Layer, ParameterValues } from '../geometry/layer.ts';
import type { LayerRecord } from '../geometry/layer-record.ts';
import { isPath, namesSystemFile } from './parameters.ts';
import type { Recipe } from './recipes/recipe.ts';
import { TOOLS } from './registry.ts';

/** A layer was opened from a `source`; a step `read` the others, or has `written` to them. */
export type PathRole = 'source' | 'read' | 'written';

/** The given parameters that hold a file or a folder. */
function pathParameters(tool: string, parameters: ParameterValues): { name: string; role: PathRole }[] {
  const declared = TOOLS.find(({ name }) => name === tool)?.parameters ?? [];
  return declared
    .filter((parameter) => parameter.name in parameters)
    .filter(
      (parameter) => isPath(parameter) || (parameter.type === 'system' && namesSystemFile(parameters[parameter.name])),
    )
    .map(({ name, type }) => ({ name, role: type === 'output-folder' ? 'written' : 'read' }));
}

export function readPathsOf({ tool, parameters }: { tool: string; parameters: ParameterValues }): string[] {
  return pathParameters(tool, parameters).flatMap(({ name, role }) =>
    role === 'read' ? [String(parameters[name])] : [],
  );
}

export function mapPaths(
  tool: string,
  parameters: ParameterValues,
  change: (path: string, role: PathRole, name: string) => string,
): ParameterValues {
  const changed = pathParameters(tool, parameters).map(({ name, role }) => [
    name,
    change(String(parameters[name]), role, name),
  ]);
  return { ...parameters, ...Object.fromEntries(changed) };
}

/** The recipe with every path in it changed. */
export function withRecipePaths(recipe: Recipe, change: (path: string, role: PathRole) => string): Recipe {
  const steps = recipe.steps.map((step) => ({
    ...step,
    inputs: Object.fromEntries(
      Object.entries(step.inputs).map(([key, source]) => [
        key,
        typeof source === 'string' ? source : { file: change(source.file, 'read') },
      ]),
    ),
    parameters: mapPaths(step.tool, step.parameters, change),
  }));
  return { ...recipe, steps };
}

type Naming = LayerRecord & Pick<Layer, 'photoFolder'>;

/** The paths that its step read, and its photo folder. */
export function pathsNamedBy({ made, photoFolder }: Naming): string[] {
  return [...(made.type === 'tool' ? readPathsOf(made) : []), ...(photoFolder ? [photoFolder] : [])];
}

/** The files that it was opened from. */
export function sourcePathsOf({ made }: LayerRecord): string[] {
  return made.type === 'file' ? [made.path, ...(made.tiles ?? [])] : [];
}

/** The layer with every path in it changed. `slot` names the path's place in the layer. */
export function withPaths<T extends Naming>(
  layer: T,
  change: (path: string, role: PathRole, slot: string) => string,
): T {
  const { made, photoFolder } = layer;
  return {
    ...layer,
    ...(made.type === 'tool' && { made: { ...made, parameters: mapPaths(made.tool, made.parameters, change) } }),
    ...(made.type === 'file' && {
      made: {
        ...made,
        path: change(made.path, 'source', 'path'),
        ...(made.tiles && { tiles: made.tiles.map((tile, index) => change(tile, 'source', `tile ${index}`)) }),
      },
    }),
    ...(photoFolder && { photoFolder: change(photoFolder, 'read', 'photoFolder') }),
  };
}
