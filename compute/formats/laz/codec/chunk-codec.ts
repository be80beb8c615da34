import { InputError } from '../../../core/errors.ts';
import type { LoopFile } from '../../../core/pool.ts';
import { bytesOf, dataViewOf, MEGABYTE } from '../../../core/scalars.ts';
import type { Room } from '../../../geometry/cloud/workspace.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from '../../las/point-formats.ts';
import type { LazChunk } from '../chunk-table.ts';
import { type LazKernels, STREAM_MARGIN, startLazKernels } from './kernels.ts';
import { LAYERED_CONTEXTS, POINTWISE_CONTEXTS } from './return-contexts.ts';

export interface PointShape {
  pointFormat: number;
  stride: number;
}

/** The bytes of a record that a stream codes, and the most that it can take for one. */
type Layer = [at: number, bytes: number, most: number];

/** The engine optimises a kernel only between calls. */
const CALL_POINTS = 2048;
const FLAGS_AT = 15;
const CHANNEL_BITS = 0x30;
/** These are written even if nothing in them changes. */
const POSITION_LAYERS = 2;

function layersOf({ pointFormat, stride }: PointShape): Layer[] {
  if (pointFormat < FIRST_EXTENDED_FORMAT) return [[0, stride, 3 * stride]];
  const standard: Layer[] = [
    [0, 8, 24],
    [8, 4, 8],
    [16, 1, 3],
    [FLAGS_AT, 1, 3],
    [12, 2, 6],
    [18, 2, 6],
    [17, 1, 3],
    [20, 2, 6],
    [22, 8, 16],
    [30, 6, 15],
    [36, 2, 7],
  ];
  const extras = POINT_FORMATS[pointFormat].bytes;
  return [
    ...standard.filter(([at]) => at < extras),
    ...Array.from({ length: stride - extras }, (_, byte): Layer => [extras + byte, 1, 3]),
  ];
}

/** With every context of four channels in use. */
function modelBytes({ stride }: PointShape): number {
  return 4 * MEGABYTE + 5000 * stride;
}

function damaged(): InputError {
  return new InputError('the compressed points are damaged');
}

/**
 * Compresses chunks as LASzip does (Isenburg, "LASzip: lossless compression of LiDAR data", 2013, and its layered form
 * for LAS 1.4), and decompresses them, in time linear in their bytes. Whatever a damaged chunk holds, a symbol stays
 * within its model and a stream within its bytes.
 */
export class ChunkCodec {
  private readonly layers: Layer[];
  private readonly isLayered: boolean;
  private readonly streams: Uint32Array;
  private readonly contexts: number;
  private readonly first: number;
  private readonly models: number;
  private readonly coded: number;
  private isAtFirst = false;

  private constructor(
    private readonly room: Room,
    private readonly kernels: LazKernels,
    private readonly shape: PointShape,
    codedBytes: number,
  ) {
    this.layers = layersOf(shape);
    this.isLayered = shape.pointFormat >= FIRST_EXTENDED_FORMAT;
    this.streams = room.words(this.layers.length);
    this.contexts = room.take(LAYERED_CONTEXTS.length);
    this.first = room.take(shape.stride);
    this.models = room.take(modelBytes(shape));
    this.coded = room.take(codedBytes + 2 * STREAM_MARGIN * this.layers.length);
  }

  /** The room that it takes for chunks of up to `codedBytes`. To write one, that is three times its records' bytes. */
  static bytesFor(shape: PointShape, codedBytes: number): number {
    return modelBytes(shape) + codedBytes + 100 * shape.stride + 4096;
  }

  static async start(room: Room, shape: PointShape, codedBytes: number): Promise<ChunkCodec> {
    return new ChunkCodec(room, await startLazKernels(room), shape, codedBytes);
  }

  /** Reads as much of a chunk as its first `count` records may take. */
  async open(file: LoopFile, chunk: LazChunk, count = chunk.count): Promise<void> {
    const { room, layers, streams } = this;
    const { stride } = this.shape;
    const head = new Uint8Array(stride + (this.isLayered ? 4 + 4 * layers.length : 0));
    if (head.length > chunk.bytes) throw damaged();
    await file.read(chunk.offset, head);
    room.bytesAt(this.first, stride).set(head.subarray(0, stride));
    this.begin(this.first);
    let [offset, at] = [head.length, this.coded];
    for (const [index, [, , most]] of layers.entries()) {
      const size = this.isLayered ? dataViewOf(head).getUint32(stride + 4 + 4 * index, true) : chunk.bytes - stride;
      if (offset + size > chunk.bytes) throw damaged();
      const bytes = room.bytesAt(at + STREAM_MARGIN, Math.min(size, most * count + STREAM_MARGIN));
      at = bytes.byteOffset + bytes.length;
      if (size > 0) await file.read(chunk.offset + offset, bytes);
      streams[index] = size > 0 || index === 0 ? this.kernels.openReader(bytes.byteOffset, at) : 0;
      offset += size;
    }
    this.isAtFirst = true;
  }

  /** Puts the open chunk's next `count` records at an address. */
  read(records: number, count: number): void {
    const { stride } = this.shape;
    if (this.isAtFirst) this.room.kernels.copyRun(this.first, records, stride);
    this.inCalls(this.kernels.readRecords, records, Number(this.isAtFirst), count);
    this.isAtFirst = false;
    if (this.streams.some((stream) => stream !== 0 && this.kernels.isOverrun(stream))) throw damaged();
  }

  /** The chunk of `count` records at an address, in pieces that last until the next call. */
  write(records: number, count: number): Uint8Array[] {
    const { room, kernels, streams } = this;
    const { stride } = this.shape;
    const varying = room.bytesAt(this.first, stride);
    this.begin(records);
    if (this.isLayered) room.kernels.findVarying(records, stride, stride, count, varying.byteOffset);
    varying[FLAGS_AT] &= ~CHANNEL_BITS;
    let end = this.coded;
    const ends = this.layers.map(([at, bytes, most], index) => {
      const isUsed = index < POSITION_LAYERS || varying.subarray(at, at + bytes).some((bits) => bits !== 0);
      end += most * count + STREAM_MARGIN;
      streams[index] = isUsed ? kernels.openWriter(end) : 0;
      return end;
    });
    this.inCalls(kernels.writeRecords, records, 1, count);
    const sizes = streams.map((stream) => stream && kernels.closeWriter(stream));
    return [
      room.bytesAt(records, stride),
      ...(this.isLayered ? [bytesOf(Uint32Array.from([count, ...sizes]))] : []),
      ...ends.map((at, index) => room.bytesAt(at - sizes[index], sizes[index])),
    ];
  }

  private begin(first: number): void {
    const digits = this.isLayered ? LAYERED_CONTEXTS : POINTWISE_CONTEXTS;
    const { pointFormat, stride } = this.shape;
    this.room.bytesAt(this.contexts, digits.length).set(Array.from(digits, (digit) => Number.parseInt(digit, 16)));
    this.kernels.startChunk(pointFormat, stride, this.contexts, this.streams.byteOffset, first, this.models);
  }

  private inCalls(code: (first: number, end: number) => void, records: number, first: number, end: number): void {
    const { stride } = this.shape;
    for (let at = first; at < end; at += CALL_POINTS)
      code(records + at * stride, records + Math.min(end, at + CALL_POINTS) * stride);
  }
}
