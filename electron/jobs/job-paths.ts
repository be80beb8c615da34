import { isAbsolute, relative, sep } from 'node:path';
import type { JobRequest } from '../../compute/hosts/worker/protocol.ts';
import { toolNamed } from '../../compute/tools/registry.ts';

export const NOT_CHOSEN = 'that file was not chosen by the user';

/** Every path outside the store that a job would use. */
export function pathsOf(request: JobRequest): { reads: string[]; writes: string[] } {
  if (request.kind === 'tool') {
    const { parameters } = toolNamed(request.tool);
    const given = parameters.filter(
      ({ name, type }) => name in request.parameters && (type === 'file' || type === 'folder'),
    );
    return { reads: given.map(({ name }) => String(request.parameters[name])), writes: [] };
  }
  if (request.kind === 'import') return { reads: [request.path, ...(request.tiles ?? [])], writes: [] };
  if (!('path' in request)) return { reads: [], writes: [] };
  return ['open', 'task'].includes(request.kind)
    ? { reads: [request.path], writes: [] }
    : { reads: [], writes: [request.path] };
}

/** Whether `path` is `place` itself or lies under it. */
export function isWithin(place: string, path: string): boolean {
  const way = relative(place, path);
  return isAbsolute(path) && !isAbsolute(way) && way.split(sep)[0] !== '..';
}
