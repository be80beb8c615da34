import type { Job } from '../../core/job.ts';
import { type NumberArray, newNumbers } from '../../core/scalars.ts';
import { scale } from '../../geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { checkIsSolid } from '../../geometry/voxel-scalars.ts';
import type { Destination } from '../format.ts';
import { besidePath, extensionOf, safeStemOf } from '../io/paths.ts';
import { upNoteOf } from '../io/up-note.ts';
import { appendText } from '../text/write-text.ts';
import { densePlanes } from '../volume/dense-planes.ts';
import {
  appendGzipped,
  appendRaw,
  type Conversion,
  conversionBy,
  measureOf,
  unscaled,
  volumesOf,
} from '../volume/export-volume.ts';
import { MICRONS_PER_MM, PLAIN_LAYOUT, placementOf, rescaled } from '../volume/placement.ts';
import { MEASURE_KEY, TYPE_NAMES, UNITS_KEY, UP_KEY } from './header.ts';
import { PATIENT_SPACES } from './nrrd-space.ts';
import { type Layering, layeringOf, segmentPairs } from './segments.ts';

/** A .nhdr gets its data in a file beside it, and a .seg.nrrd is always a segmentation. */
export async function writeNrrd(
  job: Job,
  grid: VoxelData,
  { sink, path, outputs, text, units = 'unknown', ...frame }: Destination,
): Promise<void> {
  const { layout = PLAIN_LAYOUT } = grid;
  const isSegmentation = /\.seg\.(nrrd|nhdr)$/i.test(path);
  if (isSegmentation) checkIsSolid(grid, 'a segmentation');
  const volumes = volumesOf(job, grid, 'NRRD', isSegmentation);
  const [{ attribute }] = volumes;
  const named =
    attribute?.name === MATERIAL ? grid.materials : isSegmentation ? [{ label: 1, name: 'Segment 1' }] : undefined;
  const layering = named && layeringOf(named);
  const layers = layering?.layers ?? 1;
  // Overlaps whose other segments have gone are written as the one that is left.
  const hasOverlaps = named?.some(({ overlapOf }) => overlapOf);
  const { type, convert } = layering && hasOverlaps ? intoLayers(layering) : unscaled(volumes);

  const space = PATIENT_SPACES[layout.nrrdSpace ?? 'LPS'];
  const [unit, factor] = units === 'mm' && layout.isInMicrons ? ['um', MICRONS_PER_MM] : [units, 1];
  const { sizes, steps, firstCentre } = rescaled(placementOf(grid), scale(space.signs, factor));
  const listOf = (size: number): string[][] => (size > 1 ? [[`${size}`, 'none', 'list']] : []);
  const inSpace = steps.map((step, axis) => [`${sizes[axis]}`, `(${step})`, 'domain']);
  const axes = [...listOf(layers), ...inSpace, ...listOf(volumes.length)];
  const measure = measureOf(grid, volumes[0]);
  const dataName = extensionOf(path) === 'nhdr' ? `${safeStemOf(path)}.${text ? 'txt' : 'raw.gz'}` : undefined;
  const lines = [
    'NRRD0004',
    `type: ${TYPE_NAMES[type][0]}`,
    `dimension: ${axes.length}`,
    `space: ${space.name}`,
    ...['sizes', 'space directions', 'kinds'].map((field, at) => `${field}: ${axes.map((axis) => axis[at]).join(' ')}`),
    'endian: little',
    `encoding: ${text ? 'ascii' : 'gzip'}`,
    `space origin: (${firstCentre})`,
    units === 'unknown' ? `${UNITS_KEY}:=unknown` : `space units: "${unit}" "${unit}" "${unit}"`,
    ...(upNoteOf(frame) ? [`${UP_KEY}:=${upNoteOf(frame)}`] : []),
    ...(measure ? [`${MEASURE_KEY}:=${measure}`] : []),
    ...(layering ? segmentPairs(sizes, layering) : []),
    dataName ? `data file: ${dataName}` : '',
  ];
  await appendText(sink, `${lines.join('\n')}\n`);

  async function* pieces(): AsyncGenerator<NumberArray> {
    for (const samples of volumes) yield* convert(densePlanes(job, grid, layout, samples), sizes[0]);
  }
  const body = dataName ? await outputs.create(besidePath(path, dataName)) : sink;
  await (text ? appendRaw(body, asText(pieces(), layers * sizes[0])) : appendGzipped(body, pieces()));
}

function intoLayers({ layers, table }: Layering): Conversion {
  const type = table.some((value) => value > 255) ? 'uint16' : 'uint8';
  const convert = (labels: NumberArray): NumberArray => {
    const values = newNumbers(type, layers * labels.length);
    for (let at = 0; at < labels.length; at++)
      for (let layer = 0; labels[at] && layer < layers; layer++)
        values[layers * at + layer] = table[layers * labels[at] + layer];
    return values;
  };
  return conversionBy(type, convert);
}

async function* asText(layers: AsyncIterable<NumberArray>, rowLength: number): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  for await (const values of layers) {
    for (let at = 0; at < values.length; ) {
      let text = '';
      for (; at < values.length && text.length < 2 ** 20; at += rowLength)
        text += `${values.subarray(at, at + rowLength).join(' ')}\n`;
      yield encoder.encode(text);
    }
  }
}
