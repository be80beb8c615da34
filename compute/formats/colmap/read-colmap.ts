import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Pose } from '../../geometry/camera.ts';
import type { SparseModel } from '../../geometry/sparse-model.ts';
import { withSupportedLenses } from '../cameras/checks.ts';
import { wantsPoints, withFile } from '../cameras/project-files.ts';
import { SparseWriter } from '../cameras/sparse-writer.ts';
import { buildTiePointCloud } from '../cameras/tie-points.ts';
import type { Place, Reading } from '../format.ts';
import type { ByteSource } from '../io/files.ts';
import { BINARY_FORM } from './binary-form.ts';
import type { ColmapModel } from './find-model.ts';
import { type Lenses, parseLens } from './records.ts';
import { parseFrame, parseRig, type Rig } from './rigs.ts';
import { TEXT_FORM } from './text-form.ts';

export async function readColmap(job: Job, place: Place, model: ColmapModel): Promise<Reading> {
  const form = model.isBinary ? BINARY_FORM : TEXT_FORM;
  const read = <T>(path: string, use: (source: ByteSource) => Promise<T>): Promise<T> =>
    withFile(job, place.files, path, use);
  if (wantsPoints(place)) {
    if (!model.points) throw new InputError('the COLMAP model has cameras, but no points3D file');
    return { data: await read(model.points, (source) => buildTiePointCloud(job, form.points(job, source))) };
  }

  const lenses: Lenses = new Map();
  const lensModels: SparseModel['lenses'] = [];
  const sparse = place.posesOnly ? undefined : await SparseWriter.create(job.store);
  await read(model.cameras, async (source) => {
    if (source.size === 0) throw new InputError('the file is empty');
    await form.forEach(source, (fields) => lensModels.push(parseLens(fields, lenses)));
    if (lenses.size === 0) throw new InputError('the file lists no cameras');
  });
  const images = await read(model.images, async (source) => {
    if (source.size === 0) throw new InputError('the file is empty');
    const found = await form.images(job, source, lenses, sparse);
    if (found.length === 0) throw new InputError('the file lists no images');
    return withSupportedLenses(job, found, ({ lens }) => {
      const listed = lenses.get(lens);
      return typeof listed === 'string' ? listed : undefined;
    });
  });

  // Where there are frames, COLMAP takes an image's pose from them.
  const poses = new Map<number, Pose>();
  if (model.rigs && model.frames) {
    const rigs = new Map<number, Rig>();
    await read(model.rigs, (source) => form.forEach(source, (fields) => parseRig(fields, rigs)));
    await read(model.frames, (source) => form.forEach(source, (fields) => parseFrame(fields, rigs, poses)));
  }
  const usable = lensModels.filter(({ id }) => typeof lenses.get(id) !== 'string');
  const indices = new Map(usable.map(({ id }, index) => [id, index]));
  const cameras = images.map(({ id, lens, keypoints: _, ...image }) => ({
    ...image,
    lens: indices.get(lens) as number,
    ...poses.get(id),
  }));
  if (sparse && model.points) await read(model.points, (source) => sparse.addPoints(form.points(job, source, true)));
  const own = sparse?.finish(
    images.map(({ id, keypoints }) => ({ id, keypoints })),
    usable,
  );
  return {
    data: {
      kind: 'cameras',
      lenses: [...lenses.values()].filter((lens) => typeof lens !== 'string'),
      cameras,
      ...(own && { sparseModels: [own] }),
    },
    ...(model.points && (await read(model.points, form.hasPoints)) && { alsoHolds: 'cloud' }),
  };
}
