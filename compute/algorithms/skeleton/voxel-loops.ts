import type { Vec3 } from '../../geometry/vector.ts';
import { copyToHeap, createHeap, type Heap, heapArray, markHeap, startSimd } from '../../parallel/simd.ts';
import { neighbourOffsets } from './neighbourhood.ts';
import simd from './skeleton.as.ts?simd';

/** The functions of skeleton.as.ts. Truths are 0 and 1, and arrays are addresses. */
export type VoxelLoops = Record<
  | ('placeCharges' | 'setSummation' | 'sumDirect' | 'sumOctree')
  | ('divergenceOf' | 'findForce' | 'findZero' | 'listSignChanges' | 'samplePlane' | 'setField')
  | ('halfWidthAt' | 'setRuns' | 'clearanceAt' | 'settleCurve' | 'settlePoint')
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
  emptyHeap(): void;
}

const started = new WeakMap<Heap, VoxelLoops>();

/** A thread has one instance for each heap. */
export async function startLoops({ heap, dims, mask, offsets }: MaskArrays): Promise<VoxelLoops> {
  const loops = started.get(heap) ?? (await startSimd<VoxelLoops>(simd, heap));
  started.set(heap, loops);
  loops.setGrid(...dims, mask.byteOffset, offsets.byteOffset);
  return loops;
}

/** A heap up to this size is quicker to clear than to replace, which tells over thousands of labels. */
const SMALL_HEAP_BYTES = 2 ** 22;

/** `spent` is a mask that is done with, as is all else in its heap. */
export async function emptyMask(dims: Vec3, spent?: MaskGrid): Promise<MaskGrid> {
  const small = spent && spent.heap.buffer.byteLength <= SMALL_HEAP_BYTES ? spent : undefined;
  const heap = small?.heap ?? createHeap();
  if (small) {
    small.emptyHeap();
    new Uint8Array(heap.buffer).fill(0, small.mask.byteOffset);
  }
  const emptyHeap = markHeap(heap);
  const mask = heapArray(heap, Uint8Array, dims[0] * dims[1] * dims[2]);
  const arrays = { heap, dims, mask, offsets: copyToHeap(heap, neighbourOffsets(dims)) };
  return { ...arrays, emptyHeap, loops: await startLoops(arrays) };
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
