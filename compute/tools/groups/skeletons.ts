import { centreLine } from '../centre-line/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { skeleton } from '../skeleton/declaration.ts';

export const SKELETONS: ToolGroup = { title: 'Skeletons', tools: [skeleton, centreLine] };
