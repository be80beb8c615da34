import { alongGrid, clearGroove, clearMiddleLine, type Groove } from '../../algorithms/morphology/grooves.ts';
import { type Remover, removeVoxels } from '../../algorithms/morphology/remove-voxels.ts';
import { measureRemoval } from '../../algorithms/solids/measure-removal.ts';
import { UsageError } from '../../core/errors.ts';
import { type Bounds, emptyBounds, unionOf } from '../../geometry/bounds.ts';
import { length, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import type { GridFrame } from '../../geometry/voxel-grid.ts';
import type { ParametersOf } from '../define-tool.ts';
import { removal, type SolidEdit, solidTool } from '../shared/solid-tool.ts';
import type { carve } from './declaration.ts';

/** In voxels. The count of a narrower groove's voxels says little of its volume. */
const NARROW = 4;

const carveGrid: SolidEdit<typeof carve> = async (context, grid, parameters, _, solid) => {
  const { job } = context;
  const strokes = strokesOf(parameters);
  // A ball as wide as a voxel's diagonal holds the centre of the voxel that it is in.
  const carved = await removeVoxels(job, grid, 'Carving', removerOn(grid, strokes, length(grid.voxelSize) / 2));
  const isNarrow = strokes.some(({ radius }) => 2 * radius < NARROW * Math.max(...grid.voxelSize));
  const measured = isNarrow
    ? await measureRemoval(context, solid, carved, boundsOf(strokes), (frame) => removerOn(frame, strokes, 0))
    : undefined;
  return { ...removal(context, grid, carved, 'the ball touches no voxel'), measured };
};

export const run = solidTool<typeof carve>('carve', carveGrid, (_context, _inputs, parameters) => ({
  cutter: (voxelSize) => {
    const width = strokesOf(parameters).reduce((least, { radius }) => Math.min(least, 2 * radius), Infinity);
    return width < 2 * voxelSize ? width : undefined;
  },
}));

/** In the world's coordinates. */
function strokesOf(parameters: ParametersOf<typeof carve>): Groove[] {
  const numbers = parameters.strokes;
  if (numbers.length % 4 !== 0 || numbers.some((value, at) => at % 4 === 3 && value < 0)) {
    throw new UsageError('strokes take four numbers for each place of the ball: x, y, z and a radius of 0 or more');
  }
  const grooves: Groove[] = [];
  let last: Groove | undefined;
  for (let at = 0; at < numbers.length; at += 4) {
    const [to, radius] = [vectorAt(numbers.slice(at, at + 3), 0), numbers[at + 3]];
    const ball = radius > 0 ? { from: to, to, radius } : undefined;
    if (ball && last) grooves.push({ from: last.to, to, radius: Math.min(radius, last.radius) });
    if (ball && radius !== last?.radius) grooves.push(ball);
    last = ball;
  }
  return grooves;
}

/** A stroke whose radius is under `narrow` also takes the voxels that its middle passes through. */
function removerOn(frame: GridFrame, strokes: Groove[], narrow: number): Remover {
  const grooves = strokes.map(({ from, to, radius }) => ({
    from: alongGrid(frame, from),
    to: alongGrid(frame, to),
    radius,
  }));
  return async (edit) => {
    for (const [index, groove] of grooves.entries()) {
      clearGroove(edit, frame.voxelSize, groove);
      if (groove.radius < narrow) clearMiddleLine(edit, frame.voxelSize, groove);
      if (index % 16 === 15) await edit.advance(index / grooves.length);
    }
  };
}

function boundsOf(strokes: Groove[]): Bounds {
  const round = (point: Vec3, radius: number): Bounds => ({
    min: vec3((axis) => point[axis] - radius),
    max: vec3((axis) => point[axis] + radius),
  });
  return strokes.reduce(
    (box, { from, to, radius }) => unionOf([box, round(from, radius), round(to, radius)]),
    emptyBounds(),
  );
}
