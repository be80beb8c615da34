// Marching squares between the middles of cells, for all levels in one pass.
import { TILE_SIDE } from '../../../geometry/raster/raster.ts';

/** Samples on a side: a tile's own, and the first of the next. */
const SIDE = TILE_SIDE + 1;
/** A line is kept this far from a sample, in cells, so that two of one level never touch. */
const CLEARANCE = 1e-3;

/** The part of a contour that lies in one tile, with the higher ground on its left. */
export interface ContourPiece {
  /** In intervals. */
  level: number;
  /** Columns and rows of the raster. A ring's first is not repeated. */
  points: number[];
  /** Name the level and the edge between two samples at which an open piece begins and ends. */
  ends?: [string, string];
  /** The most levels that it passes within one cell. */
  crowding: number;
}

export interface TileSamples {
  /** In intervals, for a window that begins `margin` cells before the tile. */
  heights: Float64Array;
  margin: number;
  left: number;
  top: number;
}

/** `admit` is told how many points the pieces will have, before any is made. */
export function traceTile(
  { heights, margin, left, top }: TileSamples,
  admit: (points: number) => void,
): ContourPiece[] {
  const width = TILE_SIDE + 2 * margin;
  const z = new Float64Array(SIDE * SIDE);
  for (let row = 0; row < SIDE; row++) {
    const from = (row + margin) * width + margin;
    z.set(heights.subarray(from, from + SIDE), row * SIDE);
  }
  // Edge 2s runs right from sample s, and edge 2s + 1 down. A sample is above the levels up to its band.
  const bands = z.map((height) => Math.ceil(height) - 1);
  const farEnd = (edge: number): number => (edge >> 1) + (edge & 1 ? SIDE : 1);
  const lowest = (edge: number): number => Math.min(bands[edge >> 1], bands[farEnd(edge)]) + 1;
  const firsts = new Float64Array(2 * z.length + 1);
  for (let edge = 0; edge < 2 * z.length; edge++) {
    const isPast = edge & 1 ? farEnd(edge) >= z.length : farEnd(edge) % SIDE === 0;
    firsts[edge + 1] = firsts[edge] + (isPast ? 0 : Math.abs(bands[edge >> 1] - bands[farEnd(edge)]) || 0);
  }
  const count = firsts[2 * z.length];
  admit(count);

  const next = new Int32Array(count).fill(-1);
  const edges = new Int32Array(count);
  const isEntered = new Uint8Array(count);
  const crossingOf = (edge: number, level: number): number => {
    const crossing = firsts[edge] + level - lowest(edge);
    edges[crossing] = edge;
    return crossing;
  };
  for (let sample = 0; sample < z.length - SIDE; sample++) {
    const least = Math.min(bands[sample], bands[sample + 1], bands[sample + SIDE], bands[sample + SIDE + 1]);
    const most = Math.max(bands[sample], bands[sample + 1], bands[sample + SIDE], bands[sample + SIDE + 1]);
    if (!(most > least) || sample % SIDE === TILE_SIDE) continue;
    // Clockwise from the top left, each corner with the edge that follows it.
    const corners = [z[sample], z[sample + 1], z[sample + SIDE + 1], z[sample + SIDE]];
    const sides = [2 * sample, 2 * (sample + 1) + 1, 2 * (sample + SIDE), 2 * sample + 1];
    const middle = (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
    for (let level = least + 1; level <= most; level++) {
      for (let entry = 0; entry < 4; entry++) {
        if (corners[entry] > level || corners[(entry + 1) & 3] <= level) continue;
        // At a saddle, the way round that is searched decides which corners are joined.
        const turn = middle > level ? 3 : 1;
        let exit = (entry + turn) & 3;
        while (corners[exit] <= level || corners[(exit + 1) & 3] > level) exit = (exit + turn) & 3;
        const to = crossingOf(sides[exit], level);
        next[crossingOf(sides[entry], level)] = to;
        isEntered[to] = 1;
      }
    }
  }

  const follow = (start: number): ContourPiece => {
    const level = lowest(edges[start]) + start - firsts[edges[start]];
    const piece: ContourPiece = { level, points: [], crowding: 0 };
    const nameOf = (edge: number): string =>
      `${level} ${left + ((edge >> 1) % SIDE)} ${top + Math.floor((edge >> 1) / SIDE)} ${edge & 1}`;
    for (let crossing = start; ; ) {
      const edge = edges[crossing];
      const rise = z[farEnd(edge)] - z[edge >> 1];
      const along = Math.max(CLEARANCE, Math.min(1 - CLEARANCE, (level - z[edge >> 1]) / rise));
      piece.points.push(
        left + 0.5 + ((edge >> 1) % SIDE) + (edge & 1 ? 0 : along),
        top + 0.5 + Math.floor((edge >> 1) / SIDE) + (edge & 1 ? along : 0),
      );
      piece.crowding = Math.max(piece.crowding, Math.abs(rise));
      const following = next[crossing];
      next[crossing] = -1;
      if (following < 0) piece.ends = [nameOf(edges[start]), nameOf(edge)];
      if (following < 0 || following === start) return piece;
      crossing = following;
    }
  };
  const pieces: ContourPiece[] = [];
  for (let start = 0; start < count; start++) if (next[start] >= 0 && !isEntered[start]) pieces.push(follow(start));
  for (let start = 0; start < count; start++) if (next[start] >= 0) pieces.push(follow(start));
  return pieces;
}
