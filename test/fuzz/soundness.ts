// What every reader and tool may give: a sound model, or one clear line.
import { FileError, InputError, UsageError } from '../../compute/core/errors.ts';
import { type BlobRef, blobsIn, getBlob } from '../../compute/core/store.ts';
import { cameras } from '../../compute/formats/project/schema/cameras.ts';
import { cloud } from '../../compute/formats/project/schema/cloud.ts';
import { curves } from '../../compute/formats/project/schema/curves.ts';
import { mesh } from '../../compute/formats/project/schema/mesh.ts';
import { raster } from '../../compute/formats/project/schema/raster.ts';
import { voxels } from '../../compute/formats/project/schema/voxels.ts';
import type { LayerData } from '../../compute/geometry/layer.ts';
import type { MemoryStore } from './memory.ts';

const SCHEMAS = { mesh, cloud, voxels, cameras, curves, raster };
/** What the engine says of a mistake in our code. */
const ENGINE_WORDS =
  /Cannot (read|set|convert|destructure)|is not (a function|iterable)|Invalid (typed )?array|outside the bounds|allocation failed|call stack|\[object |\[native code\]/;

/** Throws unless a project could hold the data, and every index and position in it is usable. */
export async function checkSound(store: MemoryStore, data: LayerData): Promise<void> {
  const issue = SCHEMAS[data.kind].safeParse(data).error?.issues[0];
  if (issue) throw new Error(`unsound ${data.kind} at ${issue.path.join('.')}: ${issue.message}`);
  for (const { blob, bytes } of blobsIn(data))
    if (store.contentOf(blob).length !== bytes) throw new Error(`unsound ${data.kind}: a blob has the wrong size`);
  if ('positions' in data && !(await getBlob(store, data.positions, Float32Array)).every(Number.isFinite))
    throw new Error(`unsound ${data.kind}: a position is not finite`);
  const checkBelow = async (ref: BlobRef, type: typeof Uint32Array | typeof Uint16Array, end: number) => {
    if ((await getBlob<Uint32Array | Uint16Array>(store, ref, type)).some((index) => index >= end))
      throw new Error(`unsound ${data.kind}: an index is out of range`);
  };
  if (data.kind === 'curves') await checkBelow(data.edges, Uint32Array, data.positions.bytes / 12);
  if (data.kind !== 'mesh') return;
  await checkBelow(data.indices, Uint32Array, data.vertexCount);
  if (data.triangleMaterials) await checkBelow(data.triangleMaterials, Uint16Array, data.materials?.length ?? 0);
}

/** Throws unless `error` is a refusal that was meant, in one line. Naming the file wraps any error, so this unwraps it. */
export function checkRefusal(error: unknown): void {
  let cause = error;
  while (cause instanceof FileError && cause.cause !== undefined) cause = cause.cause;
  const isMissingFile = cause instanceof Error && 'syscall' in cause;
  if (!(cause instanceof InputError || cause instanceof UsageError || isMissingFile)) throw cause;
  const { message } = error as Error;
  if (ENGINE_WORDS.test(message) || message.length > 600)
    throw Object.assign(new Error(`unclear message: ${message.slice(0, 200)}`), { stack: cause.stack });
}
