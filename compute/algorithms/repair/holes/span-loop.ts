import { areaVector } from '../../../geometry/distance/closest-point.ts';
import { length, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { rimOf } from './rim.ts';
import { spanFace } from './span-rims.ts';

/** Every way to span a flat hole has the same area, so a small charge for long edges picks the best shapes. */
const EDGE_CHARGE = 0.001;
/** The search for the least area takes the cube of a loop's edges. */
const MAX_SEARCHED_EDGES = 48;
const CHORD_STARTS = 32;

/** Whether two places in a loop are joined already, so that a second edge between them would be non-manifold. */
type IsTaken = (from: number, to: number) => boolean;

/**
 * Triangles on a loop's own corners that span it and run against it, as places in the loop. A short loop gets those of
 * least area (Barequet and Sharir). A longer one gets Delaunay's if it is simple as seen along its normal, and is
 * otherwise cut at its narrowest. Undefined if some triangle would be degenerate or have an edge that `isTaken`.
 */
export function spanLoop(corners: Vec3[], isTaken: IsTaken, maxSearched = MAX_SEARCHED_EDGES): Vec3[] | undefined {
  const size = corners.length;
  if (size <= maxSearched) return leastArea(corners, isTaken);
  const rim = rimOf(corners);
  const isFree = (from: number, to: number): boolean => (to + 1) % size === from || !isTaken(from, to);
  const flat = rim.area > 0 ? spanFace(rim) : undefined;
  if (flat?.every(([a, b, c]) => isFree(a, b) && isFree(b, c) && isFree(c, a))) return flat;

  let [start, gap, least] = [0, 0, Infinity];
  for (let from = 0; from < size; from += Math.ceil(size / CHORD_STARTS)) {
    for (let steps = size >> 2; steps <= (3 * size) >> 2; steps++) {
      const chord = length(subtract(corners[from], corners[(from + steps) % size]));
      if (chord < least && !isTaken(from, (from + steps) % size)) [start, gap, least] = [from, steps, chord];
    }
  }
  if (gap === 0) return undefined;
  const [one, other] = [start, start + gap].map((first, half) => {
    const places = Array.from({ length: (half ? size - gap : gap) + 1 }, (_, at) => (first + at) % size);
    const part = places.map((place) => corners[place]);
    const triangles = spanLoop(part, (from, to) => isTaken(places[from], places[to]), maxSearched);
    return triangles?.map(([a, b, c]): Vec3 => [places[a], places[b], places[c]]);
  });
  return one && other && [...one, ...other];
}

/** For a slit of no width, which only triangles of no area can span. */
export function fanOf(size: number): Vec3[] {
  return Array.from({ length: size - 2 }, (_, at) => [at + 2, at + 1, 0]);
}

function leastArea(corners: Vec3[], isTaken: IsTaken): Vec3[] | undefined {
  const size = corners.length;
  const [normal, indices] = [new Float64Array(3), new Uint32Array(3)];
  const triangle = { positions: Float32Array.from(corners.flat()), indices };
  const costs = new Float64Array(size * size);
  const apexes = new Uint16Array(size * size);
  for (let gap = 2; gap < size; gap++) {
    for (let from = 0, to = gap; to < size; from++, to++) {
      let least = Infinity;
      const isAllowed = gap === size - 1 || !isTaken(from, to);
      indices[0] = from;
      indices[2] = to;
      for (let apex = from + 1; isAllowed && apex < to; apex++) {
        indices[1] = apex;
        const area = areaVector(triangle, 0, normal) / 2;
        const cost = costs[from * size + apex] + costs[apex * size + to] + (area || Infinity);
        if (cost >= least) continue;
        least = cost;
        apexes[from * size + to] = apex;
      }
      costs[from * size + to] = least + EDGE_CHARGE * length(subtract(corners[from], corners[to])) ** 2;
    }
  }
  const between = (from: number, to: number): Vec3[] => {
    const apex = apexes[from * size + to];
    return to - from < 2 ? [] : [[to, apex, from], ...between(from, apex), ...between(apex, to)];
  };
  return costs[size - 1] === Infinity ? undefined : between(0, size - 1);
}
