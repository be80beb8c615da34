import { basename, join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { boundsOfPoints, diagonalOf } from '../../../compute/geometry/bounds.ts';
import { buildMesh, type RawMesh } from '../../../compute/geometry/build-mesh.ts';
import { generateFile } from '../../../scripts/inputs.ts';
import { pebble, scanOf } from '../../support/part-scans.ts';
import { torus } from '../../support/shapes.ts';
import { summaryOf } from '../command.ts';
import poissonScript from '../peers/open3d_poisson.py?raw';
import { runPythonPeer } from '../peers/python.ts';
import { meshIn, SCAN_NOISE, writePoints } from '../scanned-parts.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

async function reconstructRow(folder: string, title: string, mesh: RawMesh, count: number): Promise<string[]> {
  const [truth, scan, ours, theirs] = ['truth', 'scan', 'ours', 'theirs'].map((name) => join(folder, `${name}.ply`));
  const noise = SCAN_NOISE * diagonalOf(boundsOfPoints(mesh.points));
  await generateFile(truth, (job) => buildMesh(job, mesh));
  writePoints(scan, scanOf(mesh, { count, noise }));
  const { computeMs } = summaryOf(['reconstruct', scan, '-o', ours, '--force']);
  const peer = runPythonPeer('Open3D', poissonScript, [scan, theirs]);
  const genusOf = (path: string): string => `${summaryOf(['health', path]).genus ?? 'unsound'}`;
  const errorOf = (path: string): string =>
    (summaryOf(['compare', path, truth, '--samples', '20000', '--backend', 'cpu']).mean / noise).toFixed(2);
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
  name: 'reconstruct',
  isExtra: true,
  tasks: [],
  async report({ folder, meshes }) {
    const rows = [
      await reconstructRow(folder, 'Torus', torus(240, 120), 20_000),
      await reconstructRow(folder, 'Pebble', pebble(1, 80), 200_000),
    ];
    for (const path of meshes) rows.push(await reconstructRow(folder, basename(path), await meshIn(path), 50_000));
    const heads = ['Part', 'Genus: true / ours / Open3D', 'Mean error over noise: ours / Open3D', 'Time'];
    return markdownTable([...heads, "Over Open3D's time", 'Over its Poisson step alone'], rows);
  },
};
