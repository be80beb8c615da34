// What joining clouds and writing them must both know of LAS's fields.
import { dataViewOf } from '../../core/scalars.ts';

export const GPS_TIME = 'gps_time';
export const RETURN_NUMBER = 'return_number';
export const RETURN_COUNT = 'number_of_returns';
/** In whole degrees, in point formats 0 to 5. */
export const SCAN_ANGLE_RANK = 'scan_angle_rank';
/** In steps of `SCAN_ANGLE_STEP` degrees, in the later formats. */
export const SCAN_ANGLE = 'scan_angle';
export const SCAN_ANGLE_STEP = 0.006;

/** The flags of the header's global encoding. */
export const ENCODING = {
  standardTime: 1,
  internalWaveforms: 2,
  externalWaveforms: 4,
  wkt: 16,
  timeOffset: 64,
} as const;
export const STANDARD_EPOCH = 1e9;
const [ENCODING_AT, VERSION_AT, TIME_OFFSET_AT] = [6, 25, 391];

/** The GPS second from which a header counts its times. Undefined where they are seconds of an unnamed week. */
export function timeEpochOf(head: Uint8Array): number | undefined {
  const hasOffset =
    head[VERSION_AT] >= 5 && head[ENCODING_AT] & ENCODING.timeOffset && head.length > TIME_OFFSET_AT + 1;
  if (hasOffset) return 1e6 * dataViewOf(head).getUint16(TIME_OFFSET_AT, true);
  return head[ENCODING_AT] & ENCODING.standardTime ? STANDARD_EPOCH : undefined;
}
