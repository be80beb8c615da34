// The coordinate system in a LAS file's records: well-known text, or GeoTIFF's keys.
import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { type CoordinateSystem, isInDegrees, parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { type Units, unitsOfLength } from '../../geometry/frame.ts';
import {
  GEOGRAPHIC_MODEL,
  type GeoKeys,
  KEYS,
  lengthUnitOfKeys,
  PROJECTED_MODEL,
  systemOfKeys,
  USER_DEFINED,
  withHeightsOfKeys,
} from '../georeference/geo-keys.ts';
import { registered } from '../georeference/registered.ts';
import { readTextField } from './header.ts';
import { encodeVariableRecord, MAX_PAYLOAD_BYTES, type VariableRecord } from './variable-records.ts';

const USER = 'LASF_Projection';
const [KEY_DIRECTORY, KEY_DOUBLES, WKT] = [34735, 34736, 2112];

export function isProjectionRecord({ user }: VariableRecord): boolean {
  return user === USER;
}

function payloadOf(records: VariableRecord[], id: number): Uint8Array {
  return records.find((record) => isProjectionRecord(record) && record.id === id)?.payload ?? new Uint8Array(0);
}

/** The keys that hold a number. */
function geoKeys(records: VariableRecord[]): GeoKeys {
  const [view, doubles] = [KEY_DIRECTORY, KEY_DOUBLES].map((id) => dataViewOf(payloadOf(records, id)));
  const keys = new Map<number, number>();
  for (let at = 8; at + 8 <= view.byteLength; at += 8) {
    const [key, record, , value] = [0, 2, 4, 6].map((field) => view.getUint16(at + field, true));
    if (record === 0) keys.set(key, value);
    else if (record === KEY_DOUBLES && 8 * value + 8 <= doubles.byteLength)
      keys.set(key, doubles.getFloat64(8 * value, true));
  }
  return keys;
}

export function systemOfRecords(records: VariableRecord[]): CoordinateSystem | undefined {
  const keys = geoKeys(records);
  const text = payloadOf(records, WKT);
  const written = parseCoordinateSystem(readTextField(text, 0, text.length));
  return written ? withHeightsOfKeys(written, keys) : systemOfKeys(keys);
}

/** For a file with no system. Where there is one, it has the units. */
export function unitsOfGeoKeys(records: VariableRecord[]): Units | undefined {
  const metres = lengthUnitOfKeys(geoKeys(records));
  return metres && !systemOfRecords(records)?.wkt ? unitsOfLength(metres) : undefined;
}

/** Well-known text, or keys for a code that the registry lacks. Undefined if neither can hold it. */
export function encodeProjectionRecord(
  crs: CoordinateSystem,
  bounds: Bounds | null,
  units?: Units,
): Uint8Array | undefined {
  const { wkt, epsg = 0, verticalEpsg } = registered(crs);
  if (wkt) {
    const text = new TextEncoder().encode(`${wkt}\0`);
    return text.length <= MAX_PAYLOAD_BYTES ? encodeVariableRecord(USER, WKT, text) : undefined;
  }
  if (epsg >= USER_DEFINED) return undefined;
  const isGeographic = isInDegrees(crs, bounds);
  const entries = [
    [KEYS.model, isGeographic ? GEOGRAPHIC_MODEL : PROJECTED_MODEL],
    [isGeographic ? KEYS.geographic : KEYS.projected, epsg],
    // Which foot is meant is left to the code.
    ...(units === 'm' && !isGeographic ? [[KEYS.units, 9001]] : []),
    ...(verticalEpsg && verticalEpsg < USER_DEFINED ? [[KEYS.vertical, verticalEpsg]] : []),
  ];
  const words = [1, 1, 0, entries.length, ...entries.flatMap(([key, value]) => [key, 0, 1, value])];
  return encodeVariableRecord(USER, KEY_DIRECTORY, bytesOf(Uint16Array.from(words)));
}
