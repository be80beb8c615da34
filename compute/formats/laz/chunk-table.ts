import { InputError } from '../../core/errors.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import type { LasHeader } from '../las/header.ts';
import type { VariableRecord } from '../las/variable-records.ts';
import { IntegerDecoder } from './integer-decoder.ts';

export const LASZIP_USER = 'laszip encoded';
export const [CHUNK_SIZE_AT, ITEM_COUNT_AT, ITEMS_AT, ITEM_BYTES] = [12, 32, 34, 6];
export const VARIABLE_CHUNKS = 0xffffffff;
const UNCHUNKED = 1;
const DECODED_FORMATS = [0, 1, 2, 3, 6, 7, 8];
const MAX_CHUNKS = 4_000_000;
const MAX_CHUNK_BYTES = 512 * MEGABYTE;
/** Real points take over a byte each, and even a repeated one takes over a thousandth. */
const MAX_POINTS_PER_BYTE = 1000;

export interface ChunkSize {
  bytes: number;
  count: number;
}

export interface LazChunk extends ChunkSize {
  offset: number;
}

export function isLaszipRecord({ user }: Pick<VariableRecord, 'user'>): boolean {
  return user === LASZIP_USER;
}

export async function readChunkTable(
  source: ByteSource,
  header: LasHeader,
  records: VariableRecord[],
): Promise<LazChunk[]> {
  const chunkSize = chunkSizeOf(header, records);
  if (header.pointCount === 0) return [];
  const damaged = (): InputError => new InputError('the LAZ table of chunks is damaged');
  const start = header.pointOffset + 8;
  const tableOffset = await findTable(source, header);
  const chunkCount = dataViewOf(await readRange(source, tableOffset, 8)).getUint32(4, true);
  if (chunkCount > MAX_CHUNKS) throw damaged();

  const table = new IntegerDecoder(await readRange(source, tableOffset + 8, 16 * chunkCount + 16));
  const chunks: LazChunk[] = [];
  let [offset, left, count, bytes] = [start, header.pointCount, 0, 0];
  for (let index = 0; index < chunkCount && left > 0; index++) {
    count = chunkSize === VARIABLE_CHUNKS ? table.next(count, 0) : chunkSize;
    bytes = table.next(bytes, 1);
    const held = Math.min(count, left);
    if (table.isOverrun || offset + bytes > tableOffset || held > MAX_POINTS_PER_BYTE * bytes) throw damaged();
    if (bytes > MAX_CHUNK_BYTES) {
      throw new InputError(`a LAZ chunk takes over ${MAX_CHUNK_BYTES / MEGABYTE} MB, which is the limit`);
    }
    if (held > 0) chunks.push({ offset, bytes, count: held });
    offset += bytes;
    left -= held;
  }
  if (left > 0) {
    const { pointCount } = header;
    throw cutShort(`its header promises ${counted(pointCount, 'point')}, but it holds ${grouped(pointCount - left)}`);
  }
  return chunks;
}

function chunkSizeOf({ pointFormat, stride }: LasHeader, records: VariableRecord[]): number {
  const payload = records.find(isLaszipRecord)?.payload;
  if (!payload || payload.length < ITEMS_AT + ITEM_BYTES || dataViewOf(payload).getUint16(ITEM_COUNT_AT, true) === 0) {
    throw new InputError('the points are marked as compressed, but the file has no LASzip record');
  }
  const view = dataViewOf(payload);
  const refuse = (what: string): InputError =>
    new InputError(`LAZ ${what} is not supported; unpack it to LAS with laszip or PDAL`);
  if (!DECODED_FORMATS.includes(pointFormat)) throw refuse(`with waveforms (point format ${pointFormat})`);
  const version = view.getUint16(ITEMS_AT + 4, true);
  if (view.getUint16(0, true) === UNCHUNKED || version < 2) throw refuse('from LASzip 1');
  if (version > 3) throw refuse(`of compression version ${version}`);
  let itemBytes = 0;
  const end = Math.min(payload.length, ITEMS_AT + ITEM_BYTES * view.getUint16(ITEM_COUNT_AT, true));
  for (let at = ITEMS_AT; at + ITEM_BYTES <= end; at += ITEM_BYTES) itemBytes += view.getUint16(at + 2, true);
  if (itemBytes !== stride) throw new InputError("the header and the LASzip record disagree on a point's size");
  return view.getUint32(CHUNK_SIZE_AT, true);
}

async function findTable(source: ByteSource, { pointOffset, pointCount }: LasHeader): Promise<number> {
  // A writer that could not go back leaves -1 before the points, and the true place at the file's end.
  for (const at of [pointOffset, source.size - 8]) {
    const bytes = await readRange(source, at, 8);
    const offset = bytes.length === 8 ? Number(dataViewOf(bytes).getBigInt64(0, true)) : 0;
    if (offset >= pointOffset + 8 && offset + 8 <= source.size) return offset;
    if (offset !== -1) break;
  }
  throw cutShort(`its header promises ${counted(pointCount, 'point')}, but it ends before its table of chunks`);
}
