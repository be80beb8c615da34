import { decimateMesh } from '../../algorithms/decimate/decimate.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { decimate } from './declaration.ts';

export const run: ToolFunction<typeof decimate> = (context, { mesh }, parameters) =>
  decimateMesh(context, mesh, parameters);
