import { extractSkeleton } from '../../algorithms/skeleton/skeleton.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { skeleton } from './declaration.ts';

export const run: ToolFunction<typeof skeleton> = (context, { model }, parameters) =>
  extractSkeleton(context, model, parameters);
