import { isAbsolute } from 'node:path';
import { isWithin } from '../../compute/hosts/node/real-paths.ts';
import type { JobRequest } from '../../compute/hosts/worker/protocol.ts';
import { readPathsOf } from '../../compute/tools/read-paths.ts';

export const NOT_CHOSEN = 'that file was not chosen by the user';

/** Every path outside the store that a job would use. */
export function pathsOf(request: JobRequest): { reads: string[]; writes: string[] } {
  switch (request.kind) {
    case 'tool':
      return { reads: readPathsOf(request), writes: [] };
    case 'import':
      return { reads: [request.path, ...(request.tiles ?? []), ...[request.textureFolder ?? []].flat()], writes: [] };
    case 'preview':
    case 'listSeries':
      return { reads: [request.path, ...(request.tiles ?? [])], writes: [] };
    case 'open':
      return { reads: [request.path, ...(request.hints ?? [])], writes: [] };
    case 'batch':
      return { reads: [request.recipe, request.folder], writes: [request.path] };
    case 'task':
      // Only a worker may ask for a task with no path.
      return { reads: [request.path ?? ''], writes: [] };
    default:
      return { reads: [], writes: 'path' in request ? [request.path] : [] };
  }
}

/** Whether the user's choice of `place` covers `path`. */
export function covers(place: string, path: string): boolean {
  return isAbsolute(path) && isWithin(path, place);
}
