import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { stemOf } from '../../../formats/io/paths.ts';
import { readRecord } from '../result-records.ts';
import { isModelName } from './inputs.ts';

/** As in patient/study/series/ct.nii. */
const MAX_LEVELS = 3;

/**
 * The folder from which the files' paths differ from their namesakes' in neighbouring folders: `patients` for
 * patients/p02/ct.nii, if there is a patients/p03/ct.nii. It starts at `base`, and does not leave a folder that `isLimit`.
 */
export function folderAboveNamesakes(files: string[], base: string, isLimit: (folder: string) => boolean): string {
  let found = base;
  for (let [folder, level] = [base, 0]; level < MAX_LEVELS && !isLimit(folder); folder = dirname(folder), level++) {
    const ways = files.map((file) => relative(folder, file));
    const holdsNamesake = (neighbour: string): boolean => {
      const names = new Set(namesIn(neighbour));
      return ways.some((way) => names.has(way.split(/[/\\]/)[0]) && isSource(join(neighbour, way)));
    };
    const neighbours = namesIn(dirname(folder)).filter((name) => name !== basename(folder) && !name.startsWith('.'));
    if (neighbours.some((name) => !isLimit(join(dirname(folder), name)) && holdsNamesake(join(dirname(folder), name))))
      found = dirname(folder);
  }
  return found;
}

/** Other models in the file's folder whose names differ from its own only in extension or letter case. */
export function namesakesBeside(file: string): string[] {
  const stem = stemOf(file).toLowerCase();
  return namesIn(dirname(file))
    .filter((name) => name !== basename(file) && stemOf(name).toLowerCase() === stem && isModelName(name))
    .map((name) => join(dirname(file), name))
    .filter(isSource);
}

function isSource(path: string): boolean {
  return existsSync(path) && !readRecord(path);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
