// A scan's points lie in packets, each with the next few bytes of every channel's stream of bits.
import { InputError } from '../../core/errors.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { cutShort, joinBytes, readRange } from '../io/files.ts';
import type { Pages } from './pages.ts';
import type { Channel, E57Scan } from './scans.ts';

export const [POINT_SECTION, SECTION_HEADER_BYTES] = [1, 32];
export const [DATA_PACKET, LAST_PACKET_TYPE, LENGTHS_AT] = [1, 2, 6];
export const MAX_PACKET_BYTES = 65_536;
const BLOCK_BYTES = MEGABYTE;
const BATCH_POINTS = 32_768;
/** How far one channel may run ahead of another. */
const MAX_PENDING_BYTES = 256 * MEGABYTE;
/** Values are read a word at a time, which may reach past a stream's end. */
const PADDING = new Uint8Array(12);

/** Each channel's stored values for a run of points: an integer's are not yet scaled. */
export interface Values {
  count: number;
  channels: Float64Array[];
  /** How far through the scan they are. */
  fraction: number;
}

interface PacketHeader {
  bytes: number;
  /** Where each channel's bytes start in the packet, and where the last one's end. Absent unless it holds data. */
  starts?: number[];
}

function damaged(): InputError {
  return new InputError("the file is damaged: a scan's points are not where its XML says");
}

async function sectionOf(pages: Pages, scan: E57Scan): Promise<[start: number, end: number]> {
  const start = pages.logical(scan.fileOffset);
  if (!Number.isInteger(start) || start + SECTION_HEADER_BYTES > pages.size) throw damaged();
  const header = dataViewOf(await readRange(pages, start, SECTION_HEADER_BYTES));
  if (header.getUint8(0) !== POINT_SECTION) throw damaged();
  const end = Math.min(pages.size, start + Number(header.getBigUint64(8, true)));
  return [pages.logical(Number(header.getBigUint64(16, true))), end];
}

function parsePacket(bytes: Uint8Array, channelCount: number): PacketHeader {
  if (bytes.length < 4 || bytes[0] > LAST_PACKET_TYPE) throw damaged();
  const view = dataViewOf(bytes);
  const length = view.getUint16(2, true) + 1;
  if (bytes[0] !== DATA_PACKET) return { bytes: length };
  const starts = [LENGTHS_AT + 2 * channelCount];
  if (bytes.length < starts[0] || view.getUint16(4, true) !== channelCount) throw damaged();
  for (let c = 0; c < channelCount; c++) starts.push(starts[c] + view.getUint16(LENGTHS_AT + 2 * c, true));
  if (starts[channelCount] > length) throw damaged();
  return { bytes: length, starts };
}

export async function* scanValues(pages: Pages, scan: E57Scan): AsyncGenerator<Values> {
  const { channels } = scan;
  let [at, end] = await sectionOf(pages, scan);
  const streams = channels.map(() => ({ pieces: [] as Uint8Array[], bit: 0 }));
  const buffers = channels.map(() => new Float64Array(Math.min(BATCH_POINTS, scan.count)));
  for (let done = 0; done < scan.count; ) {
    if (at >= end) throw cutShort(`a scan promises ${counted(scan.count, 'point')}, but holds ${grouped(done)}`);
    const block = await readRange(pages, at, Math.min(BLOCK_BYTES, end - at));
    const isLast = at + block.length === end;
    let used = 0;
    while (used < block.length - (isLast ? 0 : MAX_PACKET_BYTES)) {
      const { bytes, starts } = parsePacket(block.subarray(used), channels.length);
      for (const [c, { pieces }] of starts ? streams.entries() : []) {
        if (starts && channels[c].bits > 0) pieces.push(block.subarray(used + starts[c], used + starts[c + 1]));
      }
      used += bytes;
    }
    at += used;

    const pending = streams.map(({ pieces }) => joinBytes([...pieces, PADDING]));
    if (pending.reduce((sum, bytes) => sum + bytes.length, 0) > MAX_PENDING_BYTES) throw damaged();
    const wholeValues = channels.map(({ bits }, c) =>
      bits > 0 ? Math.floor((8 * (pending[c].length - PADDING.length) - streams[c].bit) / bits) : Infinity,
    );
    for (let left = Math.min(scan.count - done, ...wholeValues); left > 0; left -= BATCH_POINTS) {
      const count = Math.min(left, BATCH_POINTS);
      const values = channels.map((channel, c) =>
        unpack(channel, pending[c], streams[c].bit, buffers[c].subarray(0, count)),
      );
      for (const [c, stream] of streams.entries()) stream.bit += count * channels[c].bits;
      done += count;
      yield { count, channels: values, fraction: done / scan.count };
    }
    for (const [c, stream] of streams.entries()) {
      stream.pieces = [pending[c].subarray(Math.floor(stream.bit / 8), -PADDING.length)];
      stream.bit %= 8;
    }
  }
}

/**
 * The points that lie wholly inside some of the packets. A packet does not say which points it has,
 * so the headers of all before it are read too: no more than `maxPackets`.
 */
export async function* spreadValues(
  pages: Pages,
  scan: E57Scan,
  wanted: number,
  maxPackets: number,
): AsyncGenerator<Values> {
  const { channels } = scan;
  let [at, end] = await sectionOf(pages, scan);
  const bitsBefore = channels.map(() => 0);
  const packets: { at: number; header: Required<PacketHeader>; firstBits: number[]; count: number }[] = [];
  for (let seen = 0; seen < maxPackets && at < end; seen++) {
    const { bytes, starts } = parsePacket(
      await readRange(pages, at, LENGTHS_AT + 2 * channels.length),
      channels.length,
    );
    if (starts) {
      const reached = (): number[] => channels.flatMap(({ bits }, c) => (bits > 0 ? bitsBefore[c] / bits : []));
      const first = Math.ceil(Math.max(0, ...reached()));
      const firstBits = channels.map(({ bits }, c) => first * bits - bitsBefore[c]);
      for (const c of channels.keys()) bitsBefore[c] += 8 * (starts[c + 1] - starts[c]);
      const count = Math.floor(Math.min(scan.count, first + BATCH_POINTS, ...reached())) - first;
      if (count > 0) packets.push({ at, header: { bytes, starts }, firstBits, count });
    }
    at += bytes;
  }
  // A quarter of each packet's points is a fair trade between spread and reading.
  const runs = Math.min(packets.length, Math.ceil((4 * wanted) / (packets[0]?.count ?? 1)));
  for (let run = 0, left = wanted; run < runs && left > 0; run++) {
    const { at, header, firstBits, count } = packets[Math.floor((run * packets.length) / runs)];
    const bytes = joinBytes([await readRange(pages, at, header.bytes), PADDING]);
    const kept = Math.min(count, Math.ceil(left / (runs - run)));
    const values = channels.map((channel, c) => {
      const all = unpack(channel, bytes.subarray(header.starts[c]), firstBits[c], new Float64Array(count));
      return new Float64Array(kept).map((_, i) => all[Math.floor((i * count) / kept)]);
    });
    left -= kept;
    yield { count: kept, channels: values, fraction: run / runs };
  }
}

function unpack(
  { kind, bits, minimum }: Channel,
  bytes: Uint8Array,
  firstBit: number,
  values: Float64Array,
): Float64Array {
  if (bits === 0) return values.fill(minimum);
  const view = dataViewOf(bytes.subarray(Math.floor(firstBit / 8)));
  const { length } = values;
  if (kind === 'float') {
    if (bits === 32) for (let i = 0; i < length; i++) values[i] = view.getFloat32(4 * i, true);
    else for (let i = 0; i < length; i++) values[i] = view.getFloat64(8 * i, true);
    return values;
  }
  const wordAt = (bit: number): number => {
    const low = view.getInt32(bit >>> 3, true);
    return bit & 7 ? (low >>> (bit & 7)) | (view.getUint8((bit >>> 3) + 4) << (32 - (bit & 7))) : low;
  };
  const mask = -1 >>> (32 - (bits > 32 ? bits - 32 : bits));
  for (let i = 0, bit = firstBit % 8; i < length; i++, bit += bits) {
    // The minimum joins the high word first: the two nearly cancel where the range is all of 64 bits.
    values[i] =
      bits > 32
        ? ((wordAt(bit + 32) & mask) >>> 0) * 2 ** 32 + minimum + (wordAt(bit) >>> 0)
        : ((wordAt(bit) & mask) >>> 0) + minimum;
  }
  return values;
}
