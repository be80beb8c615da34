// The host's side of our own WebAssembly, which is written in AssemblyScript in `NAME.as.ts` files.
import { InputError } from '../core/errors.ts';
import { type ArrayType, withBallast } from './shared-arrays.ts';
import { compileWasm } from './wasm.ts';

const PAGE_BYTES = 65_536;
const MOST_PAGES = 65_536;
/** Arrays start on a cache line, so that no two threads' scratch arrays share one. */
const LINE_BYTES = 64;

/**
 * Shared memory that SIMD modules work in, of up to 4 GB. It can be among a loop's arguments. It only grows, and is freed
 * whole once no thread has it or an array of it.
 */
export type Heap = WebAssembly.Memory;

export class HeapFullError extends InputError {
  constructor() {
    super('the input is too large: this tool works in at most 4 GB at once. Split it, and run the tool on each part');
  }
}

/** Its first page holds the count of lines that are taken, and the modules' constants. */
export function createHeap(): Heap {
  const heap = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  new Uint32Array(heap.buffer)[0] = PAGE_BYTES / LINE_BYTES;
  return withBallast(heap);
}

/** Zeros in a heap, from any thread. A module is given its `byteOffset`, and may read 16 bytes past its end. */
export function heapArray<T>(heap: Heap, type: ArrayType<T>, length: number): T {
  const lines = Math.ceil((length * type.BYTES_PER_ELEMENT + 16) / LINE_BYTES);
  const start = LINE_BYTES * Atomics.add(new Uint32Array(heap.buffer, 0, 1), 0, lines);
  const pages = Math.ceil((start + LINE_BYTES * lines) / PAGE_BYTES);
  if (pages > MOST_PAGES) throw new HeapFullError();
  // Growing by nothing brings this thread's view of the size up to date.
  const present = pages * PAGE_BYTES > heap.buffer.byteLength ? heap.grow(0) : pages;
  if (pages > present) heap.grow(Math.min(pages - present, MOST_PAGES - present));
  return new type(heap.buffer, start, length);
}

/** Returns a function that gives back all that is cut from now on. What is cut there again is not zeros. */
export function markHeap(heap: Heap): () => void {
  const taken = new Uint32Array(heap.buffer, 0, 1);
  const lines = Atomics.load(taken, 0);
  return () => void Atomics.store(taken, 0, lines);
}

export function copyToHeap<T extends ArrayLike<number> & { set(from: ArrayLike<number>): void }>(
  heap: Heap,
  array: T,
): T {
  const copy = heapArray(heap, array.constructor as unknown as ArrayType<T>, array.length);
  copy.set(array);
  return copy;
}

/** An instance of `NAME.as.ts?simd` that works in `heap`. Its variables are its own, so each thread starts one. */
export async function startSimd<Exports>(dataUrl: string, heap: Heap): Promise<Exports> {
  const { exports } = await WebAssembly.instantiate(await compileWasm(dataUrl), { env: { memory: heap } });
  return exports as Exports;
}

/** An instance of `NAME.as.ts?simd&alone`. Its memory is freed promptly, but growing it empties any array cut from it. */
export async function startSimdAlone<Exports>(dataUrl: string): Promise<Exports & { memory: WebAssembly.Memory }> {
  const { exports } = await WebAssembly.instantiate(await compileWasm(dataUrl));
  return exports as Exports & { memory: WebAssembly.Memory };
}

/** The addresses of so many bytes of zeros in such a module's memory, with 16 to spare after each. */
export function roomsIn(memory: WebAssembly.Memory, sizes: number[]): number[] {
  let end = memory.buffer.byteLength;
  const addresses = sizes.map((bytes) => {
    const start = end;
    end += LINE_BYTES * Math.ceil((bytes + 16) / LINE_BYTES);
    return start;
  });
  if (end > MOST_PAGES * PAGE_BYTES) throw new HeapFullError();
  memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
  return addresses;
}
