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
  private readonly words: Int32Array;
  private readonly bytes: Uint8Array;
  private readonly row: Float64Array;
  private samples: NumberArray = new Uint8Array(0);

  constructor(private readonly volume: Volume) {
    const { sizes, layers, type, stream, offset } = volume;
    checkSizes(sizes);
    const planeBytes = sizes[0] * sizes[1] * layers * SCALAR_BYTES[type];
    if (offset < 0 || offset + planeBytes * sizes[2] > stream.size)
      throw cutShort(`its header promises ${sizes.map(grouped).join(' x ')} voxels, which is more than it holds`);
    if (planeBytes > MAX_PLANE_BYTES) throw new InputError(`the volume has too many layers for its size: ${layers}`);
    this.words = new Int32Array(Math.ceil(planeBytes / 4));
    this.bytes = new Uint8Array(this.words.buffer, 0, planeBytes);
    this.row = new Float64Array(layers * sizes[0]);
  }

  async load(plane: number): Promise<void> {
    const { bytes, volume } = this;
    await volume.stream.read(volume.offset + plane * bytes.length, bytes);
    if (volume.isBigEndian) swapBytes(bytes, SCALAR_BYTES[volume.type]);
    this.samples = asNumbers(volume.type, bytes);
  }

  /** Whether a row of the plane is all zeros, as most of a segmentation's are. A neighbouring row may make it say no. */
  isBlank(row: number): boolean {
    const { words } = this;
    const rowBytes = this.bytes.length / this.volume.sizes[1];
    const end = Math.ceil(((row + 1) * rowBytes) / 4);
    for (let at = (row * rowBytes) >> 2; at < end; at++) if (words[at] !== 0) return false;
    return true;
  }

  /** The stored samples of a row of the plane, valid until the next call. */
  rowAt(row: number): Float64Array {
    const { length } = this.row;
    this.row.set(this.samples.subarray(row * length, (row + 1) * length));
    return this.row;
  }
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
