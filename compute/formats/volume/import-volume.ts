import type { Job } from '../../core/job.ts';
import { type NumberArray, newNumbers, SCALAR_BYTES } from '../../core/scalars.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { packLayers } from '../../geometry/voxel-dense.ts';
import { BRICK_SIDE, GridWriter, type VoxelData } from '../../geometry/voxel-grid.ts';
import { type Meaning, meaningOf } from './meanings.ts';
import { type Arrangement, arrange } from './placement.ts';
import { PlaneReader, type Volume } from './volume.ts';

const MAX_PASS_BYTES = 2 ** 29;

/** Some of the grid's layers, dense, and where the file's samples go in them. */
interface Pass {
  mask: Uint8Array;
  values: NumberArray | undefined;
  /** The samples that belong here, along each of the file's axes. */
  first: Vec3;
  end: Vec3;
  /** Sample i, j, k goes to `start + i * strides[0] + j * strides[1] + k * strides[2]`. */
  start: number;
  strides: Vec3;
}

/** Stores a volume as a grid, in as many passes as the budget needs. */
export async function importVolume(job: Job, volume: Volume): Promise<VoxelData> {
  const planes = new PlaneReader(volume);
  const arrangement = arrange(volume);
  const { frame, fileAxes, isReversed } = arrangement;
  const [dx, dy, dz] = frame.dims;
  const meaning = await meaningOf(job, volume);
  const { format } = meaning;
  const valueBytes = format ? SCALAR_BYTES[format.type] : 0;
  if (!meaning.isZeroEmpty) await job.store.needRoom(dx * dy * dz * valueBytes);

  // A file in the grid's own order is read once however small the passes are. Any other is read for each pass.
  const affordable = Math.min(MAX_PASS_BYTES, job.memoryBudget / 2) / (BRICK_SIDE * dx * dy * (1 + valueBytes));
  const depth = BRICK_SIDE * (fileAxes[2] === 2 && !isReversed[2] ? 1 : Math.max(1, Math.floor(affordable)));
  const writer = new GridWriter(job.store, frame, format ? [format] : []);
  for (let firstZ = 0; firstZ < dz; firstZ += depth) {
    const endZ = Math.min(dz, firstZ + depth);
    const pass = planPass(arrangement, meaning, firstZ, endZ);
    for (let k = pass.first[2]; k < pass.end[2]; k++) {
      await job.advance(
        'Reading',
        (firstZ + ((endZ - firstZ) * (k - pass.first[2])) / (pass.end[2] - pass.first[2])) / dz,
      );
      await planes.load(k);
      for (let j = pass.first[1]; j < pass.end[1]; j++) {
        if (meaning.isZeroEmpty && planes.isBlank(j)) continue;
        placeRow(planes.rowAt(j), volume.layers, meaning, pass, pass.start + j * pass.strides[1] + k * pass.strides[2]);
      }
    }
    await packLayers(writer, pass.mask, format && pass.values ? [{ format, values: pass.values }] : []);
  }
  await volume.stream.verify?.();
  const grid = writer.finish();
  if (grid.voxelCount === 0) job.warn('the volume is empty');
  return meaning.materials ? { ...grid, materials: meaning.materials } : grid;
}

function planPass(
  { frame, fileAxes, isReversed }: Arrangement,
  { format }: Meaning,
  firstZ: number,
  endZ: number,
): Pass {
  const { dims } = frame;
  const gridStrides = [1, dims[0], dims[0] * dims[1]];
  const [low, high] = [
    [0, 0, firstZ],
    [dims[0], dims[1], endZ],
  ];
  const byFileAxis = (value: (axis: number) => number): Vec3 => vec3((from) => value(fileAxes.indexOf(from)));
  const count = gridStrides[2] * (endZ - firstZ);
  return {
    mask: new Uint8Array(count),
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
  const skipsZeros = meaning.isZeroEmpty && layers === 1;
  for (let i = pass.first[0]; i < end; i++) {
    if (skipsZeros && row[i] === 0) continue;
    const value = meaning.valueAt(row, layers * i);
    if (!Number.isFinite(value)) continue;
    mask[rowStart + i * stride] = 1;
    if (values) values[rowStart + i * stride] = value;
  }
}
