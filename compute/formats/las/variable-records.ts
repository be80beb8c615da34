import { dataViewOf } from '../../core/scalars.ts';
import { type LasHeader, readTextField, writeTextField } from './header.ts';

const RECORD_HEADER_BYTES = 54;
export const EXTENDED_HEADER_BYTES = 60;
export const MAX_PAYLOAD_BYTES = 65_535;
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
    records.push(recordOf(head.subarray(at, end)));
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

export function encodeExtendedRecord(user: string, id: number, payload: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(EXTENDED_HEADER_BYTES + payload.length);
  bytes.set(encodeVariableRecord(user, id, new Uint8Array(0)));
  dataViewOf(bytes).setBigUint64(LENGTH_AT, BigInt(payload.length), true);
  bytes.set(payload, EXTENDED_HEADER_BYTES);
  return bytes;
}

/** The records that follow the points, whose lengths have 64 bits. One that overstates its length has what is left. */
export function parseExtendedRecords(tail: Uint8Array, { extendedRecordCount }: LasHeader): VariableRecord[] {
  const records: VariableRecord[] = [];
  for (let at = 0; records.length < extendedRecordCount && at + EXTENDED_HEADER_BYTES <= tail.length; ) {
    const end = at + EXTENDED_HEADER_BYTES + Number(dataViewOf(tail).getBigUint64(at + LENGTH_AT, true));
    records.push(recordOf(tail.subarray(at, end), EXTENDED_HEADER_BYTES));
    at = end;
  }
  return records;
}

export function isWaveformRecord({ user, id }: VariableRecord): boolean {
  return user === 'LASF_Spec' && id === 65_535;
}

export function recordOf(bytes: Uint8Array, headerBytes = RECORD_HEADER_BYTES): VariableRecord {
  const id = dataViewOf(bytes).getUint16(ID_AT, true);
  return { user: readTextField(bytes, USER_AT, 16), id, bytes, payload: bytes.subarray(headerBytes) };
}
