// Decimate's growth to ten million triangles, and more cases beside its peers.
import { basename, join } from 'node:path';
import { encode } from 'fast-png';
import type { Job } from '../../../compute/core/job.ts';
import { bytesOf } from '../../../compute/core/scalars.ts';
import { putBlob } from '../../../compute/core/store.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { UV } from '../../../compute/geometry/attribute.ts';
import { buildMesh } from '../../../compute/geometry/build-mesh.ts';
import type { LayerData } from '../../../compute/geometry/layer.ts';
import { compactMesh, loadMeshShape, type MeshData, storeMesh } from '../../../compute/geometry/mesh.ts';
import { gatherWords } from '../../../compute/geometry/reorder.ts';
import { firstAtSamePosition } from '../../../compute/geometry/weld.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { buildKnot } from '../../../resources/samples/knot.ts';
import { DRAGON } from '../../../scripts/dragon.ts';
import { generateFile } from '../../../scripts/inputs.ts';
import { hasRealFiles, realFile } from '../../support/real-files.ts';
import { sheet } from '../../support/shapes.ts';
import { hold, type Result } from '../comparison/contest.ts';
import { decimateContest } from '../comparison/decimate.ts';
import { timesTable } from '../comparison/tables.ts';
import { type Measurement, measure } from '../measure.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

/** A bumpy tube with a seam down its side. */
async function texturedTube(job: Job, cuts: number): Promise<LayerData> {
  const raw = sheet(cuts, (u, v) => {
    const angle = 2 * Math.PI * (u % 1);
    const radius = 1 + 0.05 * Math.sin(9 * angle) * Math.sin(40 * v);
    return [radius * Math.cos(angle), radius * Math.sin(angle), 6 * v];
  });
  const uvs = new Float32Array(2 * (cuts + 1) ** 2).map(
    (_, at) => (at % 2 ? Math.floor((at >> 1) / (cuts + 1)) : (at >> 1) % (cuts + 1)) / cuts,
  );
  const image = await putBlob(
    job.store,
    encode({ width: 2, height: 2, channels: 1, data: Uint8Array.of(0, 255, 255, 0) }),
  );
  const mesh = await buildMesh(job, {
    ...raw,
    columns: [{ name: UV, type: 'float32', components: 2, bytes: bytesOf(uvs) }],
  });
  return {
    ...mesh,
    materials: [
      {
        name: 'checks',
        color: [1, 1, 1, 1],
        textures: { color: { name: 'checks.png', mediaType: 'image/png', image } },
      },
    ],
  };
}

type Size = [title: string, extension: string, runs: number, generate: (job: Job) => Promise<LayerData>];

const SIZES: Size[] = [
  ['1 million triangles', 'ply', 2, (job) => buildKnot(job, 2000, 250)],
  ['10 million triangles', 'ply', 1, (job) => buildKnot(job, 6250, 800)],
];
const HUGE: Size = ['20 million textured triangles', 'glb', 1, (job) => texturedTube(job, 3163)];

async function growthTable(folder: string, sizes: Size[]): Promise<string> {
  const rows: string[][] = [];
  let smaller: number | undefined;
  for (const [title, extension, runs, generate] of sizes) {
    const path = join(folder, `decimate.${extension}`);
    await generateFile(path, generate);
    const { computeMs, peakMb } = inChild(measure, 'decimate', path, {}, runs) as Measurement;
    rows.push([title, seconds(computeMs), grouped(peakMb), ratio(computeMs, smaller)]);
    smaller = computeMs;
  }
  return markdownTable(['To 10%', 'Compute', 'Peak MB', 'This / smaller'], rows);
}

/** Peers get positions and triangles alone, with seams joined. */
async function bareMesh(job: Job, path: string): Promise<MeshData> {
  const data = (await readModel(job, nodeFiles, path)).data as MeshData;
  if (data.attributes.length === 0) return data;
  const shape = await loadMeshShape(job.store, data);
  const first = firstAtSamePosition(shape.positions);
  return storeMesh(job.store, compactMesh({ ...shape, indices: gatherWords(first, shape.indices) }));
}

async function peersTable(folder: string, meshes: string[]): Promise<string> {
  const small = hasRealFiles ? ['bunny.ply', 'fandisk.obj'].map((name) => realFile(`meshes/${name}`)) : [];
  const results: Result[] = [];
  for (const [index, path] of [DRAGON, ...small, ...meshes].entries()) {
    const bare = join(folder, 'bare.ply');
    await generateFile(bare, (job) => bareMesh(job, path));
    const scan = index === 0 ? { name: 'dragon', path: bare } : { name: basename(path).split('.')[0], path };
    const contest = decimateContest(folder, scan, index === 0 ? 0.01 : 0.1, bare);
    // These are about error, for which one run will do, and the plain method adds nothing.
    results.push(await hold({ ...contest, rivals: contest.rivals.slice(1) }, { folder, isQuick: true }));
  }
  return timesTable(results);
}

export const suite: Suite = {
  name: 'decimate',
  tasks: [],
  async report({ isQuick, isHuge, folder, meshes }) {
    if (isQuick) return '';
    if (isHuge) return growthTable(folder, [HUGE]);
    return `${await growthTable(folder, SIZES)}\n\n${await peersTable(folder, meshes)}`;
  },
};
