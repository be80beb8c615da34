import { repairMesh } from '../../algorithms/repair/repair-mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { repair } from './declaration.ts';

export const run: ToolFunction<typeof repair> = (context, { mesh }, parameters) =>
  repairMesh(context, mesh, parameters);
