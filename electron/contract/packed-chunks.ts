// Electron copies a value between the page and its preload one object at a time, on the interface's thread, and a
// large cloud has thousands of chunks. So they cross as one array of numbers, and are objects again on either side.
import type { Chunk } from '../../compute/geometry/cloud/cloud.ts';
import { vec3 } from '../../compute/geometry/vector.ts';

const CHUNK_NUMBERS = 11;

function withChunks<T>(value: T, change: (chunks: unknown) => unknown): T {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value))
    return typeof value[0] === 'number' ? value : (value.map((item) => withChunks(item, change)) as T);
  if ('kind' in value && value.kind === 'cloud' && 'chunks' in value) return { ...value, chunks: change(value.chunks) };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withChunks(item, change)])) as T;
}

/** The result only has the type of `value` again once it is unpacked. */
export function packChunks<T>(value: T): T {
  return withChunks(value, (chunks) => {
    const packed = new Float64Array(CHUNK_NUMBERS * (chunks as Chunk[]).length);
    for (const [index, { first, count, origin, min, max }] of (chunks as Chunk[]).entries())
      packed.set([first, count, ...origin, ...min, ...max], CHUNK_NUMBERS * index);
    return packed;
  });
}

export function unpackChunks<T>(value: T): T {
  return withChunks(value, (packed) => {
    if (!(packed instanceof Float64Array)) return packed;
    return Array.from({ length: packed.length / CHUNK_NUMBERS }, (_, index): Chunk => {
      const at = CHUNK_NUMBERS * index;
      return {
        first: packed[at],
        count: packed[at + 1],
        origin: vec3((axis) => packed[at + 2 + axis]),
        min: vec3((axis) => packed[at + 5 + axis]),
        max: vec3((axis) => packed[at + 8 + axis]),
      };
    });
  });
}
