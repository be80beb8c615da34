import { printable } from '../../core/errors.ts';
import { appendText } from '../text/write-text.ts';
import type { ModelRecords, ModelSinks } from './model-records.ts';

export async function writeTextModel(records: ModelRecords, sinks: ModelSinks): Promise<void> {
  const lenses = records.lenses.map(
    ({ id, lens, model, parameters }) => `${[id, model, lens.width, lens.height, ...parameters].join(' ')}\n`,
  );
  await appendText(sinks.cameras, `# id model width height parameters\n${lenses.join('')}`);

  await appendText(
    sinks.images,
    `# id qw qx qy qz tx ty tz camera name, then a line of keypoints\n# Number of images: ${records.imageCount}\n`,
  );
  for await (const { id, pose, lensId, name, keypoints } of records.images())
    await appendText(sinks.images, `${[id, ...pose, lensId, printable(name)].join(' ')}\n${keypoints.join(' ')}\n`);

  await appendText(sinks.points, `# id x y z r g b error, then a track\n# Number of points: ${records.pointCount}\n`);
  for await (const run of records.points()) {
    const lines = run.map(
      ({ id, position, color, error, track }) => `${[id, ...position, ...color, error].concat(track).join(' ')}\n`,
    );
    await appendText(sinks.points, lines.join(''));
  }
}
