import { booleanTool } from '../boolean/declaration.ts';
import { carve } from '../carve/declaration.ts';
import { cut } from '../cut/declaration.ts';
import type { ToolGroup } from '../declaration.ts';
import { distance } from '../distance/declaration.ts';
import { hollow } from '../hollow/declaration.ts';
import { offset } from '../offset/declaration.ts';
import { surface } from '../surface/declaration.ts';
import { sweep } from '../sweep/declaration.ts';
import { thickness } from '../thickness/declaration.ts';

export const CARVING: ToolGroup = {
  title: 'Voxels',
  tools: [surface, booleanTool, carve, sweep, cut, offset, hollow, thickness, distance],
};
