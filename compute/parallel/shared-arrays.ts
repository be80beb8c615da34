export interface ArrayType<T> {
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): T;
  BYTES_PER_ELEMENT: number;
}

type NumberArray = ArrayBufferView & ArrayLike<number> & { set(from: ArrayLike<number>): void };

/** Zeros that every thread of a `parallelFor` can read and write. */
export function sharedArray<T>(type: ArrayType<T>, length: number): T {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

/** The array itself if it is in shared memory, and otherwise a copy that is. */
export function toShared<T extends NumberArray>(array: T): T {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const copy = sharedArray(array.constructor as unknown as ArrayType<T>, array.length);
  copy.set(array);
  return copy;
}
