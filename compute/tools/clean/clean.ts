import { cleanMesh } from '../../algorithms/repair/clean.ts';
import { UsageError } from '../../core/errors.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { clean } from './declaration.ts';

export const run: ToolFunction<typeof clean> = async (context, { mesh }, parameters) => {
  if (parameters.weld === 'exact' && parameters.tolerance !== undefined)
    throw new UsageError('a tolerance does not apply when only equal positions are welded');
  return cleanMesh(context, mesh, parameters);
};
