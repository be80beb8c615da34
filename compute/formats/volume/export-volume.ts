import type { Job } from '../../core/job.ts';
import {
  bytesOf,
  isFloat,
  isNumberType,
  type NumberArray,
  type NumberType,
  newNumbers,
  scalarLimits,
} from '../../core/scalars.ts';
import { listed } from '../../core/wording.ts';
import { type Attribute, scaledRange } from '../../geometry/attribute.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { scalarsOf, seriesOf } from '../../geometry/voxel-scalars.ts';
import type { ByteSink } from '../io/files.ts';
import type { Wrapping } from '../io/gunzip.ts';
import type { VoxelValues } from './dense-planes.ts';

const GZIP_PIECE_BYTES = 2 ** 20;
/** Samples are converted this many at a time. */
const RUN = 2 ** 18;
/** The attributes that tools measure on a solid. None is ever zero, so a file's zeros are the empty voxels. */
const MEASURES = ['distance', 'thickness'];

export function warnOfDropped(job: Job, grid: VoxelData, formatName: string, ...kept: (Attribute | undefined)[]): void {
  const dropped = (grid.attributes ?? []).filter((attribute) => !kept.includes(attribute)).map(({ name }) => name);
  if (dropped.length > 0) job.warn(`${formatName} is written without the voxels' ${listed(dropped, 'and')}`);
}

/**
 * The volumes that a file gets: the newest attribute of one number, since that is what the last tool was run for, or
 * all of a series.
 */
export function volumesOf(job: Job, grid: VoxelData, formatName: string, isSegmentation = false): VoxelValues[] {
  const newest = grid.attributes?.findLast(
    ({ name, components }) => components === 1 && (!isSegmentation || name === MATERIAL),
  );
  const series = seriesOf(grid);
  const attributes = newest && series.includes(newest) ? series : [newest];
  warnOfDropped(job, grid, formatName, ...attributes);
  return attributes.map((attribute) => {
    const samples = voxelValuesOf(grid, attribute);
    if (isSegmentation) return { ...samples, maskValue: 1 };
    if (!grid.isEmptyNaN) return samples;
    return { ...samples, type: isFloat(samples.type) ? samples.type : 'float32', background: Number.NaN };
  });
}

/** One attribute as it is stored, or a mask. */
export function voxelValuesOf(grid: VoxelData, attribute?: Attribute): VoxelValues {
  const type = attribute?.type ?? 'uint8';
  return {
    attribute,
    maskValue: grid.maskValue ?? 1,
    background: attribute && seriesOf(grid).includes(attribute) ? darkestOf(attribute) : 0,
    type: isNumberType(type) ? type : 'float64',
  };
}

/** What to store where part of a scan was cut away: zero, or its least value if that is lower, as air is in a CT scan. */
function darkestOf(attribute: Attribute): number {
  const { type, scaling } = attribute;
  const stored = (Math.min(0, scaledRange(attribute)[0]) - (scaling?.offset[0] ?? 0)) / (scaling?.scale[0] ?? 1);
  const [least, greatest] = scalarLimits(type);
  return Math.min(greatest, Math.max(least, isFloat(type) ? stored : Math.round(stored)));
}

/** The name that a file gives its values, so that they are read back as a solid's and not as a scan's. */
export function measureOf(grid: VoxelData, { attribute }: VoxelValues): string | undefined {
  return scalarsOf(grid) ? undefined : knownMeasure(attribute?.name);
}

export function knownMeasure(name: string | undefined): string | undefined {
  return MEASURES.find((measure) => measure === name);
}

/** The type that is written, and how stored samples become it, in runs of whole rows. */
export interface Conversion {
  type: NumberType;
  convert: (planes: AsyncIterable<NumberArray>, rowLength?: number) => AsyncIterable<NumberArray>;
}

export function conversionBy(type: NumberType, change: (stored: NumberArray) => NumberArray): Conversion {
  return {
    type,
    async *convert(planes, rowLength = 1) {
      const run = rowLength * Math.ceil(RUN / rowLength);
      for await (const stored of planes)
        for (let at = 0; at < stored.length; at += run) yield change(stored.subarray(at, at + run));
    },
  };
}

/** For a format with no scale factor. Scaled values that are whole numbers, as a CT scan's are, stay integers. */
export function unscaled(volumes: VoxelValues[]): Conversion {
  const [{ attribute, type: storedType }] = volumes;
  if (!attribute?.scaling) return conversionBy(storedType, (stored) => stored);
  const [[factor], [offset]] = [attribute.scaling.scale, attribute.scaling.offset];
  const ends = volumes.flatMap(({ attribute, background }) => [background, ...(attribute?.range ?? [])]);
  const holdsAll = (type: NumberType): boolean => {
    const [least, greatest] = scalarLimits(type);
    return ends.every((end) => end * factor + offset >= least && end * factor + offset <= greatest);
  };
  const areWhole = storedType.includes('int') && Number.isInteger(factor) && Number.isInteger(offset);
  const type = (areWhole && (['int16', 'int32'] as const).find(holdsAll)) || 'float64';
  const convert = (stored: NumberArray): NumberArray => {
    const values = newNumbers(type, stored.length);
    for (let at = 0; at < values.length; at++) values[at] = stored[at] * factor + offset;
    return values;
  };
  return conversionBy(type, convert);
}

export async function appendRaw(sink: ByteSink, pieces: AsyncIterable<ArrayBufferView>): Promise<void> {
  for await (const piece of pieces) await sink.append(bytesOf(piece));
}

/** Gives the size of what it appended. */
export async function appendGzipped(
  sink: ByteSink,
  pieces: AsyncIterable<ArrayBufferView>,
  wrapping: Wrapping = 'gzip',
): Promise<number> {
  const { readable, writable } = new CompressionStream(wrapping);
  const writer = writable.getWriter();
  const feed = async (): Promise<void> => {
    for await (const piece of pieces) {
      const bytes = bytesOf(piece);
      for (let at = 0; at < bytes.length; at += GZIP_PIECE_BYTES)
        await writer.write(bytes.subarray(at, at + GZIP_PIECE_BYTES) as BufferSource);
    }
    await writer.close();
  };
  let size = 0;
  const write = (bytes: Uint8Array): Promise<void> => {
    size += bytes.length;
    return sink.append(bytes);
  };
  await Promise.all([feed(), readable.pipeTo(new WritableStream({ write }))]);
  return size;
}
