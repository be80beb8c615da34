import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { type Attribute, fullBrightness, readColumn } from '../../geometry/attribute.ts';
import { type Chunk, type CloudData, readChunkPositions } from '../../geometry/cloud/cloud.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  type GridFrame,
  VOXEL_COLOR,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { SlabPlaces } from '../../geometry/voxel-slab.ts';
import { denseBricks, SUBVOXELS, wordOf } from './grid-space.ts';

/** The voxels of a chunk's points: x, y, z, with z counted from the slab's start. */
type SlabChunks = () => AsyncGenerator<{ chunk: Chunk; voxels: Int32Array }>;

/** Sets the voxels that hold a point, and gives each the mean of `color`. It keeps one slab and one chunk in memory. */
export async function cloudGrid(job: Job, cloud: CloudData, frame: GridFrame, color?: Attribute): Promise<VoxelData> {
  const [, bricksAlongY, slabCount] = brickCounts(frame.dims);
  const words = new Uint32Array(bricksPerSlab(frame.dims) * BRICK_WORDS);
  const brickAt = denseBricks(words);
  const writer = new GridWriter(job.store, frame, color ? [VOXEL_COLOR] : []);
  for (let slab = 0; slab < slabCount; slab++) {
    const firstZ = BRICK_SIDE * slab;
    const near = cloud.chunks.filter(
      ({ min, max }) => worldToGrid(frame, max)[2] > firstZ - 1 && worldToGrid(frame, min)[2] < firstZ + BRICK_SIDE + 1,
    );
    const chunks: SlabChunks = async function* () {
      for (const [index, chunk] of near.entries()) {
        await job.advance('Voxelizing', (slab + index / near.length) / slabCount);
        yield { chunk, voxels: voxelsOf(await readChunkPositions(job.store, cloud, chunk), chunk, frame, firstZ) };
      }
    };
    words.fill(0);
    for await (const { voxels } of chunks()) setVoxels(voxels, words, bricksAlongY);
    await writer.addSlab(
      brickAt,
      color ? [await meanColors(job, chunks, new SlabPlaces(frame.dims, brickAt), color)] : [],
    );
  }
  return writer.finish();
}

/** As with a mesh's vertices, a point within half a subvoxel of a boundary is on it. A stray outside the grid is in no slab. */
function voxelsOf(positions: Float32Array, chunk: Chunk, frame: GridFrame, firstZ: number): Int32Array {
  const voxels = new Int32Array(positions.length);
  const start = worldToGrid(frame, chunk.origin);
  const strays: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    const [shift, perUnit] = [start[axis] + 0.5 / SUBVOXELS, 1 / frame.voxelSize[axis]];
    const [first, last] = [axis === 2 ? firstZ : 0, frame.dims[axis] - 1];
    for (let at = axis; at < positions.length; at += 3) {
      const voxel = Math.floor(shift + positions[at] * perUnit);
      if (voxel < -1 || voxel > last + 1) strays.push(at - axis);
      voxels[at] = Math.max(0, Math.min(last, voxel)) - first;
    }
  }
  for (const at of strays) voxels[at + 2] = -1;
  return voxels;
}

function setVoxels(voxels: Int32Array, words: Uint32Array, bricksAlongY: number): void {
  for (let at = 0; at < voxels.length; at += 3) {
    if (voxels[at + 2] >> 5 === 0)
      words[wordOf(voxels[at], voxels[at + 1], voxels[at + 2], bricksAlongY, 0)] |= 1 << (voxels[at] & 31);
  }
}

/** A slab with more voxels than the budget has sums for takes several passes. */
async function meanColors(
  job: Job,
  chunks: SlabChunks,
  places: SlabPlaces,
  color: Attribute,
): Promise<Uint8ClampedArray> {
  const means = new Uint8ClampedArray(3 * places.count);
  const toBytes = 255 / fullBrightness(color);
  const perPass = Math.ceil(job.memoryBudget / 2 / 32);
  for (let first = 0; first < places.count; first += perPass) {
    const count = Math.min(perPass, places.count - first);
    const sums = new Float64Array(4 * count);
    for await (const { chunk, voxels } of chunks()) {
      const values = asNumbers(color.type, (await readColumn(job.store, color, chunk.first, chunk.count)).bytes);
      for (let point = 0, at = 0; point < chunk.count; point++, at += 3) {
        const place = voxels[at + 2] >> 5 === 0 ? places.of(voxels[at], voxels[at + 1], voxels[at + 2]) - first : -1;
        if (place < 0 || place >= count) continue;
        for (let c = 0; c < 3; c++) sums[4 * place + c] += values[color.components * point + c];
        sums[4 * place + 3]++;
      }
    }
    for (let place = 0; place < count; place++)
      for (let c = 0; c < 3; c++)
        means[3 * (first + place) + c] = (toBytes * sums[4 * place + c]) / sums[4 * place + 3];
  }
  return means;
}
