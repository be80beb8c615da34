import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { coordinate, rounded } from '../../core/wording.ts';
import type { CameraData } from '../../geometry/camera.ts';
import { type Lens, pixelOf, radiusLimit, rayOf } from '../../geometry/lens.ts';
import { someNames } from '../cameras/checks.ts';
import type { Destination } from '../format.ts';
import { besidePath, extensionOf, fileNameOf } from '../io/paths.ts';
import { LENS_MODELS, lensOfParameters } from './lens-models.ts';
import { ModelRecords } from './model-records.ts';
import { writeBinaryModel } from './write-binary.ts';
import { writeTextModel } from './write-text.ts';

export const COLMAP_MAIN_FILE = 'images.txt';

/** Writes images.txt or images.bin, with the cameras and the points beside it in the same form. */
export async function writeColmap(job: Job, data: CameraData, { path, sink, outputs }: Destination): Promise<void> {
  const extension = extensionOf(path);
  const named = (stem: string): string => besidePath(path, `${stem}.${extension}`);
  if (fileNameOf(path) !== `images.${extension}`)
    throw new UsageError(`${path}: a COLMAP model's files have fixed names; write to ${named('images')}`);
  const offset = data.frame?.offset;
  if (offset?.some((value) => value !== 0)) {
    job.warn(
      `COLMAP has no place for the project's offset (${offset.map(coordinate).join(', ')}); place-cameras applies it`,
    );
  }
  const records = new ModelRecords(job, data);
  for (const { lens, model, parameters } of records.lenses) warnOfLostTerms(job, lens, model, parameters);
  const spaced = extension === 'bin' ? [] : data.cameras.map(({ name }) => name).filter((name) => /\s/.test(name));
  if (spaced.length > 0) {
    job.warn(
      `COLMAP reads a name in a text model only up to its first space, and there are spaces in ${someNames(spaced)}; ` +
        'write images.bin, which keeps names whole',
    );
  }
  // An older model's frames would put the images back where they were.
  await outputs.supersede(path, (names) =>
    [`rigs.${extension}`, `frames.${extension}`].filter((name) => names.has(name)),
  );
  await (extension === 'bin' ? writeBinaryModel : writeTextModel)(records, {
    images: sink,
    cameras: await outputs.create(named('cameras')),
    points: await outputs.create(named('points3D')),
  });
}

function warnOfLostTerms(job: Job, lens: Lens, model: string, parameters: number[]): void {
  const lost = [
    ...(lens.skew ? ['skew'] : []),
    ...(lens.radial8 && !lens.fisheye ? ['r⁸ term'] : []),
    ...(lens.tangentialGrowth ? ['p3 and p4'] : []),
  ];
  if (lost.length === 0) return;
  const names = LENS_MODELS.get(model) ?? [];
  const named = Object.fromEntries(names.map((name, index) => [name, parameters[index]]));
  const written = lensOfParameters(lens.width, lens.height, named, model);
  const limit = radiusLimit(lens);
  let worst = 0;
  for (let step = 0; step < 81; step++) {
    const [u, v] = [((step % 9) / 8) * lens.width, (Math.floor(step / 9) / 8) * lens.height];
    const ray = rayOf(lens, u, v, limit);
    const [movedU, movedV] = ray ? pixelOf(written, ...ray) : [u, v];
    worst = Math.max(worst, Math.hypot(movedU - u, movedV - v));
  }
  job.warn(
    `COLMAP's ${model} has no place for a lens's ${lost.join(' or ')}, which moves pixels by up to ${rounded(worst, 2)}`,
  );
}
