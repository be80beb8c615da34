export interface ArrayType<T> {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
  BYTES_PER_ELEMENT: number;
}

type NumberArray = ArrayBufferView & ArrayLike<number> & { set(from: ArrayLike<number>): void };

/** V8 collects once 64 MB more lie outside its heap, so no more than three owners of this much are ever left waiting. */
const BALLAST_BYTES = 24e6;
const ballasts = new WeakMap<object, ArrayBuffer>();

/**
 * V8 does not count shared memory, and so lets it pile up from job to job. This gives its owner ordinary memory, which is
 * counted but never touched.
 */
export function withBallast<Owner extends object>(owner: Owner): Owner {
  ballasts.set(owner, new ArrayBuffer(BALLAST_BYTES));
  return owner;
}

/** Zeros that every thread of a `parallelFor` can read and write. */
export function sharedArray<T>(type: ArrayType<T>, length: number): T {
  const buffer = new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT);
  return new type(buffer.byteLength >= BALLAST_BYTES ? withBallast(buffer) : buffer);
}

/** The array itself if it is in shared memory, and otherwise a copy that is. */
export function toShared<T extends NumberArray>(array: T): T {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const copy = sharedArray(array.constructor as unknown as ArrayType<T>, array.length);
  copy.set(array);
  return copy;
}
