import { join } from 'node:path';
import { seededRandom } from '../../../compute/core/random.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { buildCloudFromColumns } from '../../../compute/geometry/cloud/from-columns.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { generateFile } from '../../../scripts/inputs.ts';
import { runCommand } from '../command.ts';
import script from '../peers/open3d_normals.py?raw';
import { runPythonPeer } from '../peers/python.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [POINTS, NEIGHBOURS, RUNS] = [3_000_000, 16, 2];

/** Rolling ground, row by row, which is the kindest order for a peer that keeps the file's. */
function scannedGround(): Float64Array {
  const [random, row] = [seededRandom(1), Math.ceil(Math.sqrt(POINTS))];
  const points = new Float64Array(3 * POINTS);
  for (let point = 0; point < POINTS; point++) {
    const [x, y] = [point % row, Math.floor(point / row)].map((step) => 0.1 * (step + 0.6 * random()));
    points.set([x, y, 3 * Math.sin(x / 9) * Math.cos(y / 7) + 0.03 * random()], 3 * point);
  }
  return points;
}

export const suite: Suite = {
  name: 'normals',
  isExtra: true,
  tasks: [],
  async report({ folder }) {
    const [input, output] = ['points.ply', 'normals.ply'].map((name) => join(folder, name));
    const clouds: Record<string, Parameters<typeof generateFile>[1]> = {
      'A town, in random order': (job) => buildTown(job, { points: POINTS, lots: 8 }),
      'Ground, in scan order': (job) => buildCloudFromColumns(job, scannedGround(), []),
    };
    const rows: string[][] = [];
    for (const [title, generate] of Object.entries(clouds)) {
      await generateFile(input, generate);
      const runs = Array.from({ length: RUNS }, () => ({
        ours: runCommand(['normals', input, '-o', output, '--neighbours', `${NEIGHBOURS}`, '--force']),
        peer: runPythonPeer('Open3D', script, [input, output, NEIGHBOURS]),
      }));
      const [ours, peer] = (['ours', 'peer'] as const).map((who) =>
        Math.min(...runs.map((run) => run[who]?.wholeMs ?? 0)),
      );
      rows.push([title, seconds(ours), `${runs[0].ours?.summary.peakMemoryMb} MB`, ratio(ours, peer)]);
    }
    return markdownTable([`${grouped(POINTS)} points`, 'File to file', 'Peak memory', "Over Open3D's time"], rows);
  },
};
