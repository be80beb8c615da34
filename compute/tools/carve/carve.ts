import { UsageError } from '../../core/errors.ts';
import { alongGrid, clearGroove, type Groove } from '../voxel-editing/grooves.ts';
import { removeVoxels } from '../voxel-editing/remove-voxels.ts';
import { removal, solidTool } from '../voxel-editing/solid-tool.ts';

export const carveSolid = solidTool('carve', async (context, grid, parameters) => {
  const numbers = parameters.strokes as number[];
  if (numbers.length % 4 !== 0 || numbers.some((value, at) => at % 4 === 3 && value < 0)) {
    throw new UsageError('strokes take four numbers for each place of the ball: x, y, z and a radius of 0 or more');
  }
  const grooves: Groove[] = [];
  let last: Groove | undefined;
  for (let at = 0; at < numbers.length; at += 4) {
    const [x, y, z, radius] = numbers.slice(at, at + 4);
    const to = alongGrid(grid, [x, y, z]);
    const ball = radius > 0 ? { from: to, to, radius } : undefined;
    if (ball && last) grooves.push({ from: last.to, to, radius: Math.min(radius, last.radius) });
    if (ball && radius !== last?.radius) grooves.push(ball);
    last = ball;
  }
  const carved = await removeVoxels(context.job, grid, 'Carving', async (edit) => {
    for (const [index, groove] of grooves.entries()) {
      clearGroove(edit, grid.voxelSize, groove);
      if (index % 16 === 15) await edit.advance(index / grooves.length);
    }
  });
  return removal(context, grid, carved, 'the ball touches no voxel');
});
