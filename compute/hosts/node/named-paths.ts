import { relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.ts';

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

/** How a project in `folder` names a path. Undefined if it could not follow that name. */
export function nameOfPath(folder: string, path: string): string | undefined {
  const named = relative(folder, path).replaceAll(sep, '/') || '.';
  return isNetworkPath(named) ? undefined : named;
}
