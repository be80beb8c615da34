// Voxelize beside OpenVDB, its memory at 2048, and huge triangles beside small ones.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { buildMesh } from '../../../compute/geometry/build-mesh.ts';
import { loadMeshShape, type MeshData } from '../../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { DRAGON, withJob, writeFile } from '../../../scripts/inputs.ts';
import { rotatedBox } from '../../support/shapes.ts';
import { type Measurement, measure, TIMED_RUNS } from '../measure.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const MESHES = { dragon: 'voxelize-dragon.ply', box: 'voxelize-box.ply' };

/** Writes the inputs, and returns OpenVDB's milliseconds on the dragon; undefined if it is not installed. */
function prepare(folder: string, resolution: number): Promise<number | undefined> {
  return withJob(async (job) => {
    const dragon = (await readModel(job, nodeFiles, DRAGON)).data as MeshData;
    await writeFile(job, dragon, join(folder, MESHES.dragon));
    await writeFile(job, await buildMesh(job, rotatedBox(1)), join(folder, MESHES.box));
    const shape = await loadMeshShape(job.store, dragon);
    const arrays = (['positions', 'indices'] as const).map((name) => {
      writeFileSync(join(folder, name), shape[name]);
      return join(folder, name);
    });
    const script = join('test', 'bench', 'peers', 'openvdb_voxelize.py');
    const { status, stdout } = spawnSync('/usr/bin/python3', [script, ...arrays, String(resolution)], {
      encoding: 'utf8',
    });
    return status === 0 ? Number(stdout) : undefined;
  });
}

function nanosecondsPerVoxel({ medianMs, result }: Measurement): number {
  return (1e6 * medianMs) / result;
}

export const suite: Suite = {
  name: 'voxelize',
  tasks: [],
  async report({ isQuick, folder }) {
    const resolution = isQuick ? 256 : 1024;
    const peerMs = await prepare(folder, resolution);
    let adapter: string | null | undefined;
    const rows: string[][] = [];
    for (const solid of [false, true]) {
      for (const backend of isQuick ? (['gpu'] as const) : (['gpu', 'cpu'] as const)) {
        const run = (mesh: keyof typeof MESHES, size: number): Measurement | undefined => {
          const bench = {
            title: mesh,
            tool: 'voxelize',
            inputs: { mesh: MESHES[mesh] },
            parameters: { resolution: size, solid },
            outputExtension: 'binvox',
            result: 'voxels',
          };
          // The largest grid is run for its memory, which one timed run shows.
          return inChild(measure, { ...bench, isLong: size > resolution }, backend, folder);
        };
        const [dragon, box, large] = [
          run('dragon', resolution),
          run('box', resolution),
          isQuick ? undefined : run('dragon', 2048),
        ];
        if (!dragon || !box) continue;
        adapter ??= dragon.adapter;
        rows.push([
          `${solid ? 'Solid' : 'Surface'}, ${backend.toUpperCase()} path`,
          seconds(dragon.medianMs),
          peerMs ? (peerMs / dragon.medianMs).toFixed(1) : '-',
          [dragon, box].map((some) => nanosecondsPerVoxel(some).toPrecision(3)).join(', '),
          (nanosecondsPerVoxel(box) / nanosecondsPerVoxel(dragon)).toFixed(2),
          large
            ? `${seconds(large.medianMs)}, ${grouped(large.peakMemoryMb)} MB, ${grouped(large.result)} voxels`
            : '-',
        ]);
      }
    }
    const heads = [
      'Voxelize',
      `Dragon at ${resolution}`,
      'OpenVDB / this',
      'ns per voxel set: dragon, 12-triangle box',
      'Box / dragon',
      'Dragon at 2048, with peak memory',
    ];
    const peer = peerMs
      ? `OpenVDB's level set, which serves as both surface and solid, takes ${seconds(peerMs)}`
      : 'OpenVDB is not installed, and is skipped';
    return `Adapter: ${adapter ?? 'none'}. Median of ${TIMED_RUNS} runs after a warm-up. ${peer}.\n\n${markdownTable(heads, rows)}`;
  },
};
