import { type Bounds, emptyBounds, unionOf } from '../../geometry/bounds.ts';
import { length, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { GridFrame, VoxelData } from '../../geometry/voxel-grid.ts';
import type { ComputeContext } from '../context.ts';
import { alongGrid, clearGroove, clearMiddleLine, type Groove } from '../morphology/grooves.ts';
import { type Remover, removeVoxels } from '../morphology/remove-voxels.ts';
import { measureRemoval } from './measure-removal.ts';
import type { Refinement } from './mesh-solid.ts';
import type { VoxelSolid } from './solid-of.ts';

/** In voxels. The count of a narrower groove's voxels says little of its volume. */
const NARROW = 4;

/** Takes grooves, in the world's coordinates, out of a solid. `measured` is the true volume of narrow ones. */
export async function removeGrooves(
  context: ComputeContext,
  solid: VoxelSolid,
  grooves: Groove[],
): Promise<{ data: VoxelData; measured?: number }> {
  const { grid } = solid;
  // A ball as wide as a voxel's diagonal holds the centre of the voxel that it is in.
  const data = await removeVoxels(context.job, grid, 'Carving', removerOn(grid, grooves, length(grid.voxelSize) / 2));
  if (!grooves.some(({ radius }) => 2 * radius < NARROW * Math.max(...grid.voxelSize))) return { data };
  return {
    data,
    measured: await measureRemoval(context, solid, data, boundsOf(grooves), (frame) => removerOn(frame, grooves, 0)),
  };
}

/** A mesh's default voxel is fitted to the narrowest groove. */
export function refinementFor(grooves: Groove[]): Refinement {
  const width = grooves.reduce((least, { radius }) => Math.min(least, 2 * radius), Infinity);
  return { cutter: (voxelSize) => (width < 2 * voxelSize ? width : undefined) };
}

/** A stroke whose radius is under `narrow` also takes the voxels that its middle passes through. */
function removerOn(frame: GridFrame, strokes: Groove[], narrow: number): Remover {
  const grooves = strokes.map((stroke) => ({
    ...stroke,
    from: alongGrid(frame, stroke.from),
    to: alongGrid(frame, stroke.to),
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
