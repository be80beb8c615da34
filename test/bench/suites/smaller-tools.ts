// Each smaller tool beside its fastest peer. Normals and Health have tables of their own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readModel } from '../../../compute/formats/read-model.ts';
import { unpackMask } from '../../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { DRAGON } from '../../../scripts/dragon.ts';
import { generateFile, withJob } from '../../../scripts/inputs.ts';
import { summaryOf } from '../command.ts';
import { type Entry, ours, quickest, type Rival } from '../comparison/contest.ts';
import { runPythonPeer } from '../peers/python.ts';
import script from '../peers/smaller_tools.py?raw';
import flyingEdges from '../peers/vtk_flying_edges.py?raw';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const SPACING = 0.3;

export const suite: Suite = {
  name: 'smaller-tools',
  tasks: [],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const names = ['town.ply', 'thinned.ply', 'dragon.ply', 'solid.mha', 'solid.raw', 'out.ply', 'out.nrrd'];
    const [town, thinned, mesh, solid, mask, result, field] = names.map((name) => join(folder, `smaller-${name}`));
    await generateFile(town, (job) => buildTown(job, { points: 3_000_000, lots: 8 }));
    summaryOf(['convert', DRAGON, '-o', mesh]);
    summaryOf(['voxelize', mesh, '-o', solid, '--solid', '--resolution', '512']);
    const dims = await withJob(async (job) => {
      const grid = (await readModel(job, nodeFiles, solid)).data as VoxelData;
      writeFileSync(mask, await unpackMask(job.store, grid));
      return grid.dims;
    });
    const peer =
      (who: string, ...args: (string | number)[]): Rival =>
      () =>
        runPythonPeer(who, script, args);
    const cases: [string, Rival, Rival][] = [
      [
        'Subsample 3 million points',
        ours('', ['subsample', town, '--spacing', `${SPACING}`], thinned),
        peer('Open3D, a mean for each voxel', 'subsample', town, SPACING),
      ],
      [
        'Compare them with the result',
        ours('', ['compare', town, thinned], result),
        peer('Open3D', 'compare', town, thinned),
      ],
      ['Clean the dragon', ours('', ['clean', mesh], result), peer('Open3D', 'clean', mesh)],
      [
        'Surface of its solid at 512, not smoothed',
        ours('', ['surface', solid, '--smoothing', '0'], result),
        () => runPythonPeer('VTK', flyingEdges, [solid, 0.5, 1]),
      ],
      ['Distance field of that solid', ours('', ['distance', solid], field), peer('SciPy', 'distance', mask, ...dims)],
    ];
    const rows = cases.map(([title, ...programs]) => {
      const [own, other] = programs.map((run) => quickest(run)) as [Entry, Entry | undefined];
      return [
        title,
        seconds(own.computeMs),
        `${own.peakMb} MB`,
        other?.who ?? '-',
        ratio(own.computeMs, other?.computeMs),
      ];
    });
    return markdownTable(['Work', 'Compute', 'Peak memory', 'Peer', "Over the peer's time"], rows);
  },
};
