import { findIsoptics } from '../../algorithms/isoptic/isoptic.ts';
import type { ToolFunction } from '../define-tool.ts';
import { anglesOf } from '../shared/picture.ts';
import type { isoptic } from './declaration.ts';

export const run: ToolFunction<typeof isoptic> = async (context, { mesh }, parameters) =>
  findIsoptics(context, mesh, anglesOf(parameters), parameters);
