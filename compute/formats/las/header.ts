import { InputError } from '../../core/errors.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { cutShort, hasSignature } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import { POINT_FORMATS } from './point-formats.ts';

/** Byte offsets in the public header block. */
export const AT = {
  globalEncoding: 6,
  versionMajor: 24,
  versionMinor: 25,
  software: 58,
  headerBytes: 94,
  pointOffset: 96,
  recordCount: 100,
  pointFormat: 104,
  stride: 105,
  legacyPointCount: 107,
  legacyReturnCounts: 111,
  scale: 131,
  offset: 155,
  bounds: 179,
  waveformOffset: 227,
  extendedRecordOffset: 235,
  extendedRecordCount: 243,
  pointCount: 247,
  returnCounts: 255,
  timeRange: 375,
} as const;

export const LEGACY_HEADER_BYTES = 227;
export const HEADER_BYTES = 375;
/** Of LAS 1.5, which adds the range of the times and their offset. */
export const TIMED_HEADER_BYTES = 393;
export const COMPRESSED = 0x80;
const COMPRESSION_BITS = 0xc0;

export interface LasGrid {
  scale: Vec3;
  offset: Vec3;
}

export interface LasHeader extends LasGrid {
  /** Whether the header has the fields that LAS 1.4 added. */
  isExtended: boolean;
  headerBytes: number;
  pointOffset: number;
  recordCount: number;
  pointFormat: number;
  isCompressed: boolean;
  stride: number;
  pointCount: number;
  extendedRecordCount: number;
  /** Zero if there are no extended records. */
  extendedRecordOffset: number;
}

export function parseLasHeader(bytes: Uint8Array): LasHeader {
  if (!hasSignature(bytes, 'LASF')) throw new InputError('not a LAS file: it does not begin with "LASF"');
  if (bytes.length < LEGACY_HEADER_BYTES) throw cutShort('it ends inside the LAS header');
  const view = dataViewOf(bytes);
  const [major, minor] = [bytes[AT.versionMajor], bytes[AT.versionMinor]];
  if (major !== 1 || minor > 5) throw new InputError(`LAS ${major}.${minor} is not supported; versions 1.0 to 1.5 are`);
  const headerBytes = view.getUint16(AT.headerBytes, true);
  const isExtended = minor >= 4 && headerBytes >= HEADER_BYTES;
  if (isExtended && bytes.length < HEADER_BYTES) throw cutShort('it ends inside the LAS header');

  const extendedRecordCount = isExtended ? view.getUint32(AT.extendedRecordCount, true) : 0;
  const header: LasHeader = {
    isExtended,
    headerBytes,
    pointOffset: view.getUint32(AT.pointOffset, true),
    recordCount: view.getUint32(AT.recordCount, true),
    pointFormat: bytes[AT.pointFormat] & ~COMPRESSION_BITS,
    isCompressed: (bytes[AT.pointFormat] & COMPRESSION_BITS) !== 0,
    stride: view.getUint16(AT.stride, true),
    pointCount:
      (isExtended && Number(view.getBigUint64(AT.pointCount, true))) || view.getUint32(AT.legacyPointCount, true),
    scale: vec3((axis) => view.getFloat64(AT.scale + 8 * axis, true)),
    offset: vec3((axis) => view.getFloat64(AT.offset + 8 * axis, true)),
    extendedRecordCount,
    extendedRecordOffset: extendedRecordCount > 0 ? Number(view.getBigUint64(AT.extendedRecordOffset, true)) : 0,
  };
  checkHeader(header);
  return header;
}

function checkHeader({ pointFormat, stride, headerBytes, pointOffset, scale, offset }: LasHeader): void {
  const damaged = (cause: string): InputError => new InputError(`the LAS header is damaged: ${cause}`);
  const format = POINT_FORMATS[pointFormat];
  if (!format) throw damaged(`there is no point format ${pointFormat}`);
  if (stride < format.bytes)
    throw damaged(`point format ${pointFormat} needs ${format.bytes} bytes a point, not ${stride}`);
  if (headerBytes < LEGACY_HEADER_BYTES || pointOffset < headerBytes)
    throw damaged('the points start inside the header');
  if (scale.includes(0) || ![...scale, ...offset].every((value) => Math.abs(value) < 1e12)) {
    throw damaged('its scale or offset is not a usable number');
  }
}

/** A fixed-width text field, which ends at its first NUL. */
export function readTextField(bytes: Uint8Array, at: number, width: number): string {
  return decodeText(bytes.subarray(at, at + width))
    .replace(/\0.*/s, '')
    .trim();
}

export function writeTextField(bytes: Uint8Array, at: number, width: number, text: string): void {
  new TextEncoder().encodeInto(text, bytes.fill(0, at, at + width).subarray(at, at + width));
}
