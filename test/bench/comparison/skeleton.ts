import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { counted, grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { unpackMask } from '../../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { generateFile, withJob } from '../../../scripts/inputs.ts';
import { colon, gridOf } from '../../support/axis-solids.ts';
import { summaryOf } from '../command.ts';
import { runPythonPeer } from '../peers/python.ts';
import skimageSource from '../peers/skimage_thinning.py?raw';
import { type Contest, isClose, ours, type Setting } from './contest.ts';

async function contestOn(name: string, path: string): Promise<Contest> {
  const bytes = `${path}.raw`;
  const { dims, voxelCount } = await withJob(async (job) => {
    const grid = (await readModel(job, nodeFiles, path)).data as VoxelData;
    writeFileSync(bytes, await unpackMask(job.store, grid));
    return grid;
  });
  return {
    title: `Skeleton of ${name}, ${grouped(voxelCount)} voxels`,
    words: ['skeleton', path],
    extension: 'obj',
    rivals: [() => runPythonPeer('scikit-image', skimageSource, [bytes, `${path}.npy`, ...dims])],
    judge: async (entries) =>
      entries.map(
        ({ facts, isPeer }) => `${counted(facts.ends, 'end')}, ${isPeer ? 'no radii' : counted(facts.loops, 'loop')}`,
      ),
    agree: (gpu, cpu) => gpu.loops === cpu.loops && isClose(gpu.length, cpu.length, 0.05),
  };
}

export async function* skeletonContests({ folder, isQuick, scan }: Setting, mesh: string): AsyncGenerator<Contest> {
  const [tube, tenth, solid] = ['tube', 'tube-tenth', 'solid'].map((name) => join(folder, `${name}.nrrd`));
  const size = isQuick ? 0.6 : 1;
  await generateFile(tube, async ({ store }) => (await gridOf(store, colon(size))).grid);
  await generateFile(tenth, async ({ store }) => (await gridOf(store, colon(size / Math.cbrt(10)))).grid);
  const contest = await contestOn('a tube', tube);
  const direct = ours(
    'The direct sum',
    [...contest.words, '--field', 'direct', '--no-visibility'],
    join(folder, 'direct.obj'),
  );
  yield { ...contest, tenth: ['skeleton', tenth], rivals: [direct, ...contest.rivals] };
  summaryOf(['voxelize', mesh, '-o', solid, '--solid', '--resolution', isQuick ? '96' : '256']);
  yield await contestOn(`the ${scan.name}`, solid);
}
