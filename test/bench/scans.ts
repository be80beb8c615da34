import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import type { Scan } from './comparison/contest.ts';

/** The dragon's holes keep it above 500 faces, so the bunny is used where it is found. */
export const VIEWED: Scan = hasRealFiles
  ? { name: 'bunny', path: realFile('meshes/bunny.ply') }
  : { name: 'dragon', path: dragon(4) };
