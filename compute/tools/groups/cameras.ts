import type { ToolGroup } from '../declaration.ts';

export const CAMERAS: ToolGroup = { title: 'Photos', tools: [] };
