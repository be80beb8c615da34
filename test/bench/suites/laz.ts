import { spawnSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { runCommand } from '../command.ts';
import compareSource from '../peers/laspy_compare.py?raw';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const POINTS = 5_000_000;
const PDAL_WRITERS = { laz: 'las', 'copc.laz': 'copc' };

function writeTownAsLas(path: string): Promise<boolean> {
  return withJob(async (job) => {
    await writeFile(job, await buildTown(job, { points: POINTS, lots: 10 }), path);
    return true;
  });
}

/** Undefined where PDAL is not on the path. */
function pdalMilliseconds(input: string, output: string, writer: string): number | undefined {
  const options = ['forward=all', 'extra_dims=all'].map((option) => `--writers.${writer}.${option}`);
  const start = performance.now();
  const { status } = spawnSync('pdal', ['translate', input, output, '--writer', `writers.${writer}`, ...options]);
  return status === 0 ? performance.now() - start : undefined;
}

function laspyVerdict(one: string, other: string): string {
  const { status, stdout } = spawnSync('python3', ['-c', compareSource, one, other], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '-';
}

export const suite: Suite = {
  name: 'laz',
  tasks: [writeTownAsLas],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const [source, unpacked] = ['source', 'unpacked'].map((name) => join(folder, `laz-${name}.las`));
    inChild(writeTownAsLas, source);
    const rows = Object.entries(PDAL_WRITERS).map(([extension, writer]) => {
      const [ours, theirs] = ['ours', 'theirs'].map((name) => join(folder, `laz-${name}.${extension}`));
      const { wholeMs = 0, summary } = runCommand(['convert', source, '-o', ours]) ?? {};
      const peerMs = pdalMilliseconds(source, theirs, writer);
      const { size } = statSync(ours);
      const row = [
        `${grouped(POINTS)} points, .${extension}`,
        seconds(wholeMs),
        `${summary?.peakMemoryMb} MB`,
        ratio(wholeMs, peerMs),
        `${(size / 2 ** 20).toFixed(1)} MB`,
        ratio(size, peerMs && statSync(theirs).size),
        laspyVerdict(source, ours),
        pdalMilliseconds(ours, unpacked, 'las') ? laspyVerdict(source, unpacked) : '-',
      ];
      for (const made of [ours, theirs, unpacked]) rmSync(made, { force: true });
      return row;
    });
    rmSync(source);
    const heads = ['File', 'Time', 'Peak memory', "Over PDAL's time", 'Size', "Over PDAL's size"];
    return markdownTable([...heads, 'laspy reads', 'PDAL reads'], rows);
  },
};
