import { InputError } from '../../core/errors.ts';
import { bytesOf, dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { Room } from '../../geometry/cloud/workspace.ts';
import { type ByteSource, cutShort, joinBytes, readRange } from '../io/files.ts';
import type { LasHeader } from '../las/header.ts';
import type { VariableRecord } from '../las/variable-records.ts';
import { INTEGER_MODEL_BYTES, type LazKernels, STREAM_MARGIN, startLazKernels } from './codec/kernels.ts';

export const LASZIP_USER = 'laszip encoded';
export const [CHUNK_SIZE_AT, ITEM_COUNT_AT, ITEMS_AT, ITEM_BYTES] = [12, 32, 34, 6];
export const VARIABLE_CHUNKS = 0xffffffff;
const UNCHUNKED = 1;
const DECODED_FORMATS = [0, 1, 2, 3, 6, 7, 8];
/** The most that a chunk takes in the table. */
const ENTRY_BYTES = 16;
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
  /** The file's number for its first point. */
  first: number;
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

  const coded = await readRange(source, tableOffset + 8, ENTRY_BYTES * (chunkCount + 1));
  const { room, kernels, at } = await tableCodec(coded.length);
  room.bytesAt(at, coded.length).set(coded);
  const table = kernels.openReader(at, at + coded.length);
  const chunks: LazChunk[] = [];
  let [offset, left, count, bytes] = [start, header.pointCount, 0, 0];
  for (let index = 0; index < chunkCount && left > 0; index++) {
    count = chunkSize === VARIABLE_CHUNKS ? kernels.readInteger(table, 0, count) >>> 0 : chunkSize;
    bytes = kernels.readInteger(table, 1, bytes) >>> 0;
    const held = Math.min(count, left);
    if (kernels.isOverrun(table) || offset + bytes > tableOffset || held > MAX_POINTS_PER_BYTE * bytes) throw damaged();
    if (bytes > MAX_CHUNK_BYTES) {
      throw new InputError(`a LAZ chunk takes over ${MAX_CHUNK_BYTES / MEGABYTE} MB, which is the limit`);
    }
    if (held > 0) chunks.push({ offset, bytes, count: held, first: header.pointCount - left });
    offset += bytes;
    left -= held;
  }
  if (left > 0) {
    const { pointCount } = header;
    throw cutShort(`its header promises ${counted(pointCount, 'point')}, but it holds ${grouped(pointCount - left)}`);
  }
  return chunks;
}

export async function encodeChunkTable(chunks: readonly ChunkSize[], hasCounts: boolean): Promise<Uint8Array> {
  const head = bytesOf(Uint32Array.of(0, chunks.length));
  if (chunks.length === 0) return head;
  const most = ENTRY_BYTES * (chunks.length + 1);
  const { room, kernels, at } = await tableCodec(most);
  const table = kernels.openWriter(at + most);
  let last: ChunkSize = { count: 0, bytes: 0 };
  for (const chunk of chunks) {
    if (hasCounts) kernels.writeInteger(table, 0, last.count, chunk.count);
    kernels.writeInteger(table, 1, last.bytes, chunk.bytes);
    last = chunk;
  }
  const size = kernels.closeWriter(table);
  return joinBytes([head, room.bytesAt(at + most - size, size)]);
}

/** With room for a stream of so many bytes from the address `at`. */
async function tableCodec(bytes: number): Promise<{ room: Room; kernels: LazKernels; at: number }> {
  const room = await Room.apart(INTEGER_MODEL_BYTES + STREAM_MARGIN + bytes);
  const kernels = await startLazKernels(room);
  kernels.startIntegers(room.take(INTEGER_MODEL_BYTES));
  return { room, kernels, at: room.take(STREAM_MARGIN + bytes) + STREAM_MARGIN };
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
