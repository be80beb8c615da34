import { printable, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { coordinate, rounded } from '../../core/wording.ts';
import { type CameraData, quaternionOfRotation } from '../../geometry/camera.ts';
import { type Lens, pixelOf, radiusLimit, rayOf } from '../../geometry/lens.ts';
import { dot } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { besidePath, fileNameOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { LENS_MODELS, lensOfParameters, modelOfLens } from './lens-models.ts';

export const COLMAP_MAIN_FILE = 'images.txt';

/** Writes images.txt, and cameras.txt and an empty points3D.txt beside it. */
export async function writeColmap(job: Job, data: CameraData, { path, sink, outputs }: Destination): Promise<void> {
  if (fileNameOf(path) !== COLMAP_MAIN_FILE) {
    throw new UsageError(
      `${path}: a COLMAP model's files have fixed names; write to ${besidePath(path, COLMAP_MAIN_FILE)}`,
    );
  }
  const offset = data.frame?.offset;
  if (offset?.some((value) => value !== 0)) {
    job.warn(
      `COLMAP has no place for the project's offset (${offset.map(coordinate).join(', ')}); place-cameras applies it`,
    );
  }
  const lenses = data.lenses.map((lens, index) => {
    const [model, parameters] = modelOfLens(lens);
    warnOfLostTerms(job, lens, model, parameters);
    return `${[index + 1, model, lens.width, lens.height, ...parameters].join(' ')}\n`;
  });
  const images = data.cameras.map(({ name, lens, centre, rotation }, index) => {
    const translation = rotation.map((row) => -dot(row, centre));
    return `${[index + 1, ...quaternionOfRotation(rotation), ...translation, lens + 1, printable(name)].join(' ')}\n\n`;
  });
  await appendText(
    sink,
    `# id qw qx qy qz tx ty tz camera name, then a line of keypoints\n# Number of images: ${images.length}\n${images.join('')}`,
  );
  await appendText(
    await outputs.create(besidePath(path, 'cameras.txt')),
    `# id model width height parameters\n${lenses.join('')}`,
  );
  await appendText(await outputs.create(besidePath(path, 'points3D.txt')), '# Number of points: 0\n');
}

function warnOfLostTerms(job: Job, lens: Lens, model: string, parameters: number[]): void {
  const lost = [...(lens.skew ? ['skew'] : []), ...(lens.radial8 && !lens.fisheye ? ['r⁸ term'] : [])];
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
