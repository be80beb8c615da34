import { bakeMaps } from '../../algorithms/bake/bake.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { bake } from './declaration.ts';

export const run: ToolFunction<typeof bake> = (context, { low, high }, { textureSize }) =>
  bakeMaps(context, low, high, textureSize);
