import { clean } from '../clean/declaration.ts';
import { compare } from '../compare/declaration.ts';
import { decimate } from '../decimate/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { health } from '../health/declaration.ts';
import { sample } from '../sample/declaration.ts';

export const MESHES: ToolGroup = { title: 'Meshes', tools: [decimate, compare, clean, health, sample] };
