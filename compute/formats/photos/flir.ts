// The block in which a FLIR radiometric JPEG keeps its sensor's counts and calibration. The layout is the one that
// ExifTool's tag tables describe.
import { InputError } from '../../core/errors.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { APP1, jpegSegments } from '../images/jpeg.ts';
import { decodePng, readPngHeader } from '../images/png.ts';
import { type ByteSource, hasSignature, joinBytes, readRange } from '../io/files.ts';
import { DAMAGED } from './photo.ts';
import { type Calibration, type Conditions, ZERO_CELSIUS } from './radiometry.ts';

/** "FLIR", a zero, a one, the segment's number and the last one's. */
const SEGMENT_HEAD_BYTES = 8;
const [ENTRY_BYTES, RAW_HEAD_BYTES, CAMERA_BYTES] = [32, 32, 0x310];
const [RAW_DATA, CAMERA_INFO] = [0x01, 0x20];

export interface FlirFrame {
  width: number;
  height: number;
  calibration: Calibration;
  /** As they were set in the camera. */
  conditions: Conditions;
  /** From the top row down. */
  counts(): Uint16Array;
}

/** Undefined for a JPEG that has no counts, or no calibration for them. */
export async function readFlirFrame(source: ByteSource): Promise<FlirFrame | undefined> {
  const parts: Uint8Array[] = [];
  for (const { marker, head, offset, length } of await jpegSegments(source))
    if (marker === APP1 && hasSignature(head, 'FLIR\0')) parts.push(await readRange(source, offset, length));
  const records = recordsOf(joinBytes(parts.map((part) => part.subarray(SEGMENT_HEAD_BYTES))));
  const [raw, camera] = [records.get(RAW_DATA), records.get(CAMERA_INFO)];
  if (!raw || raw.length <= RAW_HEAD_BYTES || !camera || camera.length < CAMERA_BYTES) return undefined;
  const settings = settingsOf(camera);
  const { r1, r2, b } = settings.calibration;
  if (!(r1 > 0 && r2 > 0 && b > 0)) return undefined;
  const [width, height] = [2, 4].map((at) => dataViewOf(raw).getUint16(at, isLittleEndian(raw)));
  return { width, height, ...settings, counts: () => countsOf(raw, width, height) };
}

/** A record starts with the 16-bit number 2, in its own byte order. */
function isLittleEndian(record: Uint8Array): boolean {
  return record[0] !== 0;
}

/** The first record of each type. */
function recordsOf(block: Uint8Array): Map<number, Uint8Array> {
  const records = new Map<number, Uint8Array>();
  if (block.length < 32 || !(hasSignature(block, 'FFF\0') || hasSignature(block, 'AFF\0'))) return records;
  const view = dataViewOf(block);
  // The version is between 100 and 199.
  const isLittle = view.getUint32(0x14) > 0xffff;
  const [first, count] = [0x18, 0x1c].map((at) => view.getUint32(at, isLittle));
  for (let at = first; at + ENTRY_BYTES <= Math.min(block.length, first + ENTRY_BYTES * count); at += ENTRY_BYTES) {
    const type = view.getUint16(at, isLittle);
    const [offset, length] = [12, 16].map((field) => view.getUint32(at + field, isLittle));
    if (!records.has(type)) records.set(type, block.subarray(offset, offset + length));
  }
  return records;
}

function settingsOf(camera: Uint8Array): Pick<FlirFrame, 'calibration' | 'conditions'> {
  const [view, isLittle] = [dataViewOf(camera), isLittleEndian(camera)];
  const float = (at: number): number => view.getFloat32(at, isLittle);
  const celsius = (at: number): number => float(at) - ZERO_CELSIUS;
  return {
    calibration: {
      r1: float(0x58),
      b: float(0x5c),
      f: float(0x60),
      o: view.getInt32(0x308, isLittle),
      r2: float(0x30c),
      alphas: [float(0x70), float(0x74)],
      betas: [float(0x78), float(0x7c)],
      x: float(0x80),
    },
    conditions: {
      emissivity: float(0x20),
      distance: float(0x24),
      reflectedTemperature: celsius(0x28),
      airTemperature: celsius(0x2c),
      windowTemperature: celsius(0x30),
      windowTransmission: float(0x34) || 1,
      // Some cameras store a fraction, and some a percentage.
      humidity: float(0x3c) > 2 ? float(0x3c) : 100 * float(0x3c),
    },
  };
}

function countsOf(raw: Uint8Array, width: number, height: number): Uint16Array {
  const body = raw.subarray(RAW_HEAD_BYTES);
  if (!hasSignature(body, '\x89PNG')) {
    if (body.length < 2 * width * height) throw new InputError(DAMAGED);
    const [view, isLittle] = [dataViewOf(body), isLittleEndian(raw)];
    return new Uint16Array(width * height).map((_, at) => view.getUint16(2 * at, isLittle));
  }
  const header = readPngHeader(body);
  if (header.width !== width || header.height !== height) throw new InputError(DAMAGED);
  const { samples, channels } = decodePng(body);
  if (channels !== 1 || !(samples instanceof Uint16Array)) throw new InputError(DAMAGED);
  // Most cameras put their bytes into the PNG the wrong way round, and nothing says which do.
  const swapped = samples.map((count) => (count << 8) | (count >> 8));
  const roughness = (counts: Uint16Array): number =>
    counts.reduce((sum, count, at) => sum + Math.abs(count - (counts[at - 1] ?? count)), 0);
  return roughness(samples) < roughness(swapped) ? samples : swapped;
}
