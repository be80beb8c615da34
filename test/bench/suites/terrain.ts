import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { writeSurveyLas } from '../big-files.ts';
import { runCommand } from '../command.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [DENSITY, STRAYS, CELL] = [20, 0.002, 0.5];
const CLOUD_WRITER = { type: 'writers.las', forward: 'all' };
/** The same tiles and compression as ours, though no overviews. */
const RASTER_WRITER = {
  type: 'writers.gdal',
  resolution: CELL,
  data_type: 'float',
  gdalopts: 'TILED=YES,COMPRESS=DEFLATE,PREDICTOR=3',
};

/** Each command with PDAL's nearest equal, whose last stage writes. */
const JOBS = [
  {
    words: ['denoise'],
    stages: [
      { type: 'filters.outlier', class: 18 },
      { type: 'filters.range', limits: 'Classification![18:18]' },
      CLOUD_WRITER,
    ],
  },
  { words: ['ground'], stages: [{ type: 'filters.smrf', ignore: 'Classification[7:7]' }, CLOUD_WRITER] },
  { words: ['raster', '--of', 'surface'], stages: [{ ...RASTER_WRITER, output_type: 'max' }] },
  {
    words: ['raster', '--of', 'terrain'],
    stages: [
      { type: 'filters.range', limits: 'Classification[2:2]' },
      { ...RASTER_WRITER, output_type: 'mean', window_size: 3 },
    ],
  },
];

/** Undefined where PDAL is not on the path. */
function pdalMilliseconds(input: string, filename: string, stages: object[]): number | undefined {
  const pipeline = [input, ...stages.slice(0, -1), { ...stages.at(-1), filename }];
  const start = performance.now();
  const { status } = spawnSync('pdal', ['pipeline', '--stdin'], { input: JSON.stringify(pipeline) });
  return status === 0 ? performance.now() - start : undefined;
}

export const suite: Suite = {
  name: 'terrain',
  tasks: [],
  async report({ isQuick, isHuge, folder }) {
    if (isQuick) return '';
    const rows: string[][] = [];
    const smallerMs: number[] = [];
    for (const count of isHuge ? [6_600_000, 66_000_000] : [6_600_000]) {
      const inputs = (isHuge ? ['las'] : ['las', 'laz']).map((extension) => join(folder, `flight.${extension}`));
      writeSurveyLas(inputs[0], count, DENSITY, STRAYS);
      if (inputs[1]) runCommand(['convert', inputs[0], '-o', inputs[1]]);
      for (const input of inputs) {
        for (const [job, { words, stages }] of JOBS.entries()) {
          const [isRaster, format] = [words[0] === 'raster', input.slice(-3)];
          // PDAL's filter takes minutes, beside which the format is nothing.
          if (words[0] === 'denoise' && format === 'laz') continue;
          const output = join(folder, `result.${isRaster ? 'tif' : format}`);
          const { wholeMs = 0, summary } =
            runCommand([...words, input, '-o', output, ...(isRaster ? ['--cell', `${CELL}`] : [])]) ?? {};
          rmSync(output);
          const otherMs = isHuge ? smallerMs[job] : pdalMilliseconds(input, output, stages);
          rmSync(output, { force: true });
          smallerMs[job] = wholeMs;
          rows.push([
            `\`${words.join(' ')}\``,
            `${grouped(count)}, ${format.toUpperCase()}`,
            seconds(wholeMs),
            seconds(summary?.computeMs),
            `${summary?.peakMemoryMb} MB`,
            isHuge ? ratio(wholeMs, otherMs) : ratio(otherMs, wholeMs),
          ]);
        }
      }
      for (const input of inputs) rmSync(input);
    }
    const last = isHuge ? 'This / smaller' : "PDAL's time / ours";
    return markdownTable(['Command', 'Points', 'Time', 'Of which the tool', 'Peak memory', last], rows);
  },
};
