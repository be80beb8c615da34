import type { StoreReader } from '../../core/store.ts';
import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { type Heap, heapArray, startSimd } from '../../parallel/simd.ts';
import nearestModule from './nearest/nearest.as.ts?simd';
import { TASK_WORDS } from './point-batches.ts';
import type { StoredAt } from './resident-points.ts';
import surfaceModule from './surface/surface.as.ts?simd';
import { SURFEL_WORDS } from './surfels/sizes.ts';

const MODULES = { nearest: nearestModule, surface: surfaceModule };
const MASK_BYTES = CHUNK_POINTS / 8;
/** A module may write this far past a view's cells. */
const SPARE_BYTES = 64;
/** In the order of workspace.as.ts. */
const ROOMS = {
  projection: 256,
  lens: 256,
  positions: 12 * CHUNK_POINTS,
  column: 4 * CHUNK_POINTS,
  elements: 4 * SURFEL_WORDS * CHUNK_POINTS,
  mask: 3 * MASK_BYTES,
  scratch: 32_768,
};

/** One thread's z-buffer, and the chunk that it is working on. */
export type Workspace = Record<'cells' | 'kept' | keyof typeof ROOMS, Uint8Array> & { addresses: Uint32Array };

export function createWorkspace(heap: Heap, cellBytes: number): Workspace {
  const rooms = Object.entries({ cells: cellBytes + SPARE_BYTES, ...ROOMS, kept: cellBytes });
  const arrays = rooms.map(([name, bytes]) => [name, heapArray(heap, Uint8Array, bytes)] as const);
  const addresses = heapArray(heap, Uint32Array, arrays.length + 1);
  addresses.set(arrays.map(([, array]) => array.byteOffset));
  addresses[arrays.length] = addresses[arrays.length - 1] + cellBytes;
  return { ...Object.fromEntries(arrays), addresses } as Workspace;
}

/** One chunk in one view. */
export interface PairWork {
  /** Among the pass's pairs. */
  pair: number;
  firstTask: number;
  endTask: number;
  firstWord: number;
  words: number;
  /** Its positions, then any other column. Only the blocks that have tasks are read. */
  columns: (StoredAt & { pointBytes: number })[];
  elements?: StoredAt & { bytes: number };
}

/** The drawing or the testing of a batch of views. */
export interface Pass {
  /** The module's function that does a task. */
  kernel: string;
  /** For each pair, as the kernels of the GPU path take them. */
  projections: Uint8Array;
  lenses: Uint8Array;
  pairCount: number;
  tasks: Uint32Array;
  /** By view. */
  pairs: PairWork[][];
}

export interface ViewsWork {
  module: keyof typeof MODULES;
  heap: Heap;
  workspaces: Workspace[];
  /** Counts the workspaces that threads have taken. */
  taken: Int32Array;
  /** Of each view's z-buffer. */
  cellBytes: number[];
  draw: Pass;
  test: Pass;
  /** If there are more than `maskWords`, the rest are for clearances. */
  masks: Uint32Array;
  maskWords: number;
}

type SweepModule = Record<string, (first: number, count: number, withClearance?: boolean) => void> & {
  settle(addresses: number): void;
  beginDraw(cellBytes: number): void;
  /** Whether testing needs the points loaded. */
  beginTest(): boolean;
  clear(at: number, bytes: number): void;
};

/** An item is a view, which one thread draws and tests in a z-buffer that stays in its cache. */
export const SWEEP_VIEWS = defineLoop('thread-sweep', async (work: ViewsWork, store) => {
  const { draw, test, masks, maskWords } = work;
  const room = work.workspaces[Atomics.add(work.taken, 0, 1)];
  const module = await startSimd<SweepModule>(MODULES[work.module], work.heap);
  module.settle(room.addresses.byteOffset);
  const sets = masks.length > maskWords ? 3 : 1;
  const run = async (pass: Pass, pair: PairWork, loads = true): Promise<void> => {
    if (loads) await loadPair(store, room, pass, pair);
    const [{ tasks }, kernel] = [pass, module[pass.kernel]];
    for (let at = TASK_WORDS * pair.firstTask; at < TASK_WORDS * pair.endTask; at += TASK_WORDS)
      kernel(tasks[at + 1], tasks[at + 2], sets > 1);
  };
  return async (view) => {
    module.beginDraw(work.cellBytes[view] + SPARE_BYTES);
    for (const pair of draw.pairs[view]) await run(draw, pair);
    const loads = module.beginTest();
    for (const pair of test.pairs[view]) {
      module.clear(room.mask.byteOffset, sets * MASK_BYTES);
      await run(test, pair, loads);
      for (let set = 0; set < sets; set++) {
        const found = new Uint32Array(room.mask.buffer, room.mask.byteOffset + set * MASK_BYTES, pair.words);
        masks.set(found, set * maskWords + pair.firstWord);
      }
    }
  };
});

async function loadPair(store: StoreReader, room: Workspace, pass: Pass, work: PairWork): Promise<void> {
  const { pair, firstTask, endTask, columns, elements } = work;
  const { projections, lenses, pairCount, tasks } = pass;
  const own = (packed: Uint8Array): Uint8Array =>
    packed.subarray((pair * packed.length) / pairCount, ((pair + 1) * packed.length) / pairCount);
  room.projection.set(own(projections));
  room.lens.set(own(lenses));
  if (elements) await store.read(elements.blob, elements.offset, room.elements.subarray(0, elements.bytes));
  for (let task = firstTask; task < endTask && columns.length > 0; ) {
    const first = tasks[TASK_WORDS * task + 1];
    let end = first;
    for (; task < endTask && tasks[TASK_WORDS * task + 1] === end; task++) end += tasks[TASK_WORDS * task + 2];
    for (const [index, { blob, offset, pointBytes }] of columns.entries()) {
      const into = index === 0 ? room.positions : room.column;
      await store.read(blob, offset + pointBytes * first, into.subarray(pointBytes * first, pointBytes * end));
    }
  }
}
