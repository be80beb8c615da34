// The field against the direct sum on a colon-sized tube, a grid of 256, and scikit-image's thinning.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../../compute/core/job.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { type CurveData, loadCurves } from '../../../compute/geometry/curves.ts';
import type { LayerData, ParameterValues } from '../../../compute/geometry/layer.ts';
import { unpackMask } from '../../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool, type ToolResult } from '../../../compute/tools/run-tool.ts';
import { DRAGON, withJob } from '../../../scripts/inputs.ts';
import { colon, ellipsoid, figure, gridOf, skeletonGap } from '../../support/axis-solids.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

type Backend = 'gpu' | 'cpu';

const times = (ratio: number): string => `${ratio.toFixed(1)} x`;
const sizeOf = ({ facts }: ToolResult['report']): string =>
  `${grouped(facts.boundaryVoxels as number)} + ${grouped(facts.interiorVoxels as number)}`;

/** A table row for each of the octree's `visibilities`, the first of which is the direct sum's too. */
function skeletonAgainstDirectSum(size: number, backend: Backend, visibilities: boolean[]): Promise<string[][]> {
  return withJob(async (job) => {
    const gpu = await openBackend(backend);
    const { grid } = await gridOf(job.store, colon(size));
    const run = (parameters: ParameterValues): Promise<ToolResult> =>
      runTool(job, toolNamed('skeleton'), { model: grid }, parameters, gpu);
    const rows: string[][] = [];
    const direct = await run({ visibility: visibilities[0], field: 'direct' });
    for (const visibility of visibilities) {
      const runs = [await run({ visibility }), await run({ visibility }), await run({ visibility })];
      const { data, report } = runs.sort((a, b) => a.report.computeMs - b.report.computeMs)[1];
      const [fast, exact] = await Promise.all(
        [data, direct.data].map((one) => loadCurves(job.store, one as CurveData)),
      );
      const directMs = direct.report.stagesMs.field;
      rows.push([
        report.adapter ?? 'CPU',
        sizeOf(report),
        [visibilities[0], visibility].map((isOn) => (isOn ? 'on' : 'off')).join(' / '),
        seconds(directMs),
        `${seconds(report.stagesMs.field)} (${times(directMs / report.stagesMs.field)})`,
        `${seconds(report.computeMs)} (${times(directMs / report.computeMs)})`,
        skeletonGap(fast, exact).toFixed(2),
      ]);
    }
    gpu?.close();
    return rows;
  });
}

async function solidNamed(job: Job, name: string, resolution: number): Promise<LayerData> {
  if (name === 'noisy figure')
    return (await gridOf(job.store, figure(ellipsoid([26, 12, 10])), { seed: 1, noise: 0.5 })).grid;
  const { data: mesh } = await readModel(job, nodeFiles, DRAGON);
  return (await runTool(job, toolNamed('voxelize'), { mesh }, { resolution, solid: true })).data;
}

function thinningBySkimage(path: string, { dims }: VoxelData): string[] {
  const script = join('test', 'bench', 'peers', 'skimage_thinning.py');
  for (const python of ['/usr/bin/python3', 'python3']) {
    const { status, stdout } = spawnSync(python, [script, path, ...dims.map(String)], { encoding: 'utf8' });
    if (status !== 0) continue;
    const [milliseconds, ends] = stdout.trim().split(/\s+/).slice(-2).map(Number);
    return [seconds(milliseconds), String(ends)];
  }
  return ['scikit-image is not installed', ''];
}

function skeletonAgainstThinning(
  name: string,
  resolution: number,
  backend: Backend,
  folder: string,
): Promise<string[]> {
  return withJob(async (job) => {
    const gpu = await openBackend(backend);
    const grid = (await solidNamed(job, name, resolution)) as VoxelData;
    const { data, report } = await runTool(job, toolNamed('skeleton'), { model: grid }, {}, gpu);
    gpu?.close();
    const { loops, ends } = (data as CurveData).measures;
    const ours = [seconds(report.computeMs), `${Math.round(peakMemoryMb())} MB`, String(loops), String(ends)];
    const path = join(folder, 'solid.raw');
    writeFileSync(path, await unpackMask(job.store, grid));
    const title = resolution ? `${name} at ${resolution}` : name;
    return [title, report.adapter ?? 'CPU', sizeOf(report), ...ours, ...thinningBySkimage(path, grid)];
  });
}

export const suite: Suite = {
  name: 'skeleton',
  tasks: [skeletonAgainstDirectSum, skeletonAgainstThinning],
  async report({ isQuick, folder }) {
    const size = isQuick ? 0.5 : 1;
    const sums = [
      ...(inChild(skeletonAgainstDirectSum, size, 'gpu', [false, true]) ?? []),
      // A line of sight for each pair would take minutes at full size.
      ...(isQuick ? [] : (inChild(skeletonAgainstDirectSum, 0.5, 'gpu', [true]) ?? [])),
      ...(inChild(skeletonAgainstDirectSum, size, 'cpu', [false]) ?? []),
    ];
    const thinnings = Object.entries({ 'noisy figure': 0, dragon: isQuick ? 128 : 256 }).map(
      ([name, resolution]) =>
        inChild(skeletonAgainstThinning, name, resolution, 'gpu', folder) ??
        (inChild(skeletonAgainstThinning, name, resolution, 'cpu', folder) as string[]),
    );
    const voxels = 'Boundary + interior voxels';
    return [
      'A winding tube. Each ratio is to the direct sum of the field alone; the octree has the middle of three runs.',
      markdownTable(
        [
          'Adapter',
          voxels,
          'Visibility: direct / octree',
          'Direct sum',
          'Octree field',
          'Whole skeleton',
          'Skeletons apart, in voxels',
        ],
        sums,
      ),
      'The same voxels thinned by scikit-image, which gives chains of voxels with no field, radii or ranking.',
      markdownTable(
        ['Solid', 'Adapter', voxels, 'Skeleton', 'Peak memory', 'Loops', 'Ends', 'scikit-image', 'Its ends'],
        thinnings,
      ),
    ].join('\n\n');
  },
};
