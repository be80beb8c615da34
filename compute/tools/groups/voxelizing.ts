import type { ToolGroup } from '../declaration.ts';
import { labels } from '../labels/declaration.ts';
import { threshold } from '../threshold/declaration.ts';
import { voxelize } from '../voxelize/declaration.ts';

export const VOXELIZING: ToolGroup = { title: 'Voxels', tools: [voxelize, labels, threshold] };
