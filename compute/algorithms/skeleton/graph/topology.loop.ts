import type { Job } from '../../../core/job.ts';
import { defineLoop, onOtherThread } from '../../../parallel/parallel-for.ts';
import { heapArray } from '../../../parallel/simd.ts';
import { SolidVoxels, type VolumeArrays } from '../solid/volume.ts';
import { loopsOf } from './loops.ts';
import { type Thinning, thinSolid } from './thin.ts';
import { findTips, type Tips } from './tips.ts';

/** A smaller solid is thinned before another thread has started. */
const LEAST_SHARED_VOXELS = 100_000;
const WAKE_MS = 50;
/** A loose piece of fewer voxels is dust, if it is also a small fraction of the largest. A ball 4 wide has about 33. */
export const SPECK_VOXELS = 20;
const SPECK_FRACTION = 0.2;

/** The kernel's voxels that are each all that is left of a part, without those of specks. */
function rootsOfParts({ parents, sizeOf }: Thinning, roots: number[], hasLoops: boolean): number[] {
  const largest = hasLoops ? parents.length : roots.reduce((most, root) => Math.max(most, sizeOf(root)), 0);
  return roots.filter((root) => sizeOf(root) >= Math.min(SPECK_VOXELS, SPECK_FRACTION * largest));
}

/** What the skeleton takes from the depth alone, and so can be found while the field is summed. */
export interface Topology {
  /** By slot; -1 on a loop and at the root of a part that has none. */
  parents: Int32Array;
  /** The slots along the loops. */
  chains: number[][];
  roots: number[];
  tips: Tips;
  specks: number;
}

async function findTopology(
  volume: SolidVoxels,
  parents: Int32Array,
  advance: (stage: string, fraction: number) => Promise<void>,
): Promise<Omit<Topology, 'parents'>> {
  const thinning = await thinSolid(volume, parents, (fraction) => advance('Thinning', fraction));
  const { chains, strays } = loopsOf(volume, thinning.kernel);
  const onLoops = new Set(chains.flat());
  const lone = thinning.kernel.filter((slot) => !onLoops.has(slot) && !strays.has(slot));
  const roots = rootsOfParts(thinning, lone, chains.length > 0);
  const tips = await findTips(volume, thinning, (fraction) => advance('Finding limbs', fraction));
  for (const [stray, nearer] of strays) parents[stray] = nearer;
  return { chains, roots, tips, specks: lone.length - roots.length };
}

export const FIND_TOPOLOGY = defineLoop(
  'topology',
  ({ shared, parents }: { shared: VolumeArrays; parents: Int32Array }) =>
    async () =>
      findTopology(await SolidVoxels.on(shared), parents, async () => undefined),
);

/** Starts on another thread where there is one. The function that it returns waits for that, or does the work. */
export function startTopology(job: Job, volume: SolidVoxels): () => Promise<Topology> {
  const parents = heapArray(volume.shared.heap, Int32Array, volume.count);
  const started =
    volume.count < LEAST_SHARED_VOXELS
      ? undefined
      : onOtherThread(job, FIND_TOPOLOGY, { shared: volume.shared, parents });
  return async () => {
    if (!started) return { ...(await findTopology(volume, parents, job.advance.bind(job))), parents };
    // Waking now and then lets a cancel in.
    for (;;) {
      await job.advance('Thinning', 1);
      const found = await Promise.race([started, new Promise<void>((resolve) => setTimeout(resolve, WAKE_MS))]);
      if (found) return { ...found, parents };
    }
  };
}
