import { dataViewOf } from '../../core/scalars.ts';
import type { Units } from '../../geometry/layer.ts';
import { type LasHeader, readTextField, writeTextField } from './header.ts';

const RECORD_HEADER_BYTES = 54;
const [USER_AT, ID_AT, LENGTH_AT] = [2, 18, 20];

export interface VariableRecord {
  user: string;
  id: number;
  /** The whole record, header and all. */
  bytes: Uint8Array;
  payload: Uint8Array;
}

/** The records between the header and the points. Some writers overstate their number. */
export function parseVariableRecords(head: Uint8Array, header: LasHeader): VariableRecord[] {
  const view = dataViewOf(head);
  const records: VariableRecord[] = [];
  for (let at = header.headerBytes; records.length < header.recordCount && at + RECORD_HEADER_BYTES <= head.length; ) {
    const end = at + RECORD_HEADER_BYTES + view.getUint16(at + LENGTH_AT, true);
    if (end > head.length) break;
    records.push({
      user: readTextField(head, at + USER_AT, 16),
      id: view.getUint16(at + ID_AT, true),
      bytes: head.subarray(at, end),
      payload: head.subarray(at + RECORD_HEADER_BYTES, end),
    });
    at = end;
  }
  return records;
}

export function encodeVariableRecord(user: string, id: number, payload: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(RECORD_HEADER_BYTES + payload.length);
  writeTextField(bytes, USER_AT, 16, user);
  dataViewOf(bytes).setUint16(ID_AT, id, true);
  dataViewOf(bytes).setUint16(LENGTH_AT, payload.length, true);
  bytes.set(payload, RECORD_HEADER_BYTES);
  return bytes;
}

const GEO_KEY_DIRECTORY = 34735;
const PROJECTED_UNITS_KEY = 3076;
const WKT = 2112;
/** EPSG's codes for the metre, the foot and the US survey foot. */
const EPSG_UNITS: Record<number, Units> = { 9001: 'm', 9002: 'ft', 9003: 'ft' };

/** The length unit of a projected coordinate system, where the file states one. */
export function unitsOfRecords(records: VariableRecord[]): Units {
  for (const { user, id, payload } of records) {
    if (user !== 'LASF_Projection') continue;
    if (id === GEO_KEY_DIRECTORY) {
      const view = dataViewOf(payload);
      for (let at = 8; at + 8 <= payload.length; at += 8) {
        if (view.getUint16(at, true) === PROJECTED_UNITS_KEY)
          return EPSG_UNITS[view.getUint16(at + 6, true)] ?? 'unknown';
      }
    } else if (id === WKT) {
      const unit = /PROJECTION\[.*?UNIT\["([^"]*)"/s.exec(readTextField(payload, 0, payload.length))?.[1] ?? '';
      if (/f(oo|ee)t/i.test(unit)) return 'ft';
      if (/^met(er|re)/i.test(unit)) return 'm';
    }
  }
  return 'unknown';
}
