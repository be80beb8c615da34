import type { Surface } from '../../geometry/distance/closest-point.ts';
import { NODE_WORDS } from '../spatial/bvh.ts';
import { type Hierarchy, OrientedBoxes, SLANTED } from '../spatial/oriented-boxes.ts';
import { COUNT, LINK } from '../spatial/overlaps.ts';
import { at, type DecimateSpace } from './space.ts';

/** The words of `Tree` in tree.as.ts. */
const TREE_FIELDS = { positions: 0, indices: 1, nodes: 2, order: 3, parents: 4, leaves: 5, oriented: 6, nodeCount: 8 };
/** Fewer triangles than this are quickly searched whatever their shape: for many points, and for their own pairs. */
const LEAST_ORIENTED = { points: 512, pairs: 4096 };
const POINTS_PER_RANGE = 2048;
const NODES_PER_RANGE = 1024;

/** A `Tree` with no nodes, which is how the module is told of a second surface. */
export function surfaceRecord(space: DecimateSpace, { positions, indices }: Surface): Uint32Array {
  const record = space.filled(Uint32Array, TREE_FIELDS.nodeCount + 1);
  record.set([at(space.inHeap(positions)), at(space.inHeap(indices))], TREE_FIELDS.positions);
  return record;
}

/** The module's hierarchy over a surface's triangles. It lasts as long as the scope that it is made in. */
export class HeapTree implements Hierarchy {
  readonly surface: Surface;
  readonly order: Uint32Array;
  readonly record: Uint32Array;
  private readonly links: Uint32Array;

  /** `extra` triangles may be added to it by edits. */
  constructor(
    private readonly space: DecimateSpace,
    { positions, indices }: Surface,
    extra = 0,
    private readonly soughtFor: keyof typeof LEAST_ORIENTED = 'points',
  ) {
    const count = indices.length / 3;
    this.surface = { positions: space.inHeap(positions), indices: space.inHeap(indices) };
    this.record = surfaceRecord(space, this.surface);
    this.order = space.room(Uint32Array, count);
    // The root is alone, so leaving its sibling's place empty puts each other pair in one cache line.
    this.links = space.room(Uint32Array, NODE_WORDS * 2 * count).subarray(NODE_WORDS);
    const [parents, leaves] = [space.room(Uint32Array, 2 * count), space.filled(Uint32Array, count + extra, 255)];
    this.record.set([this.links, this.order, parents, leaves].map(at), TREE_FIELDS.nodes);
    space.briefly(() => space.simd.buildTree(at(this.record), count, at(space.room(Uint32Array, 4 * count))));
    this.fitBoxes();
  }

  get nodeCount(): number {
    return this.record[TREE_FIELDS.nodeCount];
  }

  childOf(node: number): number | undefined {
    return this.links[NODE_WORDS * node + COUNT] === 0 ? this.links[NODE_WORDS * node + LINK] : undefined;
  }

  runOf(leaf: number): [first: number, end: number] {
    const first = this.links[NODE_WORDS * leaf + LINK];
    return [first, first + this.links[NODE_WORDS * leaf + COUNT]];
  }

  /** Call it again when the vertices have moved. */
  fitBoxes(): void {
    const { space, record } = this;
    const oriented =
      space.simd.fitBoxes(at(record), SLANTED) && this.order.length >= LEAST_ORIENTED[this.soughtFor]
        ? OrientedBoxes.of(this)
        : undefined;
    const arrays = oriented ? [space.copy(oriented.places), space.copy(oriented.boxes)] : [undefined, undefined];
    record.set(arrays.map(at), TREE_FIELDS.oriented);
  }

  /**
   * Fills `found` with the triangle nearest to each point, or any that is within `enough`. With `isHinted` it has
   * earlier answers, where searches start.
   */
  async findNearest(points: Float32Array, found: Uint32Array, enough: number, isHinted = false): Promise<void> {
    const { space, record } = this;
    await space.inParallel(
      'findNearest',
      points.length / 3,
      POINTS_PER_RANGE,
      at(record),
      at(points),
      at(found),
      enough,
      isHinted,
    );
  }

  /** The pairs of triangles that cross or touch, two numbers each, in an order that does not depend on the threads. */
  async crossingPairs(): Promise<Uint32Array> {
    const { space, record } = this;
    for (let room = 256 + this.order.length; ; ) {
      const found = space.room(Uint32Array, 2 + 2 * room);
      found.set([0, room]);
      await space.inParallel('findCrossings', this.nodeCount, NODES_PER_RANGE, at(record), at(found));
      if (found[0] <= room)
        return new Uint32Array(new BigUint64Array(found.slice(2, 2 + 2 * found[0]).buffer).sort().buffer);
      room = found[0];
    }
  }
}
