import { remeshMesh } from '../../algorithms/remesh/remesh-mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { remesh } from './declaration.ts';

export const run: ToolFunction<typeof remesh> = (context, { mesh }, parameters) =>
  remeshMesh(context, mesh, parameters);
