import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { writeSurveyLas } from '../big-files.ts';
import { runCommand } from '../command.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [DENSITY, STRAYS] = [20, 0.002];

/** PDAL's nearest equal of each, with its defaults. */
const PDAL_STAGES = {
  ground: [{ type: 'filters.smrf', ignore: 'Classification[7:7]' }],
  denoise: [
    { type: 'filters.outlier', class: 18 },
    { type: 'filters.range', limits: 'Classification![18:18]' },
  ],
};

/** Undefined where PDAL is not on the path. */
function pdalMilliseconds(input: string, filename: string, stages: object[]): number | undefined {
  const pipeline = [input, ...stages, { type: 'writers.las', filename, forward: 'all' }];
  const start = performance.now();
  const { status } = spawnSync('pdal', ['pipeline', '--stdin'], { input: JSON.stringify(pipeline) });
  return status === 0 ? performance.now() - start : undefined;
}

export const suite: Suite = {
  name: 'ground',
  tasks: [],
  async report({ isQuick, isHuge, folder }) {
    if (isQuick) return '';
    const rows: string[][] = [];
    for (const count of isHuge ? [6_600_000, 66_000_000] : [3_000_000]) {
      const inputs = (isHuge ? ['las'] : ['las', 'laz']).map((extension) => join(folder, `flight.${extension}`));
      writeSurveyLas(inputs[0], count, DENSITY, STRAYS);
      if (inputs[1]) runCommand(['convert', inputs[0], '-o', inputs[1]]);
      for (const input of inputs) {
        const output = input.replace(/flight(?=\.la.$)/, 'result');
        for (const [tool, stages] of Object.entries(PDAL_STAGES)) {
          const { wholeMs = 0, summary } = runCommand([tool, input, '-o', output]) ?? {};
          rmSync(output);
          const peerMs = isHuge ? undefined : pdalMilliseconds(input, output, stages);
          rmSync(output, { force: true });
          const name = `${tool}, ${grouped(count)} points, ${input.slice(-3).toUpperCase()}`;
          rows.push([
            name,
            seconds(wholeMs),
            seconds(summary?.computeMs),
            `${summary?.peakMemoryMb} MB`,
            ratio(wholeMs, peerMs),
          ]);
        }
      }
      for (const input of inputs) rmSync(input);
    }
    return markdownTable(['Command', 'Time', 'Of which the tool', 'Peak memory', "Over PDAL's time"], rows);
  },
};
