import type { GridFrame } from '../../../geometry/grid-frame.ts';
import type { ComputeContext } from '../../context.ts';
import { coarsen } from '../coarsen.ts';
import type { FineSolid } from '../fine-solid.ts';
import { type Census, takeCensus } from './limits.ts';
import { fillCavities, plugPinholes } from './mend.ts';

export interface SolidOptions {
  /** Voxels along the longest side. */
  resolution?: number;
  keepPinholes: boolean;
}

/** Cubic voxels with an empty margin, no cavity and, unless they were kept, no pinhole. */
export interface SkeletonSolid extends Census {
  frame: GridFrame;
  mask: Uint8Array;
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
  source: Uint8Array | FineSolid,
  { resolution, keepPinholes }: SolidOptions,
): Promise<SkeletonSolid> {
  const fine = source instanceof Uint8Array ? undefined : source;
  const { mask, isCrowded } =
    source instanceof Uint8Array
      ? { mask: source, isCrowded: false }
      : await clock.time('coarsen', () =>
          coarsen(source, frame.dims, keepPinholes, (done) => job.advance('Keeping thin parts', done)),
        );
  await job.advance('Filling cavities', 0);
  return clock.time('mend', () => {
    // Coarsening leaves only true tunnels. A given resolution also says how narrow a one counts.
    const isTrusted = fine && fine.factor > 1 && !resolution;
    const pinholeVoxels = keepPinholes || isTrusted ? 0 : plugPinholes(mask, frame.dims);
    const cavityVoxels = fillCavities(mask, frame.dims);
    return { frame, mask, fine, isCrowded, pinholeVoxels, cavityVoxels, ...takeCensus(mask, frame) };
  });
}
