import type { ToolGroup } from '../declaration.ts';

export const VIEWS: ToolGroup = { title: 'Views', tools: [] };
