import { distanceField } from '../../algorithms/morphology/distance-field.ts';
import { solidTool } from '../shared/solid-tool.ts';
import type { distance } from './declaration.ts';

export const run = solidTool<typeof distance>('distance', ({ job }, grid, { margin, full }) =>
  distanceField(job, grid, margin, full),
);
