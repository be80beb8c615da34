import type { GridFrame } from '../../../geometry/grid-frame.ts';
import type { ComputeContext } from '../../context.ts';
import { coarsen } from '../coarsen.ts';
import type { FineSolid } from '../fine-solid.ts';
import { emptyMask, type MaskGrid } from '../voxel-loops.ts';
import { type Census, takeCensus } from './limits.ts';
import { fillCavities, plugPinholes, roomForCells } from './mend.ts';

export interface SolidOptions {
  /** Voxels along the longest side. */
  resolution?: number;
  keepPinholes: boolean;
}

/** Cubic voxels with an empty margin, no cavity and, unless they were kept, no pinhole. */
export interface SkeletonSolid extends Census {
  frame: GridFrame;
  grid: MaskGrid;
  /** What the mask was made from, if that has smaller voxels. */
  fine?: FineSolid;
  isCrowded: boolean;
  cavityVoxels: number;
  pinholeVoxels: number;
  /** A frame that holds this solid and the others of its grid. */
  whole?: GridFrame;
}

/** From a mask in the frame, or from finer voxels. */
export async function makeSolid(
  { job, clock }: ComputeContext,
  frame: GridFrame,
  source: MaskGrid | FineSolid,
  { resolution, keepPinholes }: SolidOptions,
): Promise<SkeletonSolid> {
  const [fine, grid] = 'runs' in source ? [source, await emptyMask(frame.dims)] : [undefined, source];
  const isCrowded =
    fine !== undefined &&
    (await clock.time('coarsen', () =>
      coarsen(fine, grid, keepPinholes, (done) => job.advance('Keeping thin parts', done)),
    ));
  await job.advance('Filling cavities', 0);
  return clock.time('mend', () => {
    // Coarsening leaves only true tunnels. A given resolution also says how narrow a one counts.
    const isTrusted = fine && fine.factor > 1 && !resolution;
    const room = roomForCells(grid);
    const pinholeVoxels = keepPinholes || isTrusted ? 0 : plugPinholes(grid, room);
    const cavityVoxels = fillCavities(grid, room);
    return {
      frame,
      grid,
      fine,
      isCrowded,
      pinholeVoxels,
      cavityVoxels,
      voxelSize: frame.voxelSize[0],
      ...takeCensus(grid),
    };
  });
}
