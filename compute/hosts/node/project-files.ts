import { dirname, join } from 'node:path';
import { aboutFile, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { partOfJob } from '../../core/part-of-job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { blobsIn } from '../../core/store.ts';
import { fileNameOf } from '../../formats/io/paths.ts';
import { parseManifest } from '../../formats/project/manifest.ts';
import { type LayerChoice, type LinkOpener, openProject } from '../../formats/project/open-project.ts';
import { type Link, manifestText, type OpenedProject, type Project } from '../../formats/project/project.ts';
import { saveProject } from '../../formats/project/save-project.ts';
import { readModel, readTogether } from '../../formats/read-model.ts';
import type { Layer } from '../../geometry/layer.ts';
import { sourcePathsOf } from '../../tools/read-paths.ts';
import { withAtomicOutputs } from './atomic-outputs.ts';
import { recallFrom } from './cached-import.ts';
import { checkRoom } from './disk-room.ts';
import { nodeFiles } from './file-system.ts';
import { fingerprintOf, pointOrderOf } from './fingerprint.ts';
import { resolveNamedPath } from './named-paths.ts';
import { storedPath, withLocalPaths, withStoredPaths } from './project-paths.ts';

const DEFAULT_LINK_MB = 256;

/** Saves atomically. Huge clouds whose files are unchanged are linked, and no path is kept absolute. */
export function saveProjectFile(
  job: Job,
  project: Project,
  path: string,
  onTemporary?: (path: string) => void,
): Promise<void> {
  return aboutFile(path, async () => {
    const folder = dirname(path);
    const links: Link[] = [];
    for (const layer of project.layers) links.push(...(await linksOf(job, layer, folder)));
    const linked = project.layers.filter(({ id }) => links.some(({ layerId }) => layerId === id));
    checkRoom(folder, bytesIn(project) - bytesIn(linked));
    const stored = withStoredPaths(project, folder);
    checkOpens(stored);
    await withAtomicOutputs({ overwrite: true, onTemporary }, (outputs) =>
      saveProject(job, stored, outputs, path, links),
    );
  });
}

/** `hints` are files that the user has pointed to, for links whose files have moved. */
export function openProjectFile(
  job: Job,
  path: string,
  hints: string[] = [],
  choose?: LayerChoice,
): Promise<OpenedProject> {
  return aboutFile(path, async () => {
    const folder = dirname(path);
    return withLocalPaths(await openProject(job, nodeFiles, path, linkOpener(job, folder, hints), choose), folder);
  });
}

/** A layer that would be refused on opening must not seem to be saved. */
function checkOpens(project: Project): void {
  const [loss] = parseManifest(JSON.parse(manifestText(project))).losses;
  if (loss) throw new InputError(`one layer could not be opened again, so export and delete it first. ${loss}`);
}

function bytesIn(value: unknown): number {
  return blobsIn(value).reduce((sum, { bytes }) => sum + bytes, 0);
}

async function linksOf(job: Job, layer: Layer, folder: string): Promise<Link[]> {
  const { id, data, made } = layer;
  const leastBytes = Number(process.env.MESHWRIGHT_LINK_MB ?? DEFAULT_LINK_MB) * MEGABYTE;
  if (data.kind !== 'cloud' || made.type !== 'file' || !made.fingerprint || bytesIn(data) < leastBytes) return [];
  const files = sourcePathsOf(layer);
  if ((await fingerprintOf(files)) !== made.fingerprint) return [];
  const paths = files.map((file) => storedPath(folder, file, 'read'));
  return [{ layerId: id, paths, order: await pointOrderOf(job.store, data) }];
}

function linkOpener(job: Job, folder: string, hints: string[]): LinkOpener {
  return async ({ paths, order }, layer) => {
    const { made } = layer;
    if (made.type !== 'file' || !made.fingerprint) return undefined;
    const candidates = [
      paths.map((named) => resolveNamedPath(folder, named)),
      sourcePathsOf(withLocalPaths({ layers: [layer] }, folder).layers[0]),
      ...[folder, ...hints.map((hint) => dirname(hint))].map((place) =>
        paths.map((named) => join(place, fileNameOf(named))),
      ),
      ...hints.map((hint) => [hint]),
    ];
    for (const files of candidates) {
      if ((await fingerprintOf(files)) !== made.fingerprint) continue;
      for (const pointOrder of [undefined, 'format-1'] as const) {
        // Its warnings were given when it was first imported.
        const [quiet, options] = [partOfJob(job), { recall: recallFrom({ pointOrder }), pointOrder }];
        const { data } = await (files.length > 1
          ? readTogether(quiet, nodeFiles, files, options)
          : readModel(quiet, nodeFiles, files[0], ['cloud'], options));
        if (data.kind !== 'cloud') break;
        const [path, ...tiles] = files;
        if ((await pointOrderOf(job.store, data)) === order)
          return { ...layer, data, made: { ...made, path, ...(tiles.length > 0 && { tiles }) } };
        for (const { blob } of blobsIn(data)) await job.store.remove(blob);
      }
      return undefined;
    }
    return undefined;
  };
}
