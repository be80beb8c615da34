// Decimate's two paths, its growth, and its time and error beside its peers.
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
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { buildKnot } from '../../../resources/samples/knot.ts';
import { DRAGON, generateFile } from '../../../scripts/inputs.ts';
import { sheet } from '../../support/shapes.ts';
import { DRAGON_CASES, decimationTable } from '../decimation.ts';
import { type Measurement, measure, TIMED_RUNS } from '../measure.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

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

/** The first is the quick one. The rest are long, and have one run on the GPU path. */
const MESHES: [string, string, (job: Job) => Promise<LayerData>][] = [
  ['The dragon', 'ply', async (job) => (await readModel(job, nodeFiles, DRAGON)).data],
  ['1 million triangles', 'ply', (job) => buildKnot(job, 2000, 250)],
  ['10 million triangles', 'ply', (job) => buildKnot(job, 6250, 800)],
  ['20 million textured triangles', 'glb', (job) => texturedTube(job, 3163)],
];

async function pathsTable(folder: string, isQuick: boolean): Promise<string> {
  let adapter: string | null | undefined;
  const rows: string[][] = [];
  for (const [index, [title, outputExtension, generate]] of MESHES.slice(0, isQuick ? 1 : undefined).entries()) {
    const mesh = `decimate.${outputExtension}`;
    await generateFile(join(folder, mesh), generate);
    const bench = {
      title,
      tool: 'decimate',
      inputs: { mesh },
      parameters: {},
      outputExtension,
      result: 'triangles',
      isLong: index > 0,
    };
    const gpu = inChild(measure, bench, 'gpu', folder);
    const cpu = bench.isLong && gpu ? undefined : inChild(measure, bench, 'cpu', folder);
    const { readMs, writeMs, result } = (cpu ?? gpu) as Measurement;
    adapter = gpu?.adapter;
    rows.push([
      title,
      ...[gpu, cpu].map((run) => (run ? seconds(run.medianMs) : '-')),
      gpu && cpu ? (cpu.medianMs / gpu.medianMs).toFixed(2) : '-',
      [gpu, cpu].map((run) => run?.peakMemoryMb ?? '-').join(', '),
      `${seconds(readMs)}, ${seconds(writeMs)}`,
      grouped(result),
    ]);
  }
  const heads = ['To 10%', 'GPU path', 'CPU path', 'CPU / GPU', 'Peak MB: GPU, CPU', 'Read, write', 'Triangles'];
  return `Adapter: ${adapter ?? 'none'}. Median of ${TIMED_RUNS} runs after a warm-up; one run where the CPU path is left out.\n\n${markdownTable(heads, rows)}`;
}

export const suite: Suite = {
  name: 'decimate',
  tasks: [decimationTable],
  async report({ isQuick, folder, meshes }) {
    const paths = await pathsTable(folder, isQuick);
    if (isQuick) return paths;
    const further = meshes.map((path) => ({ name: basename(path), path, ratio: 0.1 }));
    return `${paths}\n\nTwo-sided distances, in millionths of the diagonal.\n\n${inChild(decimationTable, [...DRAGON_CASES, ...further], folder)}`;
  },
};
