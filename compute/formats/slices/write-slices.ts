import { encode } from 'fast-png';
import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { COLOR, fullBrightness } from '../../geometry/attribute.ts';
import { loadSlab, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { attributeNamed, forEachRow } from '../../geometry/voxel-slab.ts';
import type { Destination } from '../format.ts';
import { denseLayers, warnOfDropped } from '../volume/export-volume.ts';

/** "slice_0000.png" or "slice-01.png" */
const FIRST_OF_A_SERIES = /^(.*[_/\\-])(0+[01])(\.png)$/i;

/**
 * One image for each z, seen from above: colours, else labels as grey values, else white on black. A name that ends in
 * a first number is the first slice. Any other gets a view through the whole stack, with the slices beside it.
 */
export async function writeSlices(job: Job, grid: VoxelData, { sink, path, outputs }: Destination): Promise<void> {
  const [width, height] = grid.dims;
  const attribute = attributeNamed(grid, COLOR) ?? attributeNamed(grid, MATERIAL);
  warnOfDropped(job, grid, 'A PNG stack', attribute);
  const channels = attribute?.components ?? 1;
  const factor = !attribute ? 255 : attribute.name === COLOR ? 255 / fullBrightness(attribute) : 1;
  const isDeep = attribute?.name === MATERIAL && attribute.range[1] > 255;
  const series = FIRST_OF_A_SERIES.exec(path);
  const [, prefix, first, suffix] = series ?? ['', `${path.slice(0, -4)}_`, '0000', path.slice(-4)];
  const digits = Math.max(first.length, String(Number(first) + grid.dims[2] - 1).length);

  let slice = 0;
  for await (const layers of denseLayers(job, grid, attribute)) {
    for (let at = 0; at < layers.length; at += width * height * channels, slice++) {
      await job.advance('Writing', slice / grid.dims[2]);
      const name = `${prefix}${String(Number(first) + slice).padStart(digits, '0')}${suffix}`;
      const file = series && slice === 0 ? sink : await outputs.create(name);
      await file.append(imageOf(layers.subarray(at), width, height, channels, factor, isDeep));
    }
  }
  if (series) return;
  const depths = await depthsThrough(job, grid);
  await sink.append(
    imageOf(depths, width, height, 1, 255 / depths.reduce((most, depth) => Math.max(most, depth), 1), false),
  );
}

/** An image's first row is its top, where y is greatest. */
function imageOf(
  values: NumberArray,
  width: number,
  height: number,
  channels: number,
  factor: number,
  isDeep: boolean,
): Uint8Array {
  const rowLength = width * channels;
  const data = new (isDeep ? Uint16Array : Uint8Array)(rowLength * height);
  for (let y = 0; y < height; y++) {
    const [from, to] = [y * rowLength, (height - 1 - y) * rowLength];
    for (let at = 0; at < rowLength; at++) data[to + at] = values[from + at] * factor + 0.5;
  }
  return encode({ width, height, data, channels, depth: isDeep ? 16 : 8 });
}

async function depthsThrough(job: Job, grid: VoxelData): Promise<Uint16Array> {
  const depths = new Uint16Array(grid.dims[0] * grid.dims[1]);
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Projecting', slab / grid.slabs.length);
    forEachRow(grid.dims, await loadSlab(job.store, grid, slab), (word, x, y) => {
      for (let bits = word; bits !== 0; bits &= bits - 1) depths[x + lowestBit(bits) + grid.dims[0] * y]++;
    });
  }
  return depths;
}
