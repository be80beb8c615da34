import type { NumberArray } from '../../core/scalars.ts';
import { length, normalize } from '../../geometry/vector.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { Writer } from '../format.ts';
import { frameNote } from '../io/frame-note.ts';
import { besidePath, extensionOf, safeStemOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { densePlanes } from '../volume/dense-planes.ts';
import { appendGzipped, measureOf, unscaled, volumesOf } from '../volume/export-volume.ts';
import { PLAIN_LAYOUT, placementOf } from '../volume/placement.ts';
import { ELEMENT_TYPES } from './element-types.ts';

/** The size of the data is known last, so the header keeps room for it. */
const SIZE_DIGITS = 14;

/** The samples are deflated. A .mhd gets them in a file beside it. */
export const writeMetaImage: Writer<VoxelData> = async (job, grid, { sink, path, outputs, ...frame }) => {
  const volumes = volumesOf(job, grid, 'MetaImage');
  const { type, convert } = unscaled(volumes);
  const { sizes, steps, firstCentre } = placementOf(grid);
  const isSeries = volumes.length > 1;
  const withTime = (values: number[], last: number): string => (isSeries ? [...values, last] : values).join(' ');
  const rows = [...steps.map((step) => withTime(normalize(step), 0)), ...(isSeries ? ['0 0 0 1'] : [])];
  const dataName = extensionOf(path) === 'mhd' ? `${safeStemOf(path)}.zraw` : undefined;
  const headerOf = (packedBytes: number): string =>
    [
      `Comment = ${frameNote('Volume', frame, measureOf(grid, volumes[0]))}`,
      'ObjectType = Image',
      `NDims = ${rows.length}`,
      'BinaryData = True',
      'BinaryDataByteOrderMSB = False',
      'CompressedData = True',
      `CompressedDataSize = ${String(packedBytes).padStart(SIZE_DIGITS)}`,
      `TransformMatrix = ${rows.join(' ')}`,
      `Offset = ${withTime(firstCentre, 0)}`,
      `ElementSpacing = ${withTime(steps.map(length), 1)}`,
      `DimSize = ${withTime(sizes, volumes.length)}`,
      `ElementType = ${ELEMENT_TYPES[type][0]}`,
      `ElementDataFile = ${dataName ?? 'LOCAL'}\n`,
    ].join('\n');
  async function* runs(): AsyncGenerator<NumberArray> {
    for (const samples of volumes) yield* convert(densePlanes(job, grid, grid.layout ?? PLAIN_LAYOUT, samples));
  }
  await appendText(sink, headerOf(0));
  const body = dataName ? await outputs.create(besidePath(path, dataName)) : sink;
  await sink.patch(0, new TextEncoder().encode(headerOf(await appendGzipped(body, runs(), 'deflate'))));
};
