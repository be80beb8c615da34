import { List } from './lists.as.ts';
import { Moments, Plane } from './moments.as.ts';

export const CELL_POINTS = 32;
export const MAX_CELL_POINTS = 512;
export const MAX_NEIGHBOURS = 512;
/** The most that a plane's residual may be, over its narrower spread, for its normal to be relied on. */
export const THIN = 0.27;
/** A residual under this fraction of the spacing counts as none. */
export const NEGLIGIBLE = 0.02;
/** A cell's reach, in standard deviations of its points: far enough that cells which meet at a corner are neighbours. */
const REACH = 1.9;

/** A compact run of some dozens of points, or of some hundreds where they fill a plane. */
export class Cell {
  first: i32 = 0;
  end: i32 = 0;
  /** Strays follow its points, up to here. */
  strayEnd: i32 = 0;
  readonly moments: Moments = new Moments();
  /** Of its own points alone. */
  readonly own: Plane = new Plane();
  reach: f64 = 0;
  readonly neighbours: List<Cell> = new List<Cell>();
  /** For the relaxation: whether it keeps its points, whether `own` is out of date, and where its next point goes. */
  isSound: bool = false;
  isChanged: bool = false;
  next: i32 = 0;

  /** Its own points if they fix a plane, and otherwise those of its neighbours too. */
  readonly support: Moments = new Moments();
  readonly local: Plane = new Plane();
  /** The scatter of the points about the smoothest surface nearby. */
  noise: f64 = 0;
  spacing: f64 = 0;
  /** Whether its support lies on `plane`, which is fitted to the neighbours that continue it too. */
  isFlat: bool = false;
  readonly plane: Plane = new Plane();
  /** Whether its own test found wires. */
  seemsWires: bool = false;
  /** Whether the present search for planes has come by. */
  isReached: bool = false;
  /** Its run of the chunk's pieces. */
  firstPiece: i32 = 0;
  endPiece: i32 = 0;

  get size(): i32 {
    return this.end - this.first;
  }

  /** Itself for an index of -1. */
  neighbour(index: i32): Cell {
    return index < 0 ? this : this.neighbours.at(index);
  }

  refit(): void {
    this.reach = reachOf(this.own.fit(this.moments));
  }
}

export function reachOf(plane: Plane): f64 {
  return REACH * Math.sqrt(plane.residual * plane.residual + plane.narrow * plane.narrow + plane.wide * plane.wide);
}
