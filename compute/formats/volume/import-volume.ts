import type { Job } from '../../core/job.ts';
import { type NumberArray, newNumbers, SCALAR_BYTES } from '../../core/scalars.ts';
import type { FileLayout, GridFrame } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { packFullLayers, packLayers } from '../../geometry/voxel-dense.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { seriesName } from '../../geometry/voxel-scalars.ts';
import { type Meaning, meaningOf } from './meanings.ts';
import { arrange } from './placement.ts';
import { PlaneReader, type VolumeFile } from './volume.ts';

const MAX_PASS_BYTES = 2 ** 29;

/** Some of the grid's layers, dense, and where the file's samples go in them. */
interface Pass {
  /** Absent where every voxel is set. */
  mask: Uint8Array | undefined;
  values: NumberArray | undefined;
  /** The samples that belong here, along each of the file's axes. */
  first: Vec3;
  end: Vec3;
  /** Sample i, j, k goes to `start + i * strides[0] + j * strides[1] + k * strides[2]`. */
  start: number;
  strides: Vec3;
}

/** Stores a volume as a grid. Each further volume of a series is a further attribute. */
export async function importVolume(job: Job, volume: VolumeFile): Promise<VoxelData> {
  const planes = new PlaneReader(volume);
  const arranged = arrange(volume);
  const frame = { ...arranged, layout: { ...arranged.layout, ...volume.conventions } };
  const meaning = await meaningOf(job, volume);
  const valueBytes = meaning.format ? SCALAR_BYTES[meaning.format.type] : 0;
  if (!meaning.isZeroEmpty)
    await job.store.needRoom(frame.dims.reduce((all, size) => all * size, valueBytes * volume.repeats));

  const grid = await importOne(job, volume, planes, frame, meaning, 0);
  for (let index = 1; index < volume.repeats; index++) {
    const { slabs, attributes = [] } = await importOne(job, volume, planes, frame, meaning, index);
    for (const { blob } of slabs) await job.store.remove(blob);
    grid.attributes?.push({ ...attributes[0], name: seriesName(index) });
  }
  await volume.stream.verify?.();
  if (grid.voxelCount === 0) job.warn('the volume is empty');
  return { ...grid, ...meaning.description };
}

/** One volume of the file, in as many passes as the budget needs. */
async function importOne(
  job: Job,
  { sizes, layers, repeats }: VolumeFile,
  planes: PlaneReader,
  frame: Required<Pick<GridFrame, 'layout'>> & GridFrame,
  meaning: Meaning,
  index: number,
): Promise<VoxelData> {
  const { fileAxes, isReversed } = frame.layout;
  const [dx, dy, dz] = frame.dims;
  const { format } = meaning;
  const voxelBytes = 1 + (format ? SCALAR_BYTES[format.type] : 0);
  // A file in the grid's own order is read once however small the passes are. Any other is read for each pass.
  const affordable = Math.min(MAX_PASS_BYTES, job.memoryBudget / 2) / (BRICK_SIDE * dx * dy * voxelBytes);
  const depth = BRICK_SIDE * (fileAxes[2] === 2 && !isReversed[2] ? 1 : Math.max(1, Math.floor(affordable)));
  const writer = new GridWriter(job.store, frame, format ? [format] : []);
  for (let firstZ = 0; firstZ < dz; firstZ += depth) {
    const endZ = Math.min(dz, firstZ + depth);
    const pass = planPass(frame.dims, frame.layout, meaning, firstZ, endZ);
    for (let k = pass.first[2]; k < pass.end[2]; k++) {
      const done = firstZ + ((endZ - firstZ) * (k - pass.first[2])) / (pass.end[2] - pass.first[2]);
      await job.advance('Reading', (index + done / dz) / repeats);
      await planes.load(index * sizes[2] + k);
      for (let j = pass.first[1]; j < pass.end[1]; j++) {
        if (meaning.isZeroEmpty && planes.isBlank(j)) continue;
        const start = pass.start + j * pass.strides[1] + k * pass.strides[2];
        if (!pass.mask && fileAxes[0] === 0 && !isReversed[0]) pass.values?.set(planes.storedRowAt(j), start);
        else placeRow(planes.rowAt(j), layers, meaning, pass, start);
      }
    }
    const columns = format && pass.values ? [{ format, values: pass.values }] : [];
    await (pass.mask ? packLayers(writer, pass.mask, columns) : packFullLayers(writer, endZ - firstZ, columns));
  }
  return writer.finish();
}

function planPass(
  dims: Vec3,
  { fileAxes, isReversed }: FileLayout,
  { format, valueAt }: Meaning,
  firstZ: number,
  endZ: number,
): Pass {
  const gridStrides = [1, dims[0], dims[0] * dims[1]];
  const [low, high] = [
    [0, 0, firstZ],
    [dims[0], dims[1], endZ],
  ];
  const byFileAxis = (value: (axis: number) => number): Vec3 => vec3((from) => value(fileAxes.indexOf(from)));
  const count = gridStrides[2] * (endZ - firstZ);
  return {
    mask: valueAt ? new Uint8Array(count) : undefined,
    values: format && newNumbers(format.type, count),
    first: byFileAxis((axis) => (isReversed[axis] ? dims[axis] - high[axis] : low[axis])),
    end: byFileAxis((axis) => (isReversed[axis] ? dims[axis] - low[axis] : high[axis])),
    start: gridStrides.reduce(
      (sum, stride, axis) => sum + stride * ((isReversed[axis] ? dims[axis] - 1 : 0) - low[axis]),
      0,
    ),
    strides: byFileAxis((axis) => (isReversed[axis] ? -gridStrides[axis] : gridStrides[axis])),
  };
}

function placeRow(row: Float64Array, layers: number, meaning: Meaning, pass: Pass, rowStart: number): void {
  const { mask, values } = pass;
  const [stride, end] = [pass.strides[0], pass.end[0]];
  const { valueAt } = meaning;
  if (!valueAt || !mask) {
    for (let i = pass.first[0]; values && i < end; i++) values[rowStart + i * stride] = row[i];
    return;
  }
  const skipsZeros = meaning.isZeroEmpty && layers === 1;
  for (let i = pass.first[0]; i < end; i++) {
    if (skipsZeros && row[i] === 0) continue;
    const value = valueAt(row, layers * i);
    if (!Number.isFinite(value)) continue;
    mask[rowStart + i * stride] = 1;
    if (values) values[rowStart + i * stride] = value;
  }
}
