import { FileError, InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { partOfJob } from '../core/part-of-job.ts';
import { blobsIn } from '../core/store.ts';
import { counted, listed } from '../core/wording.ts';
import type { CloudData } from '../geometry/cloud/cloud.ts';
import { joinClouds } from '../geometry/cloud/join-clouds.ts';
import { KINDS } from '../geometry/kinds.ts';
import type { Model } from '../geometry/layer.ts';
import { checkReconcilable, dataInFrame, joinedFrame } from '../geometry/motion/common-frame.ts';
import { extensionOf, fileNameOf, insidePath, stemOf, withoutGzipExtension } from './io/paths.ts';
import { FORMATS } from './registry.ts';

const TILE_RANKS: Record<string, number> = Object.assign({}, ...FORMATS.map(({ tileRanks }) => tileRanks));

/** Whether a file in a folder of tiles is made from them. */
export type IsOutput = (path: string) => boolean;

/** The paths of a folder's tiles, in the order of their names, with "tile2" before "tile10". */
export function tilesIn(job: Job, folder: string, names: readonly string[], isOutput?: IsOutput): string[] {
  const visible = names
    .filter((name) => !name.startsWith('.'))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  const all = [...new Set(Object.values(TILE_RANKS))]
    .sort((a, b) => a - b)
    .map((rank) => visible.filter((name) => TILE_RANKS[extensionOf(withoutGzipExtension(name))] === rank));
  const sources = all.map((group) => group.filter((name) => !isOutput?.(insidePath(folder, name))));
  // A result whose tiles are gone is all that the folder has.
  const groups = sources.flat().length > 0 ? sources : all;
  const first = groups.find((group) => group.length > 0);
  if (!first) throw new InputError('the folder holds no point cloud files, camera model or DICOM images');
  // A tile that was unpacked beside its original counts once.
  const tiles = first.filter((name, index) => index === 0 || stemOf(name) !== stemOf(first[index - 1]));
  const others = groups.flat().filter((name) => !tiles.includes(name));
  if (others.length > 0) {
    const shown = others.length > 3 ? [...others.slice(0, 2), counted(others.length - 2, 'other file')] : others;
    job.warn(`opened ${counted(tiles.length, 'tile')}, and passed over ${listed(shown, 'and')}`);
  }
  return tiles.map((name) => insidePath(folder, name));
}

export async function joinTiles(
  job: Job,
  paths: readonly string[],
  read: (job: Job, path: string) => Promise<Model>,
): Promise<Model> {
  if (paths.length === 0) throw new InputError('there are no tiles to open');
  const names = paths.map(fileNameOf);
  const tiles: Model[] = [];
  for (const [index, path] of paths.entries()) {
    const tileJob = partOfJob(job, paths.length > 1 ? `tile ${index + 1} of ${paths.length}` : undefined);
    const tile = await read(tileJob, path);
    if (tile.data.kind !== 'cloud') {
      throw new FileError(path, `this is ${KINDS[tile.data.kind].name}; only point clouds open as tiles`);
    }
    for (const warning of tileJob.warnings) job.warn(`${names[index]}: ${warning}`);
    tiles.push(tile);
    checkReconcilable(tiles.map((other, at) => [names[at], other]));
  }
  const frame = joinedFrame(job, tiles);
  const clouds: CloudData[] = [];
  for (const tile of tiles) clouds.push((await dataInFrame(job, tile, frame)) as CloudData);
  const data = await joinClouds(job, clouds);
  const kept = new Set(blobsIn(data).map(({ blob }) => blob));
  const parts = new Set(blobsIn([tiles, clouds]).map(({ blob }) => blob));
  for (const blob of parts) if (!kept.has(blob)) await job.store.remove(blob);
  return { ...frame, data };
}
