import { SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { COLOR } from '../../geometry/attribute.ts';
import {
  GPS_TIME,
  RETURN_COUNT,
  RETURN_NUMBER,
  SCAN_ANGLE,
  SCAN_ANGLE_RANK,
} from '../../geometry/cloud/las-metadata.ts';
import type { RecordField } from '../../geometry/records.ts';

export const COORDINATE_BYTES = 12;
export const FIRST_EXTENDED_FORMAT = 6;

/** A named value, or one byte shared by bit fields of the given widths, lowest bits first. */
type Part = [name: string, type: ScalarType, components?: number] | Record<string, number>;

const LEGACY_CORE: Part[] = [
  ['intensity', 'uint16'],
  { [RETURN_NUMBER]: 3, [RETURN_COUNT]: 3, scan_direction: 1, edge_of_flight_line: 1 },
  { classification: 5, classification_flags: 3 },
  [SCAN_ANGLE_RANK, 'int8'],
  ['user_data', 'uint8'],
  ['point_source_id', 'uint16'],
];
const TIME: Part[] = [[GPS_TIME, 'float64']];
const CORE: Part[] = [
  ['intensity', 'uint16'],
  { [RETURN_NUMBER]: 4, [RETURN_COUNT]: 4 },
  { classification_flags: 4, scanner_channel: 2, scan_direction: 1, edge_of_flight_line: 1 },
  ['classification', 'uint8'],
  ['user_data', 'uint8'],
  [SCAN_ANGLE, 'int16'],
  ['point_source_id', 'uint16'],
  ...TIME,
];
const RGB: Part[] = [[COLOR, 'uint16', 3]];
const INFRARED: Part[] = [['near_infrared', 'uint16']];
const WAVE: Part[] = [
  ['wave_descriptor', 'uint8'],
  ['wave_offset', 'uint64'],
  ['wave_size', 'uint32'],
  ['wave_return_location', 'float32'],
  ['wave_direction', 'float32', 3],
];

export interface PointFormat {
  /** Everything after x, y and z. */
  fields: RecordField[];
  bytes: number;
}

function pointFormat(...groups: Part[][]): PointFormat {
  const fields: RecordField[] = [];
  let bytes = COORDINATE_BYTES;
  for (const part of groups.flat()) {
    if (Array.isArray(part)) {
      const [name, type, components = 1] = part;
      fields.push({
        name,
        type,
        components,
        offsets: Array.from({ length: components }, (_, c) => bytes + c * SCALAR_BYTES[type]),
      });
      bytes += components * SCALAR_BYTES[type];
    } else {
      let shift = 0;
      for (const [name, width] of Object.entries(part)) {
        fields.push({ name, type: 'uint8', components: 1, offsets: [bytes], bits: { shift, width } });
        shift += width;
      }
      bytes++;
    }
  }
  return { fields, bytes };
}

/** Point data record formats 0 to 10 of LAS 1.4. */
export const POINT_FORMATS: PointFormat[] = [
  pointFormat(LEGACY_CORE),
  pointFormat(LEGACY_CORE, TIME),
  pointFormat(LEGACY_CORE, RGB),
  pointFormat(LEGACY_CORE, TIME, RGB),
  pointFormat(LEGACY_CORE, TIME, WAVE),
  pointFormat(LEGACY_CORE, TIME, RGB, WAVE),
  pointFormat(CORE),
  pointFormat(CORE, RGB),
  pointFormat(CORE, RGB, INFRARED),
  pointFormat(CORE, WAVE),
  pointFormat(CORE, RGB, INFRARED, WAVE),
];
