import type { TaskRunner } from '../../formats/io/file-task.ts';
import { rasterBytes } from '../../formats/photos/photo.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Report } from '../../geometry/report.ts';
import { readFloats } from '../../geometry/surface-attributes.ts';
import type { ComputeContext } from '../context.ts';
import { type Consumer, findVisibility, nothingSeenMessage, type VisibilityOptions } from '../visibility/visibility.ts';
import { balancePhotos, noBalance } from './balance.ts';
import { blendColumns } from './columns.ts';
import { colorTolerances, fieldTolerances } from './consensus.ts';
import { Overlaps } from './overlaps.ts';
import { PhotoQueue } from './photo-queue.ts';
import type { LeftOut, Photo } from './photo-set.ts';
import type { Target } from './target.ts';
import { ViewLog } from './view-log.ts';

export interface PhotoSurvey {
  runTask: TaskRunner;
  folder: string;
  photos: Photo[];
  /** A camera for each photo. */
  cameras: CameraData;
  /** Gains the photos that turn out to be unreadable. */
  leftOut: LeftOut;
  target: Target;
}

export interface MappingOptions extends Pick<VisibilityOptions, 'occluder'> {
  /** The points' unit normals, in place of those that are fitted to them. */
  normals?: Attribute;
}

export interface MappedPhotos {
  /** The cloud as it was, with any surface that was fitted to it. */
  cloud: CloudData;
  /** The one to show first, and the count of views last. */
  attributes: Attribute[];
  report: Report;
}

/**
 * Reads each photo once, at the points that its camera sees; balances the photos by their overlaps; and blends each
 * point's views that agree. Time and scratch space are linear in the views.
 */
export async function mapPhotos(
  context: ComputeContext,
  points: CloudData,
  { runTask, folder, photos, cameras, leftOut, target }: PhotoSurvey,
  { occluder, normals }: MappingOptions,
): Promise<MappedPhotos> {
  const { job, clock } = context;
  const overlaps = new Overlaps(photos.length, target.bands);
  const log = await ViewLog.create(job, points, target, overlaps);
  const queue = new PhotoQueue(job, runTask, photos);
  const tried = new Set<number>();
  let [decoded, isAnySeen] = [0, false];

  const open = async (waiting: number[]): Promise<void> => {
    const { camera, header } = photos[waiting[0]];
    const raster = await queue.take(waiting.map((index) => photos[index]));
    tried.add(waiting[0]);
    if ('problem' in raster) return leftOut.add('unreadable', camera.name, raster.problem);
    log.photos.set(waiting[0], { camera, lens: cameras.lenses[camera.lens], header, raster });
    decoded++;
  };
  const consumer: Consumer = {
    wantsFewBatches: true,
    wantsSurface: true,
    bytesFor: (camera) => rasterBytes(photos[camera].header),
    async begin(batch, upcoming, advance) {
      await clock.time('store', () => log.flush());
      for (const [camera, { raster }] of log.photos)
        if (!batch.includes(camera) && log.photos.delete(camera)) queue.giveBack(raster);
      const waiting = [...new Set([...batch, ...upcoming])].filter((camera) => !tried.has(camera));
      for (; batch.includes(waiting[0]); waiting.shift()) {
        await clock.time('decode', () => open(waiting));
        await advance();
      }
    },
    async see(answers) {
      isAnySeen = true;
      const { first, count } = answers.chunk;
      const own = normals && { normals: await readFloats(job.store, normals, first, count) };
      await log.add({ ...(await answers.withPoints()), ...own });
    },
  };
  const { cloud } = await findVisibility(context, points, cameras, [consumer], { occluder }).finally(() =>
    queue.settle(),
  );
  if (decoded === 0 && tried.size > 0) throw leftOut.noneUsable(folder);

  const { balance, tolerances } = await clock.time('balance', () => {
    const pairs = overlaps.pairs();
    if (target.fields) return { tolerances: fieldTolerances(pairs) };
    const balance = target.isBalanced ? balancePhotos(photos.length, pairs) : noBalance(photos.length);
    return { balance, tolerances: colorTolerances(balance, pairs) };
  });
  const rules = { target, curves: balance?.curves, tolerances };
  const { attributes, colored } = await clock.time('blend', () => blendColumns(job, cloud, log, rules));
  await job.store.remove(log.blob);
  if (!isAnySeen && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));
  else if (colored === 0 && cloud.bounds) job.warn('every pixel that sees the cloud holds no data');
  const stops = balance && target.isBalanced && { stopsBalanced: Math.round(100 * balance.stops) / 100 };
  return { cloud, attributes, report: { colored, photos: decoded, ...stops } };
}
