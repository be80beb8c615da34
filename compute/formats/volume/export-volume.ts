import type { Job } from '../../core/job.ts';
import { bytesOf, isNumberType, type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { listed } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { unpackMask, unpackValues } from '../../geometry/voxel-dense.ts';
import { BRICK_SIDE, INTENSITY, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ByteSink } from '../io/files.ts';

const GZIP_PIECE_BYTES = 2 ** 20;

/** The one value for each voxel that a file gets. */
export interface Samples {
  /** Absent for a mask of ones. */
  attribute?: Attribute;
  type: NumberType;
}

export function warnOfDropped(job: Job, grid: VoxelData, formatName: string, kept?: Attribute): void {
  const dropped = (grid.attributes ?? []).filter((attribute) => attribute !== kept).map(({ name }) => name);
  if (dropped.length > 0) job.warn(`${formatName} is written without the voxels' ${listed(dropped, 'and')}`);
}

/** The newest attribute of one number, since that is what the last tool was run for. */
export function samplesOf(job: Job, grid: VoxelData, formatName: string, isSegmentation = false): Samples {
  const attribute = grid.attributes?.findLast(
    ({ name, components }) => components === 1 && (!isSegmentation || name === MATERIAL),
  );
  warnOfDropped(job, grid, formatName, attribute);
  const type = attribute?.type ?? 'uint8';
  return { attribute, type: isNumberType(type) ? type : 'float64' };
}

/** The stored samples, some whole layers at a time. Empty voxels are zero, or the darkest of signed grey values. */
export async function* denseLayers(job: Job, grid: VoxelData, attribute?: Attribute): AsyncGenerator<NumberArray> {
  const [dx, dy, dz] = grid.dims;
  const layerBytes = dx * dy * (attribute ? 1 + attribute.components * SCALAR_BYTES[attribute.type] : 1);
  let depth = BRICK_SIDE;
  while (depth > 1 && depth * layerBytes > job.memoryBudget / 4) depth /= 2;
  const background = attribute?.name === INTENSITY ? Math.min(0, attribute.range[0]) : 0;
  for (let firstZ = 0; firstZ < dz; firstZ += depth) {
    await job.advance('Writing', firstZ / dz);
    const endZ = Math.min(dz, firstZ + depth);
    const values = await (attribute
      ? unpackValues(job.store, grid, attribute, firstZ, endZ)
      : unpackMask(job.store, grid, firstZ, endZ));
    if (background !== 0) {
      const mask = await unpackMask(job.store, grid, firstZ, endZ);
      for (let at = 0; at < mask.length; at++) if (!mask[at]) values[at] = background;
    }
    yield values;
  }
}

export async function appendRaw(sink: ByteSink, pieces: AsyncIterable<ArrayBufferView>): Promise<void> {
  for await (const piece of pieces) await sink.append(bytesOf(piece));
}

export async function appendGzipped(sink: ByteSink, pieces: AsyncIterable<ArrayBufferView>): Promise<void> {
  const { readable, writable } = new CompressionStream('gzip');
  const writer = writable.getWriter();
  const feed = async (): Promise<void> => {
    for await (const piece of pieces) {
      const bytes = bytesOf(piece);
      for (let at = 0; at < bytes.length; at += GZIP_PIECE_BYTES)
        await writer.write(bytes.subarray(at, at + GZIP_PIECE_BYTES) as BufferSource);
    }
    await writer.close();
  };
  await Promise.all([feed(), readable.pipeTo(new WritableStream({ write: (bytes) => sink.append(bytes) }))]);
}
