import type { ToolGroup } from '../declaration.ts';
import { occlusion } from '../occlusion/declaration.ts';

export const PHOTOS: ToolGroup = { title: 'Photos', tools: [occlusion] };
