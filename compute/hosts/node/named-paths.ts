import { relative, resolve, sep } from 'node:path';
import { InputError } from '../../core/errors.ts';

/** On Windows, merely looking at such a path connects to the machine that it names. */
const NETWORK_PATH = /^[/\\]{2}/;

/** A path that a project or a recipe in `folder` names. */
export function resolveNamedPath(folder: string, named: string): string {
  if (NETWORK_PATH.test(named))
    throw new InputError(`${named} is a network path, which a file may not name; use a relative path`);
  return resolve(folder, named);
}

/** How a project in `folder` names a path. Undefined if it could not follow that name. */
export function nameOfPath(folder: string, path: string): string | undefined {
  const named = relative(folder, path).replaceAll(sep, '/') || '.';
  return NETWORK_PATH.test(named) ? undefined : named;
}
