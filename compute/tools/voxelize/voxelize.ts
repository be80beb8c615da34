import { voxelizeCloud, voxelizeMesh } from '../../algorithms/voxelize/voxelize.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { voxelize } from './declaration.ts';

export const run: ToolFunction<typeof voxelize> = (context, { mesh: data }, parameters) =>
  data.kind === 'cloud' ? voxelizeCloud(context, data, parameters) : voxelizeMesh(context, data, parameters);
