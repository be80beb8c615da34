import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { loadMeshShape, type MeshData } from '../../../compute/geometry/mesh.ts';
import { add, vectorAt } from '../../../compute/geometry/vector.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { COARSER, PAPER_ANGLE, reducedScan, wholeGridMs } from '../paper-isoptic.ts';
import { type Contest, type Entry, isClose, ours, type Setting } from './contest.ts';

const FACES = 1280;
const CHECKED_VERTICES = 100;

/** Over some of the surface's vertices, by the CPU path in float64. */
function worstError(viewed: string, surface: string): Promise<number> {
  return withJob(async (job) => {
    const [mesh, found] = [await readModel(job, nodeFiles, viewed), await readModel(job, nodeFiles, surface)];
    const { positions, origin } = await loadMeshShape(job.store, found.data as MeshData);
    let worst = 0;
    for (let sample = 0; sample < CHECKED_VERTICES; sample++) {
      const at = add(origin, vectorAt(positions, Math.floor((sample * positions.length) / 3 / CHECKED_VERTICES)));
      const { facts } = (await runTool(job, toolNamed('solid-angle'), { mesh: mesh.data }, { at })).report;
      worst = Math.max(worst, Math.abs(Number(facts.steradians) - PAPER_ANGLE));
    }
    return worst;
  });
}

export async function isopticContest({ folder, isQuick, viewed }: Setting): Promise<Contest> {
  const [path, tenth] = ['viewed.ply', 'viewed-tenth.ply'].map((name) => join(folder, name));
  const unit = await withJob(async (job) => {
    await writeFile(job, (await reducedScan(job, viewed.path, FACES / 10)).mesh, tenth);
    const { mesh, unit } = await reducedScan(job, viewed.path, FACES);
    await writeFile(job, mesh, path);
    return unit;
  });
  const step = isQuick ? 0.4 : 0.1;
  const wordsFor = (mesh: string, size = step): string[] => [
    'isoptic',
    mesh,
    '--angle',
    String(PAPER_ANGLE),
    '--step',
    String(size * unit),
    '--no-decimate',
  ];
  const grid = (): Entry | undefined => {
    const coarse = ours(
      'The full grid',
      [...wordsFor(path, COARSER * step), '--search', 'grid'],
      join(folder, 'grid.ply'),
    )();
    return (
      coarse && {
        ...coarse,
        computeMs: wholeGridMs(coarse.computeMs, coarse.facts),
        wholeMs: undefined,
        isScaled: true,
      }
    );
  };
  return {
    title: `Isoptic surface of the ${viewed.name} at ${grouped(FACES)} faces, step ${step}`,
    words: wordsFor(path),
    tenth: wordsFor(tenth),
    extension: 'ply',
    rivals: [grid],
    async judge(entries) {
      for (const { facts, output } of entries) facts.worst = await worstError(path, output as string);
      return entries.map(({ facts }) => `within ${facts.worst.toFixed(4)} sr`);
    },
    agree: (gpu, cpu) => isClose(gpu.triangles, cpu.triangles, 0.01) && gpu.worst <= 1.01 * gpu.tolerance,
  };
}
