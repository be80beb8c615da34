import { isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { fileNameOf } from '../../formats/io/paths.ts';
import { withRecipePaths } from '../../tools/read-paths.ts';
import type { Recipe } from '../../tools/recipes/recipe.ts';

/** On Windows, merely looking at such a path connects to the machine that it names. */
export function isNetworkPath(path: string): boolean {
  return /^[/\\]{2}/.test(path);
}

/** A path that a project or a recipe in `folder` names. */
export function resolveNamedPath(folder: string, named: string): string {
  if (isNetworkPath(named))
    throw new InputError(`${named} is a network path, which a file may not name; use a relative path`);
  return resolve(folder, named);
}

/** How a project or a recipe in `folder` names a path. Undefined if no relative path leads there, as on another drive. */
export function nameOfPath(folder: string, path: string): string | undefined {
  const way = relative(folder, resolve(folder, path));
  return isAbsolute(way) ? undefined : way.replaceAll(sep, '/') || '.';
}

/** The recipe as it is written in `folder`, with no absolute path. */
export function recipeToSave(recipe: Recipe, folder: string): Recipe {
  return withRecipePaths(recipe, (path, role) => (role === 'read' && nameOfPath(folder, path)) || fileNameOf(path));
}
