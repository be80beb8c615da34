import type { LoopStore } from '../../parallel/parallel-for.ts';
import type { Scaling } from '../attribute.ts';
import type { RecordLayout } from '../records.ts';
import { Dealer, type OpenBuckets, pieceSize, type Run, TAG_BYTES } from './bucket.ts';
import { BLOCK_POINTS } from './cloud.ts';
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
  /** The grid that the coordinates are said to be on, and a flag to set if one is not. */
  grid?: { scaling: Scaling; isMissed: Uint8Array };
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

  private constructor(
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
    return this.dealer.deal(this.findRuns(this.partition.layout.stride, count), this.piece, count, first);
  }

  /** The same for a file that can be read again, where a piece that is in spatial order is left. */
  async addOfFile(count: number, first: number): Promise<Run[]> {
    const runs = this.findRuns(this.partition.layout.stride, count, first);
    return runs.length <= MOST_REREADS ? runs : this.dealer.deal(runs, this.piece, count, first);
  }

  addTagged(count: number): Promise<Run[]> {
    return this.dealer.deal(this.findRuns(this.partition.layout.stride + TAG_BYTES, count), this.piece, count);
  }

  private findRuns(step: number, count: number, first?: number): Run[] {
    const { points, tree, dealer } = this;
    const { kernels } = this.room;
    const { buckets, grid } = this.partition;
    const regions = buckets.blobs.length;
    tree.set(this.partition.tree);
    for (let done = 0; done < count; done += BLOCK_POINTS) {
      const keys = dealer.keys.byteOffset + 4 * done;
      points.decode(this.piece + done * step, step, Math.min(BLOCK_POINTS, count - done));
      kernels.findRegions(points.planes, points.count, points.findBox().byteOffset, tree.byteOffset, regions, keys);
      if (points.limit < Infinity) kernels.dropFar(points.planes, points.count, points.limit, regions, keys);
      if (grid && !points.isOn(grid.scaling)) grid.isMissed[0] = 1;
    }
    return dealer.count(count, first);
  }
}
