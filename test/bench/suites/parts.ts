// Register and Reconstruct beside Open3D, on noisy scans of known surfaces.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { median } from '../../../compute/core/quantile.ts';
import { seededRandom } from '../../../compute/core/random.ts';
import { getBlob } from '../../../compute/core/store.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { boundsOfPoints, diagonalOf } from '../../../compute/geometry/bounds.ts';
import { buildMesh, type RawMesh } from '../../../compute/geometry/build-mesh.ts';
import { loadCoordinates, type MeshData } from '../../../compute/geometry/mesh.ts';
import { movedTriples } from '../../../compute/geometry/motion/similarity.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { generateFile, withJob } from '../../../scripts/inputs.ts';
import { misfitOf, overlappingScans, pebble, randomPose, scanOf } from '../../support/part-scans.ts';
import { dragon } from '../../support/real-files.ts';
import { torus } from '../../support/shapes.ts';
import { summaryOf } from '../command.ts';
import poissonScript from '../peers/open3d_poisson.py?raw';
import registerScript from '../peers/open3d_register.py?raw';
import { runPythonPeer } from '../peers/python.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [TRIALS, SCAN_POINTS] = [20, 100_000];
/** As fractions of the part's diagonal. Open3D's guide has voxels of about this size. */
const [NOISE, VOXEL] = [0.001, 0.015];

function writePoints(path: string, points: Float64Array): string {
  const properties = [...'xyz'].map((axis) => `property double ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length / 3}\n${properties}end_header\n`;
  writeFileSync(path, Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]));
  return path;
}

function meshIn(path: string): Promise<RawMesh> {
  return withJob(async (job) => {
    const mesh = (await readModel(job, nodeFiles, path)).data as MeshData;
    return {
      points: await loadCoordinates(job.store, mesh),
      indices: await getBlob(job.store, mesh.indices, Uint32Array),
    };
  });
}

function ourFit(words: string[]): { computeMs?: number; matrix?: number[] } {
  try {
    return summaryOf(['register', ...words, '--force']);
  } catch {
    return {};
  }
}

function registerRow(folder: string, title: string, mesh: RawMesh): string[] {
  const diagonal = diagonalOf(boundsOfPoints(mesh.points));
  const noise = NOISE * diagonal;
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

async function reconstructRow(folder: string, title: string, mesh: RawMesh, count: number): Promise<string[]> {
  const [truth, scan, ours, theirs] = ['truth', 'scan', 'ours', 'theirs'].map((name) => join(folder, `${name}.ply`));
  const noise = NOISE * diagonalOf(boundsOfPoints(mesh.points));
  await generateFile(truth, (job) => buildMesh(job, mesh));
  writePoints(scan, scanOf(mesh, { count, noise }));
  const { computeMs } = summaryOf(['reconstruct', scan, '-o', ours, '--force']);
  const peer = runPythonPeer('Open3D', poissonScript, [scan, theirs]);
  const genusOf = (path: string): string => `${summaryOf(['health', path]).genus ?? 'unsound'}`;
  const errorOf = (path: string): string => (summaryOf(['compare', path, truth]).mean / noise).toFixed(2);
  return [
    `${title}, ${grouped(count)} points`,
    [truth, ours, ...(peer ? [theirs] : [])].map(genusOf).join(' / '),
    [ours, ...(peer ? [theirs] : [])].map(errorOf).join(' / '),
    seconds(computeMs),
    ratio(computeMs, peer?.computeMs),
    ratio(computeMs, peer?.facts.solveMs as number | undefined),
  ];
}

export const suite: Suite = {
  name: 'parts',
  isExtra: true,
  tasks: [],
  async report({ folder, meshes }) {
    const own: [string, RawMesh][] = [];
    for (const path of meshes) own.push([basename(path), await meshIn(path)]);
    const registered = [['Dragon', await meshIn(dragon(2))] as const, ...own].map(([title, mesh]) =>
      registerRow(folder, title, mesh),
    );
    const reconstructed: string[][] = [];
    for (const [title, mesh, count] of [
      ['Torus', torus(240, 120), 20_000] as const,
      ['Pebble', pebble(1, 120), 500_000] as const,
      ...own.map(([title, mesh]) => [title, mesh, SCAN_POINTS] as const),
    ])
      reconstructed.push(await reconstructRow(folder, title, mesh, count));
    return [
      markdownTable(['Register', `Fits of ${TRIALS}`, "Open3D's", 'Median time', "Over Open3D's time"], registered),
      markdownTable(
        [
          'Reconstruct',
          'Genus: true / ours / Open3D',
          'Mean error over noise: ours / Open3D',
          'Time',
          "Over Open3D's time",
          'Over its Poisson step alone',
        ],
        reconstructed,
      ),
    ].join('\n\n');
  },
};
