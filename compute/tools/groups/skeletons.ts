import type { ToolGroup } from '../declaration.ts';

export const SKELETONS: ToolGroup = { title: 'Skeletons', tools: [] };
