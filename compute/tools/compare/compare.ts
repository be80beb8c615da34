import { compareShapes } from '../../algorithms/deviation/compare.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { compare } from './declaration.ts';

export const run: ToolFunction<typeof compare> = (context, { measured, reference }, options) =>
  compareShapes(context, measured, reference, options);
