// Huge triangles beside small ones, and the memory that a grid of 2048 takes.
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { buildMesh } from '../../../compute/geometry/build-mesh.ts';
import { DRAGON } from '../../../scripts/dragon.ts';
import { generateFile } from '../../../scripts/inputs.ts';
import { rotatedBox } from '../../support/shapes.ts';
import { type Measurement, measure } from '../measure.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

export const suite: Suite = {
  name: 'voxelize',
  tasks: [],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const box = join(folder, 'box.ply');
    await generateFile(box, (job) => buildMesh(job, rotatedBox(1)));
    const rows = [false, true].map((solid) => {
      const run = (mesh: string, resolution: number): Measurement =>
        inChild(measure, 'voxelize', mesh, { resolution, solid }, resolution > 1024 ? 1 : 3) as Measurement;
      const costs = [DRAGON, box]
        .map((mesh) => run(mesh, 1024))
        .map(({ computeMs, facts }) => (1e6 * computeMs) / facts.voxels);
      const large = run(DRAGON, 2048);
      return [
        solid ? 'Solid' : 'Surface',
        ...costs.map((cost) => `${cost.toPrecision(3)} ns`),
        ratio(costs[1], costs[0]),
        `${seconds(large.computeMs)}, ${grouped(large.peakMb)} MB`,
      ];
    });
    return markdownTable(
      ['For each voxel set at 1024', 'Dragon', '12-triangle box', 'Box / dragon', 'Dragon at 2048'],
      rows,
    );
  },
};
