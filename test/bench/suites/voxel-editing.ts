// The voxel-editing tools on the solid dragon.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { centreOf, sizeOf } from '../../../compute/geometry/bounds.ts';
import { buildMesh } from '../../../compute/geometry/build-mesh.ts';
import type { LayerData, ParameterValues } from '../../../compute/geometry/layer.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import { add } from '../../../compute/geometry/vector.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../../compute/tools/tasks.ts';
import { DRAGON } from '../../../scripts/dragon.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { ball } from '../../support/shapes.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const GRID = 'voxel-editing.nrrd';
const POSES = 1000;

interface Case {
  title: string;
  tool: string;
  parameters: ParameterValues;
}

/** Writes the inputs. */
function prepare(folder: string, resolution: number): Promise<Case[]> {
  return withJob(async (job): Promise<Case[]> => {
    const mesh = (await readModel(job, nodeFiles, DRAGON)).data as MeshData;
    const grid = (await runTool(job, toolNamed('voxelize'), { mesh }, { resolution, solid: true })).data as VoxelData;
    await writeFile(job, grid, join(folder, GRID));
    const poses = join(folder, 'poses.csv');
    const [middle, [side]] = [centreOf(mesh.bounds), sizeOf(mesh.bounds)];
    const helix = Array.from({ length: POSES }, (_, at) =>
      add(middle, [side * (at / POSES - 0.5), 0.2 * side * Math.cos(at / 40), 0.1 * side * Math.sin(at / 40)]),
    );
    writeFileSync(poses, helix.join('\n'));
    return [
      { title: 'Surface', tool: 'surface', parameters: {} },
      { title: 'Offset by 2%', tool: 'offset', parameters: { distance: 0.02 * side } },
      { title: 'Hollow, with drains', tool: 'hollow', parameters: { wall: 0.015 * side } },
      { title: 'Wall thickness', tool: 'thickness', parameters: {} },
      { title: 'Plane cut', tool: 'cut', parameters: { normal: [1, 2, 3] } },
      {
        title: 'One brush stroke',
        tool: 'carve',
        parameters: { strokes: helix.slice(400, 440).flatMap((at) => [...at, 0.03 * side]) },
      },
      { title: `A spinning burr through ${grouped(POSES)} poses`, tool: 'sweep', parameters: { poses, spin: 'z' } },
    ];
  });
}

function timeVoxelEdit({ tool, parameters }: Case, folder: string): Promise<{ milliseconds: number; peakMb: number }> {
  return withJob(async (job) => {
    const solid = (await readModel(job, nodeFiles, join(folder, GRID))).data as VoxelData;
    const inputs: Record<string, LayerData> = { solid };
    if (tool === 'sweep') inputs.tool = await buildMesh(job, ball(8, 0.02 * solid.dims[0] * solid.voxelSize[0]));
    const { report } = await runTool(job, toolNamed(tool), inputs, parameters, undefined, {
      runTask: tasksInPlace(job, nodeFiles),
    });
    return { milliseconds: report.computeMs, peakMb: peakMemoryMb() };
  });
}

export const suite: Suite = {
  name: 'voxel-editing',
  isExtra: true,
  tasks: [timeVoxelEdit],
  async report({ isQuick, folder }) {
    const resolution = isQuick ? 128 : 512;
    const rows = (await prepare(folder, resolution)).flatMap((bench) => {
      const result = inChild(timeVoxelEdit, bench, folder);
      return result ? [[bench.title, seconds(result.milliseconds), `${grouped(result.peakMb)} MB`]] : [];
    });
    const heads = [`Solid dragon at ${resolution}`, 'Time', 'Peak memory'];
    return `On the CPU, one run each in a new process.\n\n${markdownTable(heads, rows)}`;
  },
};
