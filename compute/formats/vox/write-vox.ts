import { lowestBit } from '../../core/bits.ts';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import { asUprightCubes } from '../../geometry/voxel-resample.ts';
import { checkIsSolid } from '../../geometry/voxel-scalars.ts';
import { forEachRow, readSlab } from '../../geometry/voxel-slab.ts';
import type { Destination } from '../format.ts';
import { warnOfDropped } from '../volume/export-volume.ts';
import { paletteOf, type VoxPalette } from './palette.ts';

/** A model's voxels have one byte for each coordinate, so a larger grid is a scene of several. */
const MODEL_SIDE = 256;
/** The file lists every voxel in four bytes. */
const MAX_VOXELS = 100_000_000;
const VERSION = 150;
const MAIN_SIZE_AT = 16;

interface Model {
  /** In the grid's axes. */
  low: Vec3;
  size: Vec3;
  /** x, y, z and colour as bytes, in MagicaVoxel's axes. */
  runs: Uint32Array[];
}

/** MagicaVoxel has z up, so a grid with y up is turned a quarter about x. */
export async function writeVox(job: Job, given: VoxelData, { sink, up }: Destination): Promise<void> {
  checkIsSolid(given, 'MagicaVoxel');
  const grid = await asUprightCubes(job, given);
  if (grid.voxelCount === 0) throw new InputError('the grid is empty, which MagicaVoxel cannot open');
  if (grid.voxelCount > MAX_VOXELS)
    throw new InputError(
      `the grid has ${grouped(grid.voxelCount)} voxels, and the limit for MagicaVoxel is ${grouped(MAX_VOXELS)}; lower the resolution, or voxelize only the surface`,
    );
  const palette = await paletteOf(job, grid);
  warnOfDropped(job, grid, 'MagicaVoxel', palette.attribute);
  const isTurned = up === 'y';
  const turned = ([x, y, z]: Vec3): Vec3 => (isTurned ? [x, z, y] : [x, y, z]);

  let written = 0;
  const writeChunk = async (id: string, ...parts: Uint8Array[]): Promise<void> => {
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    for (const part of [ascii(id), ints(size, 0), ...parts]) await sink.append(part);
    written += 12 + size;
  };
  for (const part of [ascii('VOX '), ints(VERSION), ascii('MAIN'), ints(0, 0)]) await sink.append(part);

  const centres: Vec3[] = [];
  for (let firstZ = 0; firstZ < grid.dims[2]; firstZ += MODEL_SIDE) {
    for (const { low, size, runs } of await modelsFrom(job, grid, firstZ, palette, isTurned)) {
      await writeChunk('SIZE', ints(...turned(size)));
      await writeChunk('XYZI', ints(runs.reduce((sum, run) => sum + run.length, 0)), ...runs.map(bytesOf));
      const corner = turned(isTurned ? [low[0], low[1], grid.dims[2] - low[2] - size[2]] : low);
      // A model is placed by its centre, rounded down. The scene stands on the floor, about the z axis.
      centres.push(
        vec3((axis) => corner[axis] + (turned(size)[axis] >> 1) - (axis < 2 ? turned(grid.dims)[axis] >> 1 : 0)),
      );
    }
  }
  await writeChunk('nTRN', ints(0, 0, 1, -1, -1, 1, 0));
  await writeChunk('nGRP', ints(1, 0, centres.length), bytesOf(Int32Array.from(centres, (_, model) => 2 + 2 * model)));
  for (const [model, centre] of centres.entries()) {
    const place = centre.join(' ');
    await writeChunk(
      'nTRN',
      ints(2 + 2 * model, 0, 3 + 2 * model, -1, 0, 1, 1, 2),
      ascii('_t'),
      ints(place.length),
      ascii(place),
    );
    await writeChunk('nSHP', ints(3 + 2 * model, 0, 1, model, 0));
  }
  await writeChunk(
    'RGBA',
    Uint8Array.from({ length: 4 * 256 }, (_, at) => (at % 4 === 3 ? 255 : (palette.colors[at >> 2]?.[at % 4] ?? 0))),
  );
  await sink.patch(MAIN_SIZE_AT, ints(written));
}

function ints(...values: number[]): Uint8Array {
  return bytesOf(Int32Array.from(values));
}

function ascii(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** The models of one layer that have a voxel. */
async function modelsFrom(
  job: Job,
  grid: VoxelData,
  firstZ: number,
  palette: VoxPalette,
  isTurned: boolean,
): Promise<Model[]> {
  const models = new Map<number, Model>();
  const { attribute } = palette;
  const depth = Math.min(MODEL_SIDE, grid.dims[2] - firstZ);
  for (let slabZ = 0; slabZ < depth; slabZ += BRICK_SIDE) {
    await job.advance('Writing', (firstZ + slabZ) / grid.dims[2]);
    const { brickAt, columns } = await readSlab(
      job.store,
      grid,
      (firstZ + slabZ) / BRICK_SIDE,
      attribute ? [attribute] : [],
    );
    const values = attribute ? asNumbers(attribute.type, columns[0].bytes) : new Uint8Array(0);
    const found: number[][] = [];
    forEachRow(grid.dims, brickAt, (word, x, y, z, first) => {
      const key = (x >> 8) | ((y >> 8) << 4);
      const row = isTurned
        ? ((depth - 1 - slabZ - z) << 8) | ((y & 255) << 16)
        : ((y & 255) << 8) | ((slabZ + z) << 16);
      found[key] ??= [];
      for (let bits = word, place = first; bits !== 0; bits &= bits - 1)
        found[key].push(((x & 255) + lowestBit(bits)) | row | (palette.indexOf(values, place++) << 24));
    });
    for (const [key, voxels] of found.entries()) {
      if (!voxels) continue;
      const low: Vec3 = [MODEL_SIDE * (key & 15), MODEL_SIDE * (key >> 4), firstZ];
      const model = models.get(key) ?? {
        low,
        size: vec3((axis) => Math.min(MODEL_SIDE, grid.dims[axis] - low[axis])),
        runs: [],
      };
      model.runs.push(new Uint32Array(voxels));
      models.set(key, model);
    }
  }
  return [...models.values()];
}
