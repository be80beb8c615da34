import { smoothMesh } from '../../algorithms/smooth/smooth-mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { smooth } from './declaration.ts';

export const run: ToolFunction<typeof smooth> = (context, { mesh }, parameters) =>
  smoothMesh(context, mesh, parameters);
