// Joins the pieces of contours, and makes them smooth and light.
import type { ContourPiece } from './trace-tile.ts';

/** Whole lines. Only those that end at the edge of the data keep their `ends`. */
export function joinPieces(pieces: ContourPiece[]): ContourPiece[] {
  const lines = pieces.filter(({ ends }) => !ends);
  const open = pieces.flatMap((piece) => (piece.ends ? { ...piece, ends: piece.ends } : []));
  const byStart = new Map(open.map((piece) => [piece.ends[0], piece]));
  const entered = new Set(open.map(({ ends }) => ends[1]));
  for (const first of [...open.filter(({ ends }) => !entered.has(ends[0])), ...open]) {
    if (!byStart.delete(first.ends[0])) continue;
    const { level, points } = first;
    let [{ crowding }, [, end]] = [first, first.ends];
    for (let piece = byStart.get(end); piece; piece = byStart.get(end)) {
      byStart.delete(end);
      for (let at = 2; at < piece.points.length; at++) points.push(piece.points[at]);
      crowding = Math.max(crowding, piece.crowding);
      end = piece.ends[1];
    }
    const isClosed = end === first.ends[0];
    lines.push({
      level,
      crowding,
      ...(isClosed ? { points: points.slice(0, -2) } : { points, ends: [first.ends[0], end] }),
    });
  }
  return lines;
}

export function lengthOf({ points, ends }: ContourPiece): number {
  let sum = 0;
  for (let at = ends ? 2 : 0; at < points.length; at += 2) {
    const before = (at || points.length) - 2;
    sum += Math.sqrt((points[at] - points[before]) ** 2 + (points[at + 1] - points[before + 1]) ** 2);
  }
  return sum;
}

/** Chaikin's corner cutting, once. An open line keeps its ends. */
export function cornersCut(points: number[], isClosed: boolean): number[] {
  const cut = isClosed ? [] : points.slice(0, 2);
  for (let at = 0; at < points.length - (isClosed ? 0 : 2); at += 2) {
    const next = (at + 2) % points.length;
    const x = (points[next] - points[at]) / 4;
    const y = (points[next + 1] - points[at + 1]) / 4;
    cut.push(points[at] + x, points[at + 1] + y, points[next] - x, points[next + 1] - y);
  }
  return isClosed ? cut : cut.concat(points.slice(-2));
}

/** Douglas and Peucker's, on runs that are short enough for its worst case not to matter. */
export function simplifiedLine(points: number[], tolerance: number): number[] {
  const kept = points.slice(0, 2);
  const keepUpTo = (first: number, last: number): void => {
    const x = points[last] - points[first];
    const y = points[last + 1] - points[first + 1];
    const squared = x * x + y * y;
    let farthest = -1;
    let most = tolerance * tolerance;
    for (let at = first + 2; at < last; at += 2) {
      const dx = points[at] - points[first];
      const dy = points[at + 1] - points[first + 1];
      const along = Math.max(0, Math.min(1, (dx * x + dy * y) / squared || 0));
      const gap = (dx - along * x) ** 2 + (dy - along * y) ** 2;
      if (gap <= most) continue;
      most = gap;
      farthest = at;
    }
    if (farthest < 0) kept.push(points[last], points[last + 1]);
    else {
      keepUpTo(first, farthest);
      keepUpTo(farthest, last);
    }
  };
  const run = 2 * Math.min(256, Math.ceil(points.length / 8));
  for (let first = 0; first < points.length - 2; first += run)
    keepUpTo(first, Math.min(points.length - 2, first + run));
  return kept;
}
