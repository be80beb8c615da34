import { MEGABYTE } from '../core/scalars.ts';
import { sizeOf } from '../geometry/bounds.ts';
import { kindOf } from '../geometry/kinds.ts';
import { boundsOf, type LayerData, type ParameterValues } from '../geometry/layer.ts';
import type { ToolDeclaration } from './declaration.ts';

// Fitted to the peaks that the command line reports on the dragon and on generated towns.
const WORKER_BYTES = 150 * MEGABYTE;

/** Roughly the most that a run will take. Meshes are held whole; clouds and grids are split to fit the budget. */
export function estimateMemory(
  tool: ToolDeclaration,
  inputs: LayerData[],
  parameters: ParameterValues,
  budgetBytes: number,
): number {
  let [whole, divisible] = [0, cellsToMake(inputs[0], parameters)];
  for (const data of inputs) {
    const memory = kindOf(data).memory?.(data, tool.bytesPerTriangle);
    whole += memory?.whole ?? 0;
    divisible += memory?.divisible ?? 0;
  }
  return WORKER_BYTES + whole + Math.min(divisible, budgetBytes);
}

function cellsToMake(data: LayerData, { resolution, voxelSize }: ParameterValues): number {
  const bounds = data.kind !== 'voxels' && boundsOf(data);
  if (!bounds) return 0;
  const size = sizeOf(bounds);
  const side = typeof resolution === 'number' ? Math.max(...size) / resolution : Number([voxelSize].flat()[0]);
  return side > 0 ? size.reduce((cells, extent) => cells * Math.ceil(extent / side), 1) : 0;
}
