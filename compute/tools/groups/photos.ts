import { colorize } from '../colorize/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { occlusion } from '../occlusion/declaration.ts';
import { photosOfPoint } from '../photos-of-point/declaration.ts';

export const PHOTOS: ToolGroup = { title: 'Photos', tools: [occlusion, colorize, photosOfPoint] };
