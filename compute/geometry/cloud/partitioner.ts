import type { LoopStore } from '../../parallel/parallel-for.ts';
import type { RecordLayout } from '../records.ts';
import { Dealer, type OpenBuckets, pieceSize, type Run, TAG_BYTES } from './bucket.ts';
import { CACHED_POINTS } from './kernels.ts';
import { PointPlanes } from './point-planes.ts';
import { Room, type SharedRooms } from './workspace.ts';

/** A piece of a file that falls in no more regions than this is quicker to read again for each than to copy. */
const MOST_REREADS = 3;

/** What every loop that partitions records is given. */
export interface Partition {
  site: SharedRooms;
  layout: RecordLayout;
  /** The nodes of a `SplitTree`. */
  tree: Float64Array;
  buckets: OpenBuckets;
}

/** Gives pieces of records to the buckets of their regions, and drops those whose coordinates are not finite. */
export class Partitioner {
  /** The most records in a piece. */
  readonly pieceSize: number;
  /** The address at which the caller puts them. */
  readonly piece: number;
  private readonly dealer: Dealer;
  private readonly points: PointPlanes;
  private readonly tree: Float64Array;

  constructor(
    readonly room: Room,
    store: LoopStore,
    private readonly partition: Partition,
  ) {
    const { layout, buckets, tree } = partition;
    this.pieceSize = pieceSize(layout.stride, buckets.blobs.length);
    this.piece = room.take(this.pieceSize * (layout.stride + TAG_BYTES));
    this.dealer = new Dealer(room, store, buckets, layout.stride, this.pieceSize);
    this.points = new PointPlanes(room, layout.coordinates);
    this.tree = room.doubles(tree.length);
  }

  static async start(store: LoopStore, partition: Partition): Promise<Partitioner> {
    return new Partitioner(await Room.enter(partition.site), store, partition);
  }

  /** For the source's records from `first` on. */
  add(count: number, first: number): Promise<Run[]> {
    return this.dealAndTag(this.findRuns(this.partition.layout.stride, count), count, first);
  }

  /** The same for a file that can be read again, where a piece that is in spatial order is left. */
  async addOfFile(count: number, first: number): Promise<Run[]> {
    const runs = this.findRuns(this.partition.layout.stride, count, first);
    return runs.length <= MOST_REREADS ? runs : this.dealAndTag(runs, count, first);
  }

  addTagged(count: number): Promise<Run[]> {
    const { room, dealer, piece } = this;
    const size = this.partition.layout.stride + TAG_BYTES;
    return dealer.deal(this.findRuns(size, count), count, (next) =>
      room.kernels.dealRecords(piece, size, dealer.keys.byteOffset, count, next),
    );
  }

  private dealAndTag(runs: Run[], count: number, first: number): Promise<Run[]> {
    const { room, dealer, piece } = this;
    const { stride } = this.partition.layout;
    return dealer.deal(runs, count, (next) =>
      room.kernels.dealAndTag(piece, stride, dealer.keys.byteOffset, count, next, first),
    );
  }

  private findRuns(step: number, count: number, first?: number): Run[] {
    const { points, tree, dealer } = this;
    const { kernels } = this.room;
    const regions = this.partition.buckets.blobs.length;
    tree.set(this.partition.tree);
    points.begin();
    for (let done = 0; done < count; done += CACHED_POINTS) {
      const length = Math.min(CACHED_POINTS, count - done);
      const keys = dealer.keys.byteOffset + 4 * done;
      points.decode(this.piece + done * step, step, length);
      kernels.findRegions(points.planes, length, points.boxes, tree.byteOffset, regions, keys);
      if (points.limit < Infinity) kernels.dropFar(points.planes, length, points.limit, regions, keys);
    }
    return dealer.count(count, first);
  }
}
