import { compareToMesh } from '../../algorithms/deviation/compare.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { compare } from './declaration.ts';

export const run: ToolFunction<typeof compare> = (context, { measured, reference }, { samples }) =>
  compareToMesh(context, measured, reference, samples);
