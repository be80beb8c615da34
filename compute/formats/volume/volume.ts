// What the formats of volumes share: a dense array of samples, placed in a patient's space.
import { InputError } from '../../core/errors.ts';
import { asNumbers, type NumberArray, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import type { FileLayout } from '../../geometry/grid-frame.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { cutShort } from '../io/files.ts';
import type { ByteStream } from './byte-stream.ts';

const MAX_PLANE_BYTES = 2 ** 28;
/** Each volume of a series becomes an attribute. */
const MAX_SERIES = 2048;

/** In LPS: x runs to the patient's left, y to the back and z to the head. */
export interface PatientPlacement {
  /** Along the file's axes, the fastest first. */
  sizes: Vec3;
  /** From one sample to the next along each of them. */
  steps: [Vec3, Vec3, Vec3];
  firstCentre: Vec3;
}

export interface VolumeFile extends PatientPlacement {
  stream: ByteStream;
  offset: number;
  type: ScalarType;
  isBigEndian: boolean;
  /** Samples for each voxel, side by side. */
  layers: number;
  /** Whole volumes, one after another, as in a time series. */
  repeats: number;
  /** A sample means `stored * scale + offset`. */
  scaling?: { scale: number; offset: number };
  /** The file says that it holds grey values, however much they look like labels. */
  isGrey?: boolean;
  /** Present, if only empty, where the file says that it holds labels. */
  segments?: VoxelMaterial[];
  /** What the file says that its values are, if they are a tool's measure of a solid and zero elsewhere. */
  measure?: string;
  /** What a writer needs of the header, besides the order of its axes. */
  conventions: Omit<FileLayout, 'fileAxes' | 'isReversed'>;
}

/** Where a volume's samples are, and how they are stored. */
export type SampleSource = Pick<VolumeFile, 'stream' | 'offset' | 'type' | 'isBigEndian'>;

export function checkSizes(sizes: number[], repeats = 1): void {
  if (!sizes.every((size) => Number.isInteger(size) && size >= 1))
    throw new InputError("the volume's sizes are damaged");
  if (Math.max(...sizes) > MAX_GRID_SIDE)
    throw new InputError(
      `the volume is ${sizes.map(grouped).join(' x ')} voxels, and the limit is ${grouped(MAX_GRID_SIDE)} a side`,
    );
  if (repeats > MAX_SERIES)
    throw new InputError(`the series has ${grouped(repeats)} volumes, and the limit is ${grouped(MAX_SERIES)}`);
}

export function notScalars(components: number): InputError {
  return new InputError(
    `each voxel has ${grouped(components)} values, as colours or vectors do; only labels and grey values are read`,
  );
}

/** Reads one plane of the two fastest axes at a time. The planes of a series are counted on from volume to volume. */
export class PlaneReader {
  private readonly words: Int32Array;
  private readonly bytes: Uint8Array;
  private readonly row: Float64Array;
  private samples: NumberArray = new Uint8Array(0);

  constructor(private readonly volume: VolumeFile) {
    const { sizes, layers, repeats, type, stream, offset } = volume;
    checkSizes(sizes, repeats);
    const planeBytes = sizes[0] * sizes[1] * layers * SCALAR_BYTES[type];
    if (offset < 0 || offset + planeBytes * sizes[2] * repeats > stream.size)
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
    this.row.set(this.storedRowAt(row));
    return this.row;
  }

  /** The same in the file's own type, to copy as a whole. */
  storedRowAt(row: number): NumberArray {
    const { length } = this.row;
    return this.samples.subarray(row * length, (row + 1) * length);
  }
}

/** Reverses the bytes of each sample, in place. */
export function swapBytes(bytes: Uint8Array, size: number): Uint8Array {
  for (let low = 0, high = size - 1; low < high; low++, high--) {
    for (let at = 0; at < bytes.length; at += size) {
      const byte = bytes[at + low];
      bytes[at + low] = bytes[at + high];
      bytes[at + high] = byte;
    }
  }
  return bytes;
}
