// Decimate beside its peers, for time and for distance from the original.
import { join } from 'node:path';
import type { Job } from '../../compute/core/job.ts';
import { grouped } from '../../compute/core/wording.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { diagonalOf } from '../../compute/geometry/bounds.ts';
import { compactMesh, loadMeshShape, type MeshData, storeMesh } from '../../compute/geometry/mesh.ts';
import { gatherWords } from '../../compute/geometry/records.ts';
import { firstAtSamePosition } from '../../compute/geometry/weld.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { openBackend } from '../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { DRAGON, withJob, writeFile } from '../../scripts/inputs.ts';
import { type Decimator, PEERS } from './peers/decimators.ts';
import { markdownTable, seconds } from './table.ts';

export interface DecimationCase {
  name: string;
  path: string;
  ratio: number;
}

export const DRAGON_CASES: DecimationCase[] = [0.1, 0.01].map((ratio) => ({ name: 'dragon', path: DRAGON, ratio }));

interface Score {
  who: string;
  triangles: number;
  milliseconds: number;
  /** In millionths of the diagonal. */
  mean: number;
  largest: number;
}

/** It takes the mesh as the file has it, attributes and all. */
function meshwright(gpu: Gpu | undefined, mesh: MeshData): Decimator {
  return async ({ job, triangles }) => {
    const run = (): ReturnType<typeof runTool> => runTool(job, toolNamed('decimate'), { mesh }, { triangles }, gpu);
    if (gpu) await run();
    const { data, report } = await run();
    return { data: data as MeshData, milliseconds: report.computeMs };
  };
}

/** Peers get positions and triangles alone, with seams joined. */
async function bareMesh(job: Job, data: MeshData): Promise<MeshData> {
  if (data.attributes.length === 0) return data;
  const shape = await loadMeshShape(job.store, data);
  const first = firstAtSamePosition(shape.positions);
  return storeMesh(job.store, compactMesh({ ...shape, indices: gatherWords(first, shape.indices) }));
}

async function scoresOf(
  job: Job,
  gpu: Gpu | undefined,
  { path: source, ratio }: DecimationCase,
  folder: string,
): Promise<Score[]> {
  const asRead = (await readModel(job, nodeFiles, source)).data as MeshData;
  const mesh = await bareMesh(job, asRead);
  const task = {
    job,
    mesh,
    folder,
    path: join(folder, 'input.ply'),
    triangles: Math.round(ratio * mesh.triangleCount),
  };
  await writeFile(job, mesh, task.path);
  const decimators = {
    ...(gpu && { 'Meshwright, GPU path': meshwright(gpu, asRead) }),
    'Meshwright, CPU path': meshwright(undefined, asRead),
    ...PEERS,
  };
  const scores: Score[] = [];
  for (const [who, decimate] of Object.entries(decimators)) {
    const result = await decimate(task);
    if (!result) continue;
    const { facts } = (
      await runTool(job, toolNamed('compare'), { measured: result.data, reference: mesh }, { samples: 100_000 }, gpu)
    ).report;
    const [mean, largest] = [facts.mean, facts.hausdorff].map(
      (distance) => (1e6 * Number(distance)) / diagonalOf(mesh.bounds),
    );
    scores.push({ who, triangles: result.data.triangleCount, milliseconds: result.milliseconds, mean, largest });
  }
  return scores;
}

export function decimationTable(cases: DecimationCase[], folder: string): Promise<string> {
  return withJob(async (job) => {
    const gpu = await openBackend('auto');
    const rows: string[][] = [];
    for (const task of cases) {
      const scores = await scoresOf(job, gpu, task, folder);
      const best = (key: 'mean' | 'largest'): number =>
        Math.min(...scores.filter(({ who }) => who in PEERS).map((score) => score[key]));
      const distance = (score: Score, key: 'mean' | 'largest'): string =>
        `${grouped(Math.round(score[key]))} (${(score[key] / best(key)).toFixed(2)})`;
      for (const [index, score] of scores.entries()) {
        const title = index === 0 ? `${task.name} to ${100 * task.ratio}%` : '';
        rows.push([
          title,
          score.who,
          grouped(score.triangles),
          seconds(score.milliseconds),
          distance(score, 'mean'),
          distance(score, 'largest'),
        ]);
      }
    }
    gpu?.close();
    return markdownTable(
      ['Case', 'Program', 'Triangles', 'Time', 'Mean (to best peer)', 'Largest (to best peer)'],
      rows,
    );
  });
}
