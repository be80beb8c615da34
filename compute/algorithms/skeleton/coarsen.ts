import { countBits, lowestBit } from '../../core/bits.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { FineWindow } from './cell-window.ts';
import { type FineSolid, MARGIN } from './fine-solid.ts';
import { FACES } from './neighbourhood.ts';
import type { MaskGrid, VoxelLoops } from './voxel-loops.ts';

/** A cell's layer is its count of steps through the solid from a full cell. One that is farther out is `THIN`. */
const THIN = 3;
/** Fewer crowded cells together than this are a rough surface, and not two thin parts side by side. */
const LEAST_CROWD = 24;
/** A handle or a tunnel is roughness if there is a way round it within this many cells. */
const ROUGHNESS = 3;
const CELLS_BETWEEN_PAUSES = 2 ** 12;

/** The fine voxels in each cell. Runs leave differences along x, whose sums wrap round to the counts. */
function fillsOf({ runs, factor }: FineSolid, [width, height, layers]: Vec3): Uint16Array {
  const fills = new Uint16Array(width * height * layers);
  const { dims, starts, ends } = runs;
  for (let z = 0, row = 0; z < dims[2]; z++) {
    for (let y = 0; y < dims[1]; y++, row++) {
      if (starts[row] === starts[row + 1]) continue;
      const line = MARGIN + width * (MARGIN + Math.floor(y / factor) + height * (MARGIN + Math.floor(z / factor)));
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const cell = Math.floor(ends[at] / factor);
        const before = ends[at] - cell * factor;
        const sign = at & 1 ? -1 : 1;
        fills[line + cell] += sign * (factor - before);
        fills[line + cell + 1] += sign * before;
      }
    }
  }
  for (let cell = 1; cell < fills.length; cell++) fills[cell] += fills[cell - 1];
  return fills;
}

class Coarsening {
  readonly mask: Uint8Array;
  /** The cells that are neither full nor empty, emptiest first. */
  readonly mixed: Int32Array;
  private readonly fills: Uint16Array;
  private readonly full: number;
  private readonly layers: Uint8Array;
  /** By cell: the neighbours, as bits, whose solid its own is not joined to. */
  private readonly apart = new Map<number, number>();
  private readonly offsets: Int32Array;
  private readonly dims: Vec3;
  private readonly loops: VoxelLoops;
  private readonly window: FineWindow;

  constructor(
    fine: FineSolid,
    grid: MaskGrid,
    private readonly keepsRoughness: boolean,
  ) {
    ({ dims: this.dims, mask: this.mask, offsets: this.offsets, loops: this.loops } = grid);
    const fills = fillsOf(fine, grid.dims);
    this.fills = fills;
    this.full = fine.factor ** 3;
    this.window = new FineWindow(fine);
    this.layers = new Uint8Array(fills.length);
    const byFill = Array.from({ length: this.full }, (): number[] => []);
    for (let cell = 0; cell < fills.length; cell++) {
      if (fills[cell] === 0) continue;
      this.mask[cell] = 1;
      if (fills[cell] === this.full) continue;
      this.layers[cell] = THIN;
      byFill[fills[cell]].push(cell);
    }
    this.mixed = Int32Array.from(byFill.flat());
  }

  /** Whether a cell lies between a full one and an empty one, where there is seldom a gap. */
  isOnPlainWall(cell: number): boolean {
    const { fills, offsets, full } = this;
    for (const offset of offsets) if (fills[cell + offset] === full && fills[cell - offset] === 0) return true;
    return false;
  }

  /** Notes which of a cell's neighbours lie across a gap. */
  findGaps(cell: number): void {
    const { offsets, apart } = this;
    const found = this.window.neighboursApart(this.pointOf(cell));
    if (found !== 0) apart.set(cell, this.apartFrom(cell) | found);
    for (let bits = found; bits !== 0; bits &= bits - 1) {
      const other = cell + offsets[lowestBit(bits)];
      apart.set(other, this.apartFrom(other) | (1 << (26 - lowestBit(bits))));
    }
  }

  findLayers(): void {
    const { layers, offsets } = this;
    for (let layer = 1; layer < THIN; layer++) {
      for (const cell of this.mixed) {
        if (layers[cell] !== THIN) continue;
        for (let bits = this.joinedTo(cell); bits !== 0 && layers[cell] === THIN; bits &= bits - 1)
          if (layers[cell + offsets[lowestBit(bits)]] === layer - 1) layers[cell] = layer;
      }
    }
  }

  /** The full cells that touch a cell beside a gap. Two of them may meet at a corner across it. */
  fullCellsNearGaps(): number[] {
    const near = new Set<number>();
    for (const cell of this.apart.keys()) {
      if (this.fills[cell] === this.full) continue;
      for (const offset of this.offsets) if (this.fills[cell + offset] === this.full) near.add(cell + offset);
    }
    return [...near];
  }

  hasCrowd(): boolean {
    const crowded = new Set([...this.apart.keys()].filter((cell) => this.layers[cell] === THIN));
    for (const first of crowded) {
      const crowd = [first];
      crowded.delete(first);
      for (const cell of crowd)
        for (const offset of this.offsets) if (crowded.delete(cell + offset)) crowd.push(cell + offset);
      if (crowd.length >= LEAST_CROWD) return true;
    }
    return false;
  }

  /** The cells that may have to go: the mixed ones, and last the full ones beside a gap. */
  doubtfulCells(): number[] {
    return [...this.mixed, ...[...this.apart.keys()].filter((cell) => this.fills[cell] === this.full)];
  }

  /** Takes a cell away if no true joint hangs on it. One of a thin part or a full one goes only to open a gap. */
  peel(cell: number): boolean {
    const joined = this.joinedTo(cell);
    if (this.layers[cell] === THIN || this.layers[cell] === 0) {
      if (!this.touchesAcrossGap(cell) || countBits(joined) === 1) return false;
    }
    if (joined !== 0 ? !this.loops.isSimple(joined) : !this.touchesAcrossGap(cell)) return false;
    this.mask[cell] = 0;
    return true;
  }

  /** Takes a cell away if it is all that closes a handle as small as a rough surface makes. */
  cutHandle(cell: number): boolean {
    const joined = this.joinedTo(cell);
    if (
      joined === 0 ||
      this.loops.solidIsOnePiece(joined) ||
      !this.loops.spaceIsOnePiece(joined, FACES) ||
      !this.hasWayRound(cell, 1)
    )
      return false;
    this.mask[cell] = 0;
    return true;
  }

  /** Takes a cell away if it is all that blocks a true tunnel. */
  unblock(cell: number): boolean {
    const { layers, offsets } = this;
    const joined = this.joinedTo(cell);
    if (layers[cell] === 0 || (~joined & FACES) === 0 || this.loops.spaceIsOnePiece(joined, FACES)) return false;
    // The two sides of a thin wall are joined round its edge.
    if (offsets.some((offset) => layers[cell + offset] === THIN)) return false;
    const waysOut = (at: number): number | undefined =>
      this.window.neighboursOpenTo(this.pointOf(at), this.openFacesOf(at));
    const ways = waysOut(cell);
    if (!ways || this.loops.spaceIsOnePiece(joined, ways) || this.hasWayRound(cell, 0)) return false;
    // A wall that the cell only leans on lies in a neighbour that is gone already.
    if (this.cellsAt(cell, ways).some((other) => waysOut(other) === undefined)) return false;
    this.mask[cell] = 0;
    return true;
  }

  /** Puts back a cell that is half full or at the root of a thin part, if that joins nothing and blocks only roughness. */
  regrow(cell: number): boolean {
    const { layers, offsets } = this;
    const isWanted = 2 * this.fills[cell] >= this.full || offsets.some((offset) => layers[cell + offset] === THIN);
    const joined = this.joinedTo(cell);
    if (this.touchesAcrossGap(cell) || !this.loops.solidIsOnePiece(joined)) return false;
    if (this.loops.spaceIsOnePiece(joined, FACES) ? !isWanted : (~joined & FACES) !== 0 && !this.hasWayRound(cell, 0))
      return false;
    this.mask[cell] = 1;
    return true;
  }

  /** Whether a cell's neighbours of one value, solid or empty, reach each other nearby without it. */
  private hasWayRound(cell: number, value: number): boolean {
    if (this.keepsRoughness) return false;
    const cellsAt = (from: number): number[] =>
      this.cellsAt(from, value ? this.joinedTo(from) : this.openFacesOf(from));
    const centre = this.pointOf(cell);
    const isNear = (other: number): boolean =>
      this.pointOf(other).every(
        (place, axis) => Math.abs(place - centre[axis]) <= ROUGHNESS && place > 0 && place + 1 < this.dims[axis],
      );
    const sides = cellsAt(cell);
    const reached = new Set(sides.slice(0, 1));
    // A set's loop also visits what is added meanwhile.
    for (const from of reached) {
      if (sides.every((side) => reached.has(side))) return true;
      for (const other of cellsAt(from)) if (other !== cell && !reached.has(other) && isNear(other)) reached.add(other);
    }
    return false;
  }

  private cellsAt(cell: number, neighbours: number): number[] {
    const cells: number[] = [];
    for (let bits = neighbours; bits !== 0; bits &= bits - 1) cells.push(cell + this.offsets[lowestBit(bits)]);
    return cells;
  }

  private openFacesOf(cell: number): number {
    return ~this.loops.solidAround(cell) & FACES;
  }

  private pointOf(cell: number): Vec3 {
    const line = Math.floor(cell / this.dims[0]);
    return [cell - line * this.dims[0], line % this.dims[1], Math.floor(line / this.dims[1])];
  }

  private apartFrom(cell: number): number {
    return this.apart.get(cell) ?? 0;
  }

  private joinedTo(cell: number): number {
    return this.loops.solidAround(cell) & ~this.apartFrom(cell);
  }

  private touchesAcrossGap(cell: number): boolean {
    return this.apart.has(cell) && (this.loops.solidAround(cell) & this.apartFrom(cell)) !== 0;
  }
}

/**
 * A fine solid in larger cells, with its thin parts, narrow gaps and tunnels made a cell wide instead of lost.
 * Every cell with any solid is set. Those on the walls of thick parts are peeled off as simple points (Bertrand and
 * Malandain), counting only the neighbours that the fine voxels join them to, and those that are half full are then
 * put back in the same way. The cost goes with the count of cells and with the fine surface.
 * Fills an empty `grid`, and returns whether thin parts lie so close to others that only smaller cells can be sure of them.
 */
export async function coarsen(
  fine: FineSolid,
  grid: MaskGrid,
  keepsRoughness: boolean,
  advance: (fraction: number) => Promise<void>,
): Promise<boolean> {
  const cells = new Coarsening(fine, grid, keepsRoughness);
  /** Returns the cells that `change` never took. */
  const sweep = async (all: number[], change: (cell: number) => unknown, fraction: number): Promise<number[]> => {
    for (let waiting = all; ; ) {
      const left: number[] = [];
      for (let at = 0; at < waiting.length; at++) {
        if (at % CELLS_BETWEEN_PAUSES === 0) await advance(fraction);
        if (!change(waiting[at])) left.push(waiting[at]);
      }
      if (left.length === waiting.length) return left;
      waiting = left;
    }
  };
  const findGaps = (all: number[], fraction: number): Promise<unknown> =>
    sweep(all, (cell) => cells.findGaps(cell), fraction);
  await findGaps(
    [...cells.mixed].filter((cell) => !cells.isOnPlainWall(cell)),
    0.2,
  );
  await findGaps(cells.fullCellsNearGaps(), 0.5);
  cells.findLayers();
  const stuck = await sweep(cells.doubtfulCells(), (cell) => cells.peel(cell), 0.6);
  await findGaps(
    stuck.filter((cell) => cells.isOnPlainWall(cell)),
    0.7,
  );
  const left = await sweep(stuck, (cell) => cells.peel(cell), 0.7);
  await sweep(left, (cell) => cells.peel(cell) || cells.cutHandle(cell) || cells.unblock(cell), 0.8);
  const peeled = [...cells.mixed].filter((cell) => cells.mask[cell] === 0).reverse();
  await sweep(peeled, (cell) => cells.regrow(cell), 0.9);
  return cells.hasCrowd();
}
