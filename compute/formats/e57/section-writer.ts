import { bytesOf, dataViewOf } from '../../core/scalars.ts';
import { DATA_PACKET, LENGTHS_AT, MAX_PACKET_BYTES, POINT_SECTION, SECTION_HEADER_BYTES } from './packets.ts';
import type { PageWriter } from './page-writer.ts';
import type { Channel } from './scans.ts';

/** Writes one scan's points as a section of packets. Integers may have up to 32 bits. */
export class SectionWriter {
  /** Physical. */
  readonly fileOffset: number;
  /** Eight values end on a whole byte, so a packet holds a multiple of eight points and owes nothing to the next. */
  private readonly packetPoints: number;
  private readonly pending: Float64Array[];
  private filled = 0;
  private written = 0;

  constructor(
    private readonly pages: PageWriter,
    private readonly channels: Channel[],
    private readonly count: number,
  ) {
    const pointBits = channels.reduce((sum, { bits }) => sum + bits, 0);
    // Each stream has two bytes for its length, and the last of it up to three of padding.
    this.packetPoints = 8 * Math.floor((MAX_PACKET_BYTES - LENGTHS_AT - 5 * channels.length - 3) / pointBits);
    this.pending = channels.map(() => new Float64Array(Math.min(count, this.packetPoints)));
    this.fileOffset = pages.physical();
  }

  /** Takes each channel's stored values for the next points. The section is complete after `count` of them. */
  async add(values: Float64Array[]): Promise<void> {
    const { length } = values[0];
    for (let at = 0; at < length; ) {
      const taken = Math.min(length - at, this.packetPoints - this.filled);
      for (const [c, pending] of this.pending.entries()) pending.set(values[c].subarray(at, at + taken), this.filled);
      at += taken;
      this.filled += taken;
      if (this.filled < this.packetPoints && this.written + this.filled < this.count) continue;
      if (this.written === 0) await this.pages.append(this.sectionHeader());
      await this.pages.append(this.packet());
      this.written += this.filled;
      this.filled = 0;
    }
  }

  private sectionHeader(): Uint8Array {
    const fullPackets = Math.ceil(this.count / this.packetPoints) - 1;
    const length =
      SECTION_HEADER_BYTES +
      fullPackets * packetBytes(this.streamBytes(this.packetPoints, false)) +
      packetBytes(this.streamBytes(this.count - fullPackets * this.packetPoints, true));
    return bytesOf(BigUint64Array.from([POINT_SECTION, length, this.pages.physical(SECTION_HEADER_BYTES), 0], BigInt));
  }

  /** Other readers take a stream a word at a time, so its end is padded. */
  private streamBytes(points: number, isLast: boolean): number[] {
    return this.channels.map(({ bits }) => (isLast ? 4 * Math.ceil((points * bits) / 32) : (points * bits) / 8));
  }

  private packet(): Uint8Array {
    const { channels, filled } = this;
    const lengths = this.streamBytes(filled, this.written + filled === this.count);
    const packet = new Uint8Array(packetBytes(lengths));
    const view = dataViewOf(packet);
    for (const [place, word] of [DATA_PACKET, packet.length - 1, channels.length, ...lengths].entries())
      view.setUint16(2 * place, word, true);
    let at = LENGTHS_AT + 2 * channels.length;
    for (const [c, channel] of channels.entries()) {
      const values = this.pending[c].subarray(0, filled);
      if (channel.kind === 'integer') packIntegers(channel, values, packet.subarray(at));
      else packet.set(bytesOf(channel.bits === 32 ? new Float32Array(values) : values), at);
      at += lengths[c];
    }
    return packet;
  }
}

function packetBytes(streams: number[]): number {
  return 4 * Math.ceil(streams.reduce((sum, bytes) => sum + 2 + bytes, LENGTHS_AT) / 4);
}

/** `bytes` start out as zero. */
function packIntegers({ bits, minimum }: Channel, values: Float64Array, bytes: Uint8Array): void {
  for (let i = 0, bit = 0; i < values.length; i++, bit += bits) {
    const value = (values[i] - minimum) >>> 0;
    let at = bit >>> 3;
    bytes[at] |= value << (bit & 7);
    for (let used = 8 - (bit & 7); used < bits; used += 8) bytes[++at] = value >>> used;
  }
}
