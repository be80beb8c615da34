import { BudgetError } from '../../core/errors.ts';
import { byteSize } from '../../core/wording.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { roundUp } from '../../gpu/struct-layout.ts';
import type { AngleGap } from './level.ts';

/** A node is named by its three indices, ten bits each. A cell is named by its lowest node. */
export const AXIS_STEPS = [1, 1 << 10, 1 << 20];
const INDEX_MASK = 1023;
export const MAX_CELLS = 890;
const COARSEST_CELLS = 10;
const BRICK_NODES = 512;
export const NODE_BYTES = 18;
/** In steps. It keeps the nodes off the planes and axes of a symmetric object. */
const OFFSET: Vec3 = [0.3183098862, 0.1415926536, 0.4142135624];
const [UNKNOWN, GUESSED, MEASURED] = [0, 1, 2];

export function nodeAt(x: number, y: number, z: number): number {
  return x | (y << 10) | (z << 20);
}

export function indexOn(node: number, axis: number): number {
  return (node >> (10 * axis)) & INDEX_MASK;
}

/** How far corner `c` of a cell one step wide is from its lowest node. */
export const CORNER_STEPS = Int32Array.from({ length: 8 }, (_, c) => nodeAt(c & 1, (c >> 1) & 1, c >> 2));

/**
 * Gaps on a cubic lattice round the search ball, kept in bricks that are made on first use. Once the nodes at the
 * `coarsest` stride are measured, any other that is not is guessed from the coarser ones round it.
 */
export class Lattice {
  /** Cells along each side. */
  readonly size: number;
  readonly coarsest: number;
  readonly low: Vec3;
  /** By slot: the stride at which the node's cell was last found on the surface. */
  marks = new Uint8Array(0);
  /** By slot and axis: one more than the number of the vertex on the edge that starts at the node. */
  vertices = new Int32Array(0);
  private gaps = new Float32Array(0);
  private states = new Uint8Array(0);
  /** One more than each brick's first slot. */
  private readonly bricks = new Int32Array(128 ** 3);
  private readonly brickNodes: number[] = [];

  constructor(
    readonly level: AngleGap,
    readonly step: number,
  ) {
    const cells = Math.ceil((2 * level.reach) / step) + 4;
    this.coarsest = 2 ** Math.max(0, Math.ceil(Math.log2(cells / COARSEST_CELLS)));
    this.size = roundUp(cells, this.coarsest);
    this.low = vec3((axis) => level.centre[axis] - step * (this.size / 2 - OFFSET[axis]));
  }

  /** May replace `marks` and `vertices`. */
  slotOf(node: number): number {
    const brick = ((node >> 3) & 0x7f) | ((node >> 6) & 0x3f80) | ((node >> 9) & 0x1fc000);
    const within = (node & 7) | ((node >> 7) & 0x38) | ((node >> 14) & 0x1c0);
    return (this.bricks[brick] || this.addBrick(brick, node)) - 1 + within;
  }

  gap(node: number): number {
    const slot = this.slotOf(node);
    return this.states[slot] === UNKNOWN ? this.guess(node, slot) : this.gaps[slot];
  }

  isMeasured(node: number): boolean {
    const slot = this.slotOf(node);
    return this.states[slot] === MEASURED;
  }

  /** Bit `c` is set if corner `c` is inside the surface. */
  insideCorners(cell: number, stride: number): number {
    let inside = 0;
    for (let corner = 0; corner < 8; corner++) {
      if (this.gap(cell + stride * CORNER_STEPS[corner]) < 0) inside |= 1 << corner;
    }
    return inside;
  }

  cellRound(points: ArrayLike<number>, point: number, stride: number): number {
    const index = (axis: number): number => ((points[3 * point + axis] - this.low[axis]) / this.step) & -stride;
    return nodeAt(index(0), index(1), index(2));
  }

  /** Measures those of the nodes that are not yet measured, each once. */
  async measure(nodes: readonly number[], stage: string, done?: number, fraction?: number): Promise<void> {
    const wanted: number[] = [];
    for (const node of nodes) {
      const slot = this.slotOf(node);
      if (this.states[slot] !== MEASURED) wanted.push(node);
      this.states[slot] = MEASURED;
    }
    const points = new Float64Array(3 * wanted.length);
    for (let at = 0; at < wanted.length; at++) {
      for (let axis = 0; axis < 3; axis++)
        points[3 * at + axis] = this.low[axis] + this.step * indexOn(wanted[at], axis);
    }
    const gaps = await this.level.gapsAt(points, stage, done, fraction);
    for (let at = 0; at < wanted.length; at++) this.gaps[this.slotOf(wanted[at])] = gaps[at];
  }

  markedCells(stride: number): number[] {
    const cells: number[] = [];
    for (let slot = this.marks.indexOf(stride); slot >= 0; slot = this.marks.indexOf(stride, slot + 1))
      cells.push(this.brickNodes[slot >> 9] + nodeAt(slot & 7, (slot >> 3) & 7, (slot >> 6) & 7));
    return cells;
  }

  needRoom(nodes: number): void {
    const bytes = NODE_BYTES * nodes;
    if (bytes > this.level.job.memoryBudget)
      throw new BudgetError(`this step needs over ${byteSize(bytes)}; take a larger step or raise the memory budget`);
  }

  /** By the cubic through four nodes in a row that are each on a coarser lattice along that row. */
  private guess(node: number, slot: number): number {
    const bits = (node | (node >> 10) | (node >> 20)) & INDEX_MASK;
    const half = bits & -bits;
    const axis = node & half ? 0 : (node >> 10) & half ? 1 : 2;
    const index = indexOn(node, axis);
    const reach = half * AXIS_STEPS[axis];
    const near = this.gap(node - reach) + this.gap(node + reach);
    const hasFar = index >= 3 * half && index + 3 * half <= this.size;
    let gap = hasFar ? (9 * near - this.gap(node - 3 * reach) - this.gap(node + 3 * reach)) / 16 : near / 2;
    if (gap <= 0 && this.isOnBorder(node)) gap = 1;
    this.states[slot] = GUESSED;
    this.gaps[slot] = gap;
    return this.gaps[slot];
  }

  private isOnBorder(node: number): boolean {
    const { size } = this;
    return indexOn(node, 0) % size === 0 || indexOn(node, 1) % size === 0 || indexOn(node, 2) % size === 0;
  }

  private addBrick(brick: number, node: number): number {
    const first = BRICK_NODES * this.brickNodes.length;
    if (first === this.marks.length) {
      // Room that is never used costs nothing, so there is some from the start for a few layers of bricks round the ball.
      const likely = Math.min(
        BRICK_NODES * ((COARSEST_CELLS + 1) ** 3 + this.size ** 2 / 6),
        this.level.job.memoryBudget / 4 / NODE_BYTES,
      );
      const room = roundUp(Math.max(1.5 * first, likely), BRICK_NODES);
      this.needRoom(room);
      this.marks = copied(this.marks, new Uint8Array(room));
      this.vertices = copied(this.vertices, new Int32Array(3 * room));
      this.gaps = copied(this.gaps, new Float32Array(room));
      this.states = copied(this.states, new Uint8Array(room));
    }
    this.brickNodes.push(node & ~nodeAt(7, 7, 7));
    this.bricks[brick] = first + 1;
    return first + 1;
  }
}

function copied<T extends Uint8Array | Int32Array | Float32Array>(from: T, into: T): T {
  into.set(from);
  return into;
}
