import type { StoreReader } from '../../core/store.ts';
import { CHUNK_POINTS, type Chunk } from '../../geometry/cloud/cloud.ts';
import type { GpuSession } from '../../gpu/session.ts';

export interface StoredAt {
  blob: string;
  offset: number;
}

export interface PointColumn {
  /** As the kernels name its buffer. */
  name: string;
  pointBytes: number;
  storedAt(chunk: number): StoredAt;
}

/** An even count, so that a chunk starts on a word in a column of 16-bit values. */
export function roomOf({ count }: Chunk): number {
  return count + (count % 2);
}

/**
 * The chunks that were loaded on to the device last. They lie in a ring, where each new one replaces the oldest, so
 * the next sweep and the next cameras find most of theirs already there.
 */
export class ResidentPoints {
  /** By column. */
  readonly buffers = new Map<string, GPUBuffer>();
  private readonly capacity: number;
  /** The most that one point batch writes. A chunk this near to being replaced counts as gone. */
  private readonly batchRoom: number;
  /** These count on round the ring. */
  private readonly starts = new Map<number, number>();
  private end = 0;
  private readonly fresh: { index: number; firstPoint: number }[] = [];
  private readonly passage: Uint8Array;

  /** It keeps `keptPoints`, besides a point batch. */
  constructor(
    private readonly session: Pick<GpuSession, 'buffer' | 'upload'>,
    private readonly store: StoreReader,
    private readonly chunks: Chunk[],
    private readonly columns: PointColumn[],
    keptPoints: number,
    maxBatchPoints: number,
  ) {
    const all = chunks.reduce((sum, chunk) => sum + roomOf(chunk), 0);
    const batchRoom = Math.max(maxBatchPoints, CHUNK_POINTS) + CHUNK_POINTS;
    this.capacity = Math.min(all, 2 * Math.ceil((keptPoints + batchRoom) / 2));
    this.batchRoom = this.capacity < all ? batchRoom : 0;
    for (const { name, pointBytes } of columns)
      this.buffers.set(name, session.buffer(name, pointBytes * this.capacity));
    this.passage = new Uint8Array(CHUNK_POINTS * Math.max(...columns.map(({ pointBytes }) => pointBytes)));
  }

  /** Where a chunk's points will be after the next `fill`, and until the point batch after its own is placed. */
  place(index: number): number {
    const { capacity } = this;
    const start = this.starts.get(index);
    if (start !== undefined && this.end + this.batchRoom <= start + capacity) return start % capacity;
    const room = roomOf(this.chunks[index]);
    if ((this.end % capacity) + room > capacity) this.end += capacity - (this.end % capacity);
    const firstPoint = this.end % capacity;
    this.starts.set(index, this.end);
    this.fresh.push({ index, firstPoint });
    this.end += room;
    return firstPoint;
  }

  async fill(): Promise<void> {
    for (const { index, firstPoint } of this.fresh.splice(0)) {
      const chunk = this.chunks[index];
      for (const { name, pointBytes, storedAt } of this.columns) {
        const { blob, offset } = storedAt(index);
        await this.store.read(blob, offset, this.passage.subarray(0, pointBytes * chunk.count));
        const padded = this.passage.subarray(0, pointBytes * roomOf(chunk));
        this.session.upload(this.buffers.get(name) as GPUBuffer, padded, pointBytes * firstPoint);
      }
    }
  }
}
