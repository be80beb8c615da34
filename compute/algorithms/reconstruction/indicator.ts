import type { Vec3 } from '../../geometry/vector.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { AROUND, type BrickTree, fetchHalo, octantOf, Prolongation, TILE } from './brick-tree.ts';

/** The solver's field: negative inside and positive outside, by about a half. */
export class Indicator {
  private readonly prolongation = new Prolongation();
  private readonly neighbours = new Int32Array(AROUND);

  constructor(
    readonly tree: BrickTree,
    /** A tile for each brick. */
    public field: Float32Array,
    /** Of the finest bricks, like `cell`. */
    readonly depth: number,
    readonly cell: number,
    /** Of the root brick. */
    readonly corner: Vec3,
  ) {}

  /** A finest brick, which is made from the coarser levels if the solver had no need of it. That may replace `field`. */
  brickAt(x: number, y: number, z: number): number {
    const { tree, depth } = this;
    const before = tree.count;
    const brick = tree.add(depth, x, y, z);
    if (TILE * tree.count > this.field.length) {
      const larger = sharedArray(Float32Array, TILE * Math.ceil(1.4 * tree.count));
      larger.set(this.field);
      this.field = larger;
    }
    const { field } = this;
    for (let made = before; made < tree.count; made++) {
      const [madeX, madeY, madeZ, parent] = tree.places.subarray(4 * made, 4 * made + 4);
      this.prolongation.fill(field, parent, field, made, octantOf(madeX, madeY, madeZ), 1);
      fetchHalo(field, made, tree.neighboursOf(depth - (tree.count - 1 - made), [made], this.neighbours), 0);
    }
    return brick;
  }
}
