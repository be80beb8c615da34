import { blobsIn } from '../../compute/core/store.ts';
import { bridge } from '../bridge.ts';

const owned = new Set<string>();
const holds = new Set<{ value: unknown }>();
const blobNames = new WeakMap<object, string[]>();
let retained = (): object[] => [];

/** Keeps the blobs in `value` until the returned function is called. After that they live only if a layer or an undo step has them. */
export function holdBlobs(value: unknown): () => void {
  const hold = { value };
  holds.add(hold);
  for (const { blob } of blobsIn(value)) owned.add(blob);
  return () => {
    holds.delete(hold);
    releaseUnused();
  };
}

/** Keeps the blobs in `value` for as long as `use` runs. */
export async function holdingBlobs<T>(value: unknown, use: () => T | Promise<T>): Promise<T> {
  const release = holdBlobs(value);
  try {
    return await use();
  } finally {
    release();
  }
}

function namesIn(data: object): string[] {
  const names = blobNames.get(data) ?? blobsIn(data).map(({ blob }) => blob);
  blobNames.set(data, names);
  return names;
}

/** Keeps the blobs in whatever `list` gives. Returns the function to call when that has changed. */
export function retainBlobs(list: () => object[]): () => void {
  retained = list;
  // Deferred, so that whatever reacts to the same change can take its hold first.
  return () => queueMicrotask(releaseUnused);
}

function releaseUnused(): void {
  const live = new Set([...new Set(retained()), ...holds].flatMap(namesIn));
  const unused = [...owned].filter((blob) => !live.has(blob));
  for (const blob of unused) owned.delete(blob);
  if (unused.length > 0) void bridge.releaseBlobs(unused);
}
