import type { ToolGroup } from '../declaration.ts';

export const CARVING: ToolGroup = { title: 'Voxels', tools: [] };
