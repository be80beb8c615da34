import { printable, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { type CameraData, quaternionOfRotation } from '../../geometry/camera.ts';
import { dot } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { besidePath, fileNameOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { modelOfLens } from './lens-models.ts';

export const COLMAP_MAIN_FILE = 'images.txt';

/** Writes images.txt, and cameras.txt and an empty points3D.txt beside it. */
export async function writeColmap(_job: Job, data: CameraData, { path, sink, outputs }: Destination): Promise<void> {
  if (fileNameOf(path) !== COLMAP_MAIN_FILE) {
    throw new UsageError(
      `${path}: a COLMAP model's files have fixed names; write to ${besidePath(path, COLMAP_MAIN_FILE)}`,
    );
  }
  const lenses = data.lenses.map((lens, index) => {
    const [model, parameters] = modelOfLens(lens);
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
