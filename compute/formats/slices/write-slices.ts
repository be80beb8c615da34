import { encode } from 'fast-png';
import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { isFloat, type NumberArray } from '../../core/scalars.ts';
import { type Attribute, COLOR, fullBrightness } from '../../geometry/attribute.ts';
import { loadSlab, MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { resampled } from '../../geometry/voxel-resample.ts';
import { scalarsOf } from '../../geometry/voxel-scalars.ts';
import { attributeNamed, forEachRow } from '../../geometry/voxel-slab.ts';
import type { Destination } from '../format.ts';
import { besidePath } from '../io/paths.ts';
import { densePlanes } from '../volume/dense-planes.ts';
import { voxelValuesOf, warnOfDropped } from '../volume/export-volume.ts';
import { arrange, PLAIN_LAYOUT, placementOf } from '../volume/placement.ts';
import { StackNames } from './stack-names.ts';

/** A pixel is `value * factor + offset`. */
interface Shading {
  channels: number;
  factor: number;
  offset: number;
  isDeep: boolean;
}

/**
 * One image for each z, seen from above: colours, else labels or a scan's values as greys, else white on black. A name
 * that ends in a first number is the first slice. Any other gets a view through the whole stack, with the slices beside it.
 */
export async function writeSlices(job: Job, given: VoxelData, { sink, path, outputs }: Destination): Promise<void> {
  const grid = await withNearestAxes(job, given);
  const [width, height, depth] = grid.dims;
  const attribute = attributeNamed(grid, COLOR) ?? attributeNamed(grid, MATERIAL) ?? scalarsOf(grid);
  warnOfDropped(job, grid, 'A PNG stack', attribute);
  const shading = shadingOf(attribute);
  const names = new StackNames(path, depth);
  await outputs.supersede(path, (present) => names.staleAmong(present));

  let slice = 0;
  for await (const planes of densePlanes(job, grid, PLAIN_LAYOUT, {
    ...voxelValuesOf(grid, attribute),
    maskValue: 1,
  })) {
    for (let at = 0; at < planes.length; at += width * height * shading.channels, slice++) {
      await job.advance('Writing', slice / depth);
      const file = names.startsAtPath && slice === 0 ? sink : await outputs.create(besidePath(path, names.of(slice)));
      await file.append(imageOf(planes.subarray(at), width, height, shading));
    }
  }
  if (names.startsAtPath) return;
  const depths = await depthsThrough(job, grid);
  const factor = 255 / depths.reduce((most, count) => Math.max(most, count), 1);
  await sink.append(imageOf(depths, width, height, { ...shadingOf(), factor }));
}

/** A grid that was turned has the same voxels in another order, so that its z is the axis nearest to the world's. */
async function withNearestAxes(job: Job, grid: VoxelData): Promise<VoxelData> {
  const { layout, ...frame } = arrange(placementOf(grid, PLAIN_LAYOUT));
  const isInOrder = layout.fileAxes.every((from, axis) => from === axis && !layout.isReversed[axis]);
  return isInOrder ? grid : resampled(job, grid, frame);
}

/** Whole numbers that fit in 16 bits are kept. Any other values are spread from black to white. */
function shadingOf(attribute?: Attribute): Shading {
  const plain = { channels: attribute?.components ?? 1, factor: 1, offset: 0, isDeep: false };
  if (!attribute) return { ...plain, factor: 255 };
  if (attribute.name === COLOR) return { ...plain, factor: 255 / fullBrightness(attribute) };
  const { range, type, scaling } = attribute;
  if (!isFloat(type) && !scaling && range[0] >= 0 && range[1] <= 0xffff) return { ...plain, isDeep: range[1] > 255 };
  const [black, white] = (scaling?.scale[0] ?? 1) < 0 ? range.toReversed() : range;
  const factor = 0xffff / (white - black || 1);
  return { ...plain, factor, offset: -black * factor, isDeep: true };
}

/** An image's first row is its top, where y is greatest. */
function imageOf(values: NumberArray, width: number, height: number, shading: Shading): Uint8Array {
  const { channels, factor, offset, isDeep } = shading;
  const rowLength = width * channels;
  const data = new (isDeep ? Uint16Array : Uint8Array)(rowLength * height);
  const white = isDeep ? 0xffff : 0xff;
  for (let y = 0; y < height; y++) {
    const [from, to] = [y * rowLength, (height - 1 - y) * rowLength];
    for (let at = 0; at < rowLength; at++)
      data[to + at] = Math.min(white, Math.max(0, values[from + at] * factor + offset + 0.5));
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
