import type { ToolGroup } from '../declaration.ts';

export const CLOUDS: ToolGroup = { title: 'Clouds', tools: [] };
