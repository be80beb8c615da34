import type { ToolGroup } from '../declaration.ts';
import { voxelize } from '../voxelize/declaration.ts';

export const VOXELIZING: ToolGroup = { title: 'Voxels', tools: [voxelize] };
