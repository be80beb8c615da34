import { crop } from '../crop/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { filter } from '../filter/declaration.ts';
import { normals } from '../normals/declaration.ts';
import { subsample } from '../subsample/declaration.ts';

export const CLOUDS: ToolGroup = { title: 'Clouds', tools: [crop, subsample, filter, normals] };
