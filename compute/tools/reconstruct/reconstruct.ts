import { reconstruct as reconstructCloud } from '../../algorithms/reconstruction/reconstruct.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { reconstruct } from './declaration.ts';

export const run: ToolFunction<typeof reconstruct> = (context, { cloud }, parameters) =>
  reconstructCloud(context, cloud, parameters);
