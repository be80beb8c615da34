import { basename, join } from 'node:path';
import { median } from '../../../compute/core/quantile.ts';
import { seededRandom } from '../../../compute/core/random.ts';
import { boundsOfPoints, diagonalOf } from '../../../compute/geometry/bounds.ts';
import type { RawMesh } from '../../../compute/geometry/build-mesh.ts';
import { movedTriples } from '../../../compute/geometry/motion/similarity.ts';
import { misfitOf, overlappingScans, randomPose } from '../../support/part-scans.ts';
import { dragon } from '../../support/real-files.ts';
import { summaryOf } from '../command.ts';
import registerScript from '../peers/open3d_register.py?raw';
import { runPythonPeer } from '../peers/python.ts';
import { meshIn, SCAN_NOISE, writePoints } from '../scanned-parts.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [TRIALS, SCAN_POINTS] = [20, 30_000];
/** As a fraction of the part's diagonal, which is about what Open3D's guide has. */
const VOXEL = 0.015;

function ourFit(words: string[]): { computeMs?: number; matrix?: number[] } {
  try {
    return summaryOf(['register', ...words, '--force']);
  } catch {
    return {};
  }
}

function registerRow(folder: string, title: string, mesh: RawMesh): string[] {
  const diagonal = diagonalOf(boundsOfPoints(mesh.points));
  const noise = SCAN_NOISE * diagonal;
  const trials = Array.from({ length: TRIALS }, (_, trial) => {
    const [moving, fixed] = overlappingScans(mesh, { count: SCAN_POINTS, noise, seed: trial + 1 });
    const start = movedTriples(randomPose(seededRandom(trial + 1), diagonal), moving);
    const paths = [start, fixed].map((scan, at) => writePoints(join(folder, `scan-${at}.ply`), scan));
    const peer = runPythonPeer('Open3D', registerScript, [...paths, VOXEL * diagonal]);
    return [ourFit([...paths, '-o', join(folder, 'fitted.ply')]), { ...peer, ...peer?.facts }].map(
      ({ computeMs, matrix }) => ({ computeMs, fits: !!matrix && misfitOf(matrix, start, moving) < noise }),
    );
  });
  const [ours, peer] = [0, 1].map((who) => {
    const times = trials.flatMap((trial) => trial[who].computeMs ?? []);
    return times.length > 0 ? { ms: median(times), fits: trials.filter((trial) => trial[who].fits).length } : undefined;
  });
  return [title, `${ours?.fits ?? 0}`, `${peer?.fits ?? '-'}`, seconds(ours?.ms ?? 0), ratio(ours?.ms, peer?.ms)];
}

export const suite: Suite = {
  name: 'register',
  isExtra: true,
  tasks: [],
  async report({ folder, meshes }) {
    const rows = [registerRow(folder, 'Dragon', await meshIn(dragon(2)))];
    for (const path of meshes) rows.push(registerRow(folder, basename(path), await meshIn(path)));
    return markdownTable(['Part', `Fits of ${TRIALS}`, "Open3D's", 'Median time', "Over Open3D's time"], rows);
  },
};
