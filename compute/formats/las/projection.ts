// The coordinate system in a LAS file's records: well-known text, or GeoTIFF's keys.
import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import {
  type CoordinateSystem,
  isInDegrees,
  parseCoordinateSystem,
  systemOfEpsg,
} from '../../geometry/coordinate-system.ts';
import type { Units } from '../../geometry/frame.ts';
import { readTextField } from './header.ts';
import { encodeVariableRecord, MAX_PAYLOAD_BYTES, type VariableRecord } from './variable-records.ts';

const USER = 'LASF_Projection';
const [KEY_DIRECTORY, WKT] = [34735, 2112];
const KEYS = { model: 1024, geographic: 2048, projected: 3072, units: 3076, vertical: 4096 };
const [PROJECTED_MODEL, GEOGRAPHIC_MODEL] = [1, 2];
const USER_DEFINED = 32767;
/** EPSG's codes for the metre, the foot and the US survey foot. */
const EPSG_UNITS: Record<number, Units> = { 9001: 'm', 9002: 'ft', 9003: 'ft' };

export function isProjectionRecord({ user }: VariableRecord): boolean {
  return user === USER;
}

function payloadOf(records: VariableRecord[], id: number): Uint8Array {
  return records.find((record) => isProjectionRecord(record) && record.id === id)?.payload ?? new Uint8Array(0);
}

/** The keys whose values are in the directory itself. */
function geoKeys(records: VariableRecord[]): Map<number, number> {
  const view = dataViewOf(payloadOf(records, KEY_DIRECTORY));
  const keys = new Map<number, number>();
  for (let at = 8; at + 8 <= view.byteLength; at += 8) {
    if (view.getUint16(at + 2, true) === 0) keys.set(view.getUint16(at, true), view.getUint16(at + 6, true));
  }
  return keys;
}

export function systemOfRecords(records: VariableRecord[]): CoordinateSystem | undefined {
  const keys = geoKeys(records);
  const codeOf = (key: number): number | undefined =>
    ((keys.get(key) ?? 0) % USER_DEFINED && keys.get(key)) || undefined;
  const isProjected = keys.get(KEYS.model) === PROJECTED_MODEL || Boolean(keys.get(KEYS.projected));
  const epsg = codeOf(isProjected ? KEYS.projected : KEYS.geographic);
  const coded = epsg ? systemOfEpsg(epsg, codeOf(KEYS.vertical)) : undefined;
  const text = payloadOf(records, WKT);
  const written = parseCoordinateSystem(readTextField(text, 0, text.length));
  return written ? { ...coded, ...written } : coded;
}

export function unitsOfGeoKeys(records: VariableRecord[]): Units | undefined {
  return EPSG_UNITS[geoKeys(records).get(KEYS.units) ?? 0];
}

/** Well-known text where the system has it, or else keys. Undefined if neither can hold it. */
export function encodeProjectionRecord(
  crs: CoordinateSystem,
  bounds: Bounds | null,
  units?: Units,
): Uint8Array | undefined {
  const { wkt, epsg = 0, verticalEpsg } = crs;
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
