// How right Occlusion and Colorize are on noisy clouds, against ray tracing of the shapes that they were sampled from.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../../compute/core/job.ts';
import { type Attribute, COLOR } from '../../../compute/geometry/attribute.ts';
import type { CloudData } from '../../../compute/geometry/cloud/cloud.ts';
import { buildCloudFromColumns } from '../../../compute/geometry/cloud/from-columns.ts';
import { inSourceOrder } from '../../../compute/geometry/cloud/source-order.ts';
import { vectorsIn } from '../../../compute/geometry/vector.ts';
import { colorize } from '../../../compute/tools/colorize/declaration.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { withJob } from '../../../scripts/inputs.ts';
import { HARD_SCENES, type HardScene, housesWithEaves } from '../../support/hard-scenes.ts';
import { seenBy } from '../../support/seen-by.ts';
import { colorGap, PART_COLORS, photoFiles, scoreWalls, tracePhoto } from '../../support/traced-photos.ts';
import { scoreScene, traceScene } from '../../support/traced-truth.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio } from '../table.ts';

const NOISES = [0, 0.25, 0.5, 1];
const TRACED_STRIDE = 5;

function cloudOf(job: Job, { points }: HardScene): Promise<CloudData> {
  return buildCloudFromColumns(job, Float64Array.from(points.flat()));
}

async function visibilityRows(job: Job): Promise<string[][]> {
  const rows: string[][] = [];
  for (const [title, sceneOf] of HARD_SCENES) {
    const truth = traceScene(sceneOf({}), TRACED_STRIDE);
    const row = [`${title[0].toUpperCase()}${title.slice(1)}`];
    for (const noise of NOISES) {
      const scene = sceneOf({ noise });
      const { leaked, found } = scoreScene(truth, await seenBy(job, await cloudOf(job, scene), scene.cameras));
      row.push(`${(100 * leaked).toFixed(2)}% / ${(100 * found).toFixed(1)}%`);
    }
    rows.push(row);
  }
  return rows;
}

async function colorsOf(job: Job, folder: string, scene: HardScene, pixels: Uint8Array[]): Promise<number[][]> {
  const images = mkdtempSync(join(folder, 'photos-'));
  for (const [name, bytes] of Object.entries(photoFiles(scene, pixels))) writeFileSync(join(images, name), bytes);
  const inputs = { cloud: await cloudOf(job, scene), cameras: scene.cameras };
  const cloud = (await runTool(job, colorize, inputs, { images })).data as CloudData;
  const color = cloud.attributes.find(({ name }) => name === COLOR) as Attribute;
  return vectorsIn(await inSourceOrder(job.store, cloud, color));
}

async function colorRows(job: Job, folder: string): Promise<string[][]> {
  const clean = housesWithEaves();
  const pixels = clean.cameras.cameras.map((camera) => tracePhoto(clean, camera));
  const exposed = pixels.map((photo, at) =>
    photo.map((value) => Math.min(255, value * 2 ** (((at % 3) - 1) / 2 / 2.2) + 0.5)),
  );
  const rows = [
    ["Wrongly coloured wall points under eaves, over true visibility's"],
    ['Range on even ground, of 255, with photos a stop apart'],
  ];
  for (const noise of NOISES) {
    const scene = housesWithEaves({ noise });
    const colors = await colorsOf(job, folder, scene, pixels);
    const { wrong, trulyWrong } = scoreWalls(scene, pixels, colors);
    const even = (await colorsOf(job, folder, scene, exposed)).filter(
      (_, at) => colorGap(colors[at], PART_COLORS.ground) === 0,
    );
    const ranges = [0, 1, 2].map((band) => Uint8Array.from(even, (color) => color[band]).sort());
    rows[0].push(ratio(wrong, trulyWrong));
    rows[1].push(String(Math.max(...ranges.map((values) => values[values.length - 1] - values[0]))));
  }
  return rows;
}

export const suite: Suite = {
  name: 'photo-mapping',
  tasks: [],
  report: async ({ isQuick, folder }) =>
    isQuick
      ? ''
      : withJob(async (job) =>
          markdownTable(
            ['Noise, in spacings', ...NOISES.map(String)],
            [...(await visibilityRows(job)), ...(await colorRows(job, folder))],
          ),
        ),
};
