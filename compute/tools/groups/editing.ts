import { align } from '../align/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { merge } from '../merge/declaration.ts';
import { nearest } from '../nearest/declaration.ts';
import { reproject } from '../reproject/declaration.ts';
import { select } from '../select/declaration.ts';
import { transform } from '../transform/declaration.ts';

export const EDITING: ToolGroup = { title: 'Edit', tools: [transform, align, reproject, select, merge, nearest] };
