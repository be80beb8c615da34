import { Blends } from '../../algorithms/photo-mapping/blends.ts';
import { finishColumns } from '../../algorithms/photo-mapping/columns.ts';
import { PhotoQueue } from '../../algorithms/photo-mapping/photo-queue.ts';
import { LeftOut, matchPhotos } from '../../algorithms/photo-mapping/photo-set.ts';
import { headOnRig } from '../../algorithms/photo-mapping/rig.ts';
import { Sampler } from '../../algorithms/photo-mapping/sampler.ts';
import { asksForFields, parseFieldNames, targetOf } from '../../algorithms/photo-mapping/target.ts';
import { type Consumer, findVisibility, nothingSeenMessage } from '../../algorithms/visibility/visibility.ts';
import { InputError } from '../../core/errors.ts';
import { unappliedMessage } from '../../formats/cameras/checks.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { rasterBytes } from '../../formats/photos/photo.ts';
import { withAttribute } from '../../geometry/attribute.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import type { Lens } from '../../geometry/lens.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { colorize } from './declaration.ts';

const MAX_DECODING = 4;
const DECODING_FRACTION = 0.5;
/** A decoder holds about this many copies of its photo. */
const DECODER_COPIES = 3;

/** A limit of zero takes any calibration. */
function checkUnappliedTerms(lenses: Lens[], limit: number): void {
  const terms = lenses.flatMap(({ unapplied = [] }) => unapplied).find(({ pixels = Infinity }) => pixels > limit);
  if (!terms || limit === 0) return;
  throw new InputError(
    `${unappliedMessage(terms)}, where the pixel error may be ${limit}; ` +
      'optimize the cameras without them, or set the largest pixel error to 0 to go on all the same',
  );
}

export const run: ToolFunction<typeof colorize> = async (context, inputs, parameters) => {
  const { job, clock, runTask } = context;
  const cloud = inputs.cloud;
  const folder = parameters.images;
  const names = parseFieldNames(parameters.fields);
  const set = headOnRig(
    await camerasInFrameOf(job, inputs.cameras, { bounds: cloud.bounds, crs: context.crs }),
    parameters,
  );
  const leftOut = new LeftOut();
  const matching = {
    turning: parameters.orientation,
    asFields: asksForFields(parameters),
    anyScale: parameters.anyScale,
    fieldCount: names?.length ?? 0,
  };
  const photos = await clock.time('find', () => matchPhotos(runTask, folder, set, matching, leftOut));
  checkUnappliedTerms(
    photos.map(({ camera }) => set.lenses[camera.lens]),
    parameters.maxPixelError,
  );
  const target = targetOf(job, cloud, photos, names, parameters);
  const cameras = { ...set, cameras: photos.map(({ camera }) => camera) };

  const blends = new Blends(job.store, target, (cloud.bounds && diagonalOf(cloud.bounds)) || 1);
  await blends.create(cloud.pointCount);
  const largest = photos.reduce((most, { header }) => Math.max(most, rasterBytes(header)), 0);
  const fitting = Math.floor((DECODING_FRACTION * job.memoryBudget) / (DECODER_COPIES * largest));
  const queue = new PhotoQueue(job.store, runTask, Math.max(1, Math.min(MAX_DECODING, fitting)));
  const samplers = new Map<number, Sampler | undefined>();
  let [decoded, unreadable, isAnySeen] = [0, 0, false];

  const open = async (waiting: number[]): Promise<void> => {
    const photo = photos[waiting[0]];
    const raster = await queue.take(waiting.map((index) => photos[index]));
    if ('problem' in raster) {
      leftOut.add('unreadable', photo.camera.name, raster.problem);
      samplers.set(waiting[0], undefined);
      unreadable++;
    } else {
      samplers.set(waiting[0], new Sampler(raster, photo, set.lenses[photo.camera.lens], target));
      decoded++;
    }
  };
  const consumer: Consumer = {
    wantsFewBatches: true,
    wantsSurface: true,
    bytesFor: (camera) => rasterBytes(photos[camera].header),
    async begin(batch, upcoming, advance) {
      for (const camera of samplers.keys()) if (!batch.includes(camera)) samplers.delete(camera);
      const waiting = [...new Set([...batch, ...upcoming])].filter((camera) => !samplers.has(camera));
      for (; batch.includes(waiting[0]); waiting.shift()) {
        await clock.time('decode', () => open(waiting));
        await advance();
      }
    },
    async see(answers) {
      isAnySeen = true;
      await blends.add(await answers.withPoints(), samplers);
    },
  };
  await findVisibility(context, cloud, cameras, [consumer]).finally(() => queue.settle());
  if (decoded === 0 && unreadable > 0) throw leftOut.noneUsable(folder);

  const isDeep = photos.some(({ header }) => header.type !== 'uint8');
  const { attributes, colored } = await clock.time('store', () => finishColumns(job, cloud, blends, target, isDeep));
  await blends.remove();
  leftOut.warn(job);
  if (!isAnySeen && cloud.bounds) job.warn(nothingSeenMessage(cloud.bounds, cameras));
  else if (colored === 0 && cloud.bounds) job.warn('every pixel that sees the cloud holds no data');
  return {
    data: { ...cloud, attributes: attributes.reduce(withAttribute, cloud.attributes) },
    report: { colored, photos: decoded, fields: target.fields ?? [], ...leftOut.report },
    colorBy: attributes[0].name,
  };
};
