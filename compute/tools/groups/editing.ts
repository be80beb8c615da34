import type { ToolGroup } from '../declaration.ts';

export const EDITING: ToolGroup = { title: 'Edit', tools: [] };
