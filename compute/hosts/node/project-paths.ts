// A project may be shared, and the names of its maker's folders are often those of clients or patients. So it holds
// only relative paths and bare names, and the machine that saves it notes where each bare name's file lies.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, resolve, win32 } from 'node:path';
import { fileNameOf } from '../../formats/io/paths.ts';
import type { Project } from '../../formats/project/project.ts';
import type { LayerRecord } from '../../geometry/layer-record.ts';
import { type PathRole, withPaths } from '../../tools/read-paths.ts';
import { readNote, writeNote } from './local-notes.ts';
import { isNetworkPath, nameOfPath, resolveNamedPath } from './named-paths.ts';
import { commonFolder, isWithin } from './real-paths.ts';

/** Stands for the path of a DICOM scan, even the last part of which may be the patient's name. */
const SCAN_PATH = 'DICOM scan';

/** The folders of an absolute path in a message, which ends that path with a colon or is ended by it. */
const FOLDERS_IN_TEXT = /(?<=^|[\s"'(])(?:[A-Za-z]:)?[/\\](?!\s)[^:"]*[/\\]/g;

/**
 * A path inside the project's folder is stored from there. So is one that the project must `read`, unless the way
 * to it passes the root, and so spells out the absolute path. Any other is stored as a bare name.
 */
export function storedPath(folder: string, path: string, role: PathRole): string {
  const [from, to] = [resolve(folder), resolve(folder, path)];
  const shared = commonFolder(from, to);
  const isNamed = isWithin(to, from) || (role === 'read' && dirname(shared) !== shared);
  return (isNamed && !isOfOtherSystem(path) && nameOfPath(from, to)) || fileNameOf(path);
}

export function withStoredPaths(project: Project, folder: string): Project {
  return mapRecords(project, (layer) =>
    withPaths(withoutFoldersInText(layer), (path, role, slot) => {
      const isScan = role === 'source' && layer.made.type === 'file' && layer.made.series !== undefined;
      const stored = isScan ? SCAN_PATH : storedPath(folder, path, role);
      const key = noteKey(layer, slot, stored);
      if (resolve(folder, stored) !== resolve(folder, path) || readNote(key)) writeNote(key, path);
      return stored;
    }),
  );
}

/** With each path absolute. Format 1 holds absolute paths already, perhaps of another system. */
export function withLocalPaths<T extends Project>(project: T, folder: string): T {
  return mapRecords(project, (layer) =>
    withPaths(layer, (stored, role, slot) => {
      const noted = readNote<string>(noteKey(layer, slot, stored));
      if (noted && existsSync(noted)) return noted;
      const isOutOfReach = isOfOtherSystem(stored) || (role !== 'read' && isNetworkPath(stored));
      return resolveNamedPath(folder, isOutOfReach ? fileNameOf(stored) : stored);
    }),
  );
}

function noteKey({ id }: LayerRecord, slot: string, stored: string): string[] {
  return ['path', id, slot, stored];
}

function isOfOtherSystem(path: string): boolean {
  return win32.isAbsolute(path) && !isAbsolute(path);
}

function mapRecords<T extends Project>(project: T, change: <Layer extends LayerRecord>(layer: Layer) => Layer): T {
  const { layers, deleted } = project;
  return { ...project, layers: layers.map(change), ...(deleted && { deleted: deleted.map(change) }) };
}

/** A step's problem and report may quote the paths of files. */
function withoutFoldersInText<T extends LayerRecord>(layer: T): T {
  const { made } = layer;
  if (made.type !== 'tool') return layer;
  const strip = (value: unknown): unknown =>
    typeof value === 'string' ? value.replace(FOLDERS_IN_TEXT, '') : Array.isArray(value) ? value.map(strip) : value;
  const facts = Object.fromEntries(Object.entries(made.report.facts).map(([name, fact]) => [name, strip(fact)]));
  return { ...layer, made: { ...made, problem: strip(made.problem), report: { ...made.report, facts } } };
}
