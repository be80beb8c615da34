import { refinementFor, removeGrooves } from '../../algorithms/solids/remove-grooves.ts';
import { removal, solidTool } from '../shared/solid-tool.ts';
import { strokesOf } from '../shared/strokes.ts';
import type { carve } from './declaration.ts';

export const run = solidTool<typeof carve>(
  'carve',
  async (context, grid, { strokes }, _, solid) => {
    const { data, measured } = await removeGrooves(context, solid, strokesOf(strokes));
    return { ...removal(context, grid, data, 'the ball touches no voxel'), measured };
  },
  (_context, _inputs, { strokes }) => refinementFor(strokesOf(strokes)),
);
