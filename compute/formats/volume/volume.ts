// What NRRD and NIfTI share: a dense array of samples, placed in a patient's space.
import { InputError } from '../../core/errors.ts';
import { asNumbers, type NumberArray, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { cutShort } from '../io/files.ts';
import type { ByteStream } from './byte-stream.ts';

const MAX_PLANE_BYTES = 2 ** 28;

/** In LPS: x runs to the patient's left, y to the back and z to the head. */
export interface Placement {
  /** Along the file's axes, the fastest first. */
  sizes: Vec3;
  /** From one sample to the next along each of them. */
  steps: [Vec3, Vec3, Vec3];
  firstCentre: Vec3;
}

/** The voxels that have the value `label` in one layer. */
export interface Segment extends VoxelMaterial {
  layer: number;
}

export interface Volume extends Placement {
  stream: ByteStream;
  offset: number;
  type: ScalarType;
  isBigEndian: boolean;
  /** Samples for each voxel, side by side. */
  layers: number;
  /** A sample means `stored * scale + offset`. */
  scaling?: { scale: number; offset: number };
  /** Present, if only empty, where the file says that it holds labels. */
  segments?: Segment[];
}

export function checkSizes(sizes: number[]): void {
  if (!sizes.every((size) => Number.isInteger(size) && size >= 1))
    throw new InputError("the volume's sizes are damaged");
  if (Math.max(...sizes) > MAX_GRID_SIDE)
    throw new InputError(
      `the volume is ${sizes.map(grouped).join(' x ')} voxels, and the limit is ${grouped(MAX_GRID_SIDE)} a side`,
    );
}

/** Reads a volume one plane of its two fastest axes at a time. */
export class PlaneReader {
  private readonly bytes: Uint8Array;

  constructor(private readonly volume: Volume) {
    const { sizes, layers, type, stream, offset } = volume;
    checkSizes(sizes);
    const planeBytes = sizes[0] * sizes[1] * layers * SCALAR_BYTES[type];
    if (offset < 0 || offset + planeBytes * sizes[2] > stream.size)
      throw cutShort(`its header promises ${sizes.map(grouped).join(' x ')} voxels, which is more than it holds`);
    if (planeBytes > MAX_PLANE_BYTES) throw new InputError(`the volume has too many layers for its size: ${layers}`);
    this.bytes = new Uint8Array(planeBytes);
  }

  /** The stored samples, valid until the next call; undefined if all are zero, as most of a segmentation's are. */
  async read(plane: number): Promise<NumberArray | undefined> {
    const { bytes, volume } = this;
    await volume.stream.read(volume.offset + plane * bytes.length, bytes);
    if (isAllZero(bytes)) return undefined;
    if (volume.isBigEndian) swapBytes(bytes, SCALAR_BYTES[volume.type]);
    return asNumbers(volume.type, bytes);
  }
}

function isAllZero(bytes: Uint8Array): boolean {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  for (let at = 0; at < words.length; at++) if (words[at] !== 0) return false;
  return !bytes.subarray(words.byteLength).some(Boolean);
}

function swapBytes(bytes: Uint8Array, size: number): void {
  for (let low = 0, high = size - 1; low < high; low++, high--) {
    for (let at = 0; at < bytes.length; at += size) {
      const byte = bytes[at + low];
      bytes[at + low] = bytes[at + high];
      bytes[at + high] = byte;
    }
  }
}
