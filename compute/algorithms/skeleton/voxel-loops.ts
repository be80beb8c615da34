import type { Vec3 } from '../../geometry/vector.ts';
import { copyToHeap, createHeap, type Heap, heapArray, startSimd } from '../../parallel/simd.ts';
import { neighbourOffsets } from './neighbourhood.ts';
import simd from './skeleton.as.ts?simd';

/** The functions of skeleton.as.ts. Truths are 0 and 1, and arrays are addresses. */
export type VoxelLoops = Record<
  | ('placeCharges' | 'setSummation' | 'sumDirect' | 'sumOctree')
  | ('divergenceOf' | 'findForce' | 'findZero' | 'listSignChanges' | 'samplePlane' | 'setField')
  | ('halfWidthAt' | 'settleCurve' | 'settlePoint')
  | ('startThinning' | 'queueBoundary' | 'peel' | 'peeled' | 'timeRemovals' | 'timeKernel' | 'findParents')
  | ('startTips' | 'passTipsOn' | 'isSimple' | 'solidIsOnePiece' | 'spaceIsOnePiece')
  | ('listBlocks' | 'measureAlongZ' | 'measureInPlane' | 'radiusAt' | 'sees' | 'setGrid' | 'setVolume' | 'solidAround')
  | ('countSolid' | 'fillPlane' | 'floodOutside' | 'floodRun' | 'listNarrow' | 'plugGaps'),
  (...values: number[]) => number
>;

/** A byte for each cell of a grid, in a heap of its own. Each of `dims` is a multiple of four. */
export interface MaskArrays {
  heap: Heap;
  dims: Vec3;
  mask: Uint8Array;
  /** What to add to a cell's index to reach the neighbour of each bit. */
  offsets: Int32Array;
}

/** A mask with this thread's loops over it. */
export interface MaskGrid extends MaskArrays {
  loops: VoxelLoops;
}

export async function startLoops({ heap, dims, mask, offsets }: MaskArrays): Promise<VoxelLoops> {
  const loops = await startSimd<VoxelLoops>(simd, heap);
  loops.setGrid(...dims, mask.byteOffset, offsets.byteOffset);
  return loops;
}

export async function emptyMask(dims: Vec3): Promise<MaskGrid> {
  const heap = createHeap();
  const mask = heapArray(heap, Uint8Array, dims[0] * dims[1] * dims[2]);
  const arrays = { heap, dims, mask, offsets: copyToHeap(heap, neighbourOffsets(dims)) };
  return { ...arrays, loops: await startLoops(arrays) };
}

export const SLOTS_PER_CALL = 2 ** 13;

/** Calls `visit` for `count` slots, a fraction of a millisecond's worth at a time. */
export async function inCalls(
  count: number,
  visit: (first: number, end: number) => unknown,
  advance: (fraction: number) => Promise<void>,
): Promise<void> {
  for (let first = 0; first < count; first += SLOTS_PER_CALL) {
    visit(first, Math.min(count, first + SLOTS_PER_CALL));
    await advance(first / count);
  }
}
