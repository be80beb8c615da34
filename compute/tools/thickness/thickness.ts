import { measureThickness } from '../../algorithms/walls/measure-thickness.ts';
import { solidTool } from '../shared/solid-tool.ts';
import type { thickness } from './declaration.ts';

export const run = solidTool<typeof thickness>(
  'thickness',
  ({ job }, _grid, { thinnerThan }, _inputs, solid) => measureThickness(job, solid, thinnerThan),
  // A mesh's walls are measured on the mesh, so finer voxels would only cost.
  () => ({ mostVoxels: 0 }),
);
