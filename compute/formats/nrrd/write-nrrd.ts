import type { Job } from '../../core/job.ts';
import { bytesOf, type NumberArray } from '../../core/scalars.ts';
import { type Attribute, columnValues } from '../../geometry/attribute.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { labelColor } from '../../geometry/voxel-labels.ts';
import type { Destination } from '../format.ts';
import { besidePath, extensionOf, safeStemOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { appendGzipped, appendRaw, denseLayers, samplesOf } from '../volume/export-volume.ts';
import { placementOf } from '../volume/placement.ts';
import { TYPE_NAMES, UNITS_KEY, UP_KEY } from './header.ts';
import { segmentPairs } from './segments.ts';

/** A .nhdr gets its data in a file beside it, and a .seg.nrrd is always a segmentation. */
export async function writeNrrd(
  job: Job,
  grid: VoxelData,
  { sink, path, outputs, text, units = 'unknown', up }: Destination,
): Promise<void> {
  const isSegmentation = /\.seg\.(nrrd|nhdr)$/i.test(path);
  const { attribute, type } = samplesOf(job, grid, 'NRRD', isSegmentation);
  const named =
    attribute?.name === MATERIAL ? grid.materials : isSegmentation ? [{ label: 1, name: 'Segment 1' }] : undefined;
  const segments = named?.map((material) => ({ ...material, color: labelColor(material) }));
  const dataName = extensionOf(path) === 'nhdr' ? `${safeStemOf(path)}.${text ? 'txt' : 'raw.gz'}` : undefined;
  const { sizes, steps, firstCentre } = placementOf(grid);
  const lines = [
    'NRRD0004',
    `type: ${TYPE_NAMES[attribute?.scaling ? 'float64' : type][0]}`,
    'dimension: 3',
    'space: left-posterior-superior',
    `sizes: ${sizes.join(' ')}`,
    `space directions: ${steps.map((step) => `(${step})`).join(' ')}`,
    'kinds: domain domain domain',
    'endian: little',
    `encoding: ${text ? 'ascii' : 'gzip'}`,
    `space origin: (${firstCentre})`,
    ...(units === 'unknown' ? [`${UNITS_KEY}:=unknown`] : [`space units: "${units}" "${units}" "${units}"`]),
    ...(up === 'y' ? [`${UP_KEY}:=y`] : []),
    ...(segments ? segmentPairs(grid, segments) : []),
    dataName ? `data file: ${dataName}` : '',
  ];
  await appendText(sink, `${lines.join('\n')}\n`);
  const body = dataName ? await outputs.create(besidePath(path, dataName)) : sink;
  const layers = scaledLayers(job, grid, attribute);
  await (text ? appendRaw(body, asText(layers, sizes[0])) : appendGzipped(body, layers));
}

/** NRRD has no scale factor. */
async function* scaledLayers(job: Job, grid: VoxelData, attribute?: Attribute): AsyncGenerator<NumberArray> {
  for await (const values of denseLayers(job, grid, attribute))
    yield attribute?.scaling ? columnValues({ ...attribute, bytes: bytesOf(values) }) : values;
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
