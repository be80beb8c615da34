import { TripleList } from '../../../core/triple-list.ts';
import { distanceToTriangle } from '../../../geometry/distance/closest-point.ts';
import { sequence } from '../../../geometry/records.ts';
import { cross, dot, length, normalize, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { Bvh } from '../../spatial/bvh.ts';
import { trianglesInBox } from '../../spatial/overlaps.ts';
import { type Border, movedBorder } from './border.ts';

/** How far a vertex may be from the edge that it lies on, as fractions of the diagonal and of that edge. */
const MAX_GAP = { diagonal: 2e-4, edge: 0.01 };
const PARALLEL_COSINE = 0.99;

/** Finds the border edges that pass within `reach` of a point. */
export function edgeFinder(positions: Float32Array, { values, count }: Border): (at: Vec3, reach: number) => number[] {
  const indices = new Uint32Array(3 * count).map((_, at) => values[at % 3 === 2 ? at - 1 : at]);
  const bvh = new Bvh({ positions, indices });
  return (point, reach) => {
    const near: number[] = [];
    const [low, high] = [-reach, reach].map((margin) => point.map((value) => value + margin));
    trianglesInBox(bvh, Float32Array.of(...low, 0, ...high, 0), near);
    return near.filter((edge) => distanceToTriangle(bvh.surface, edge, ...point) <= reach ** 2);
  };
}

/**
 * Closes the cracks where one face's long edge runs past its neighbour's vertices, as faces that CAD programs
 * tessellate apart do. Gives the slivers that fill them, and the border that is left.
 */
export function closeTJunctions(
  positions: Float32Array,
  border: Border,
  diagonal: number,
): { slivers: number[]; border: Border } {
  const { values, count } = border;
  if (count === 0) return { slivers: [], border };
  const placeOf = (edge: number, end: number): Vec3 => vectorAt(positions, values[3 * edge + end]);
  const stepOf = (edge: number): Vec3 => subtract(placeOf(edge, 1), placeOf(edge, 0));
  const edgesNear = edgeFinder(positions, border);
  /** For each long edge, the vertices on it and how far along it they lie. */
  const stops = new Map<number, Map<number, number>>();
  for (let edge = 0; edge < count; edge++) {
    for (const end of [0, 1]) {
      const [vertex, place] = [values[3 * edge + end], placeOf(edge, end)];
      for (const long of edgesNear(place, MAX_GAP.diagonal * diagonal)) {
        const [step, offset] = [stepOf(long), subtract(place, placeOf(long, 0))];
        const along = dot(offset, step) / dot(step, step);
        const isBetween = along > 0 && along < 1 && vertex !== values[3 * long + 1];
        if (!isBetween || dot(normalize(step), normalize(stepOf(edge))) > -PARALLEL_COSINE) continue;
        if (length(cross(offset, step)) > MAX_GAP.edge * dot(step, step) || values[3 * long + 2] > 1) continue;
        stops.set(long, (stops.get(long) ?? new Map()).set(vertex, along));
      }
    }
  }
  if (stops.size === 0) return { slivers: [], border };

  const [slivers, cut]: [number[], Border] = [[], new TripleList(Uint32Array)];
  for (let edge = 0; edge < count; edge++) {
    const [first, last, weight] = vectorAt(values, edge);
    let from = first;
    for (const [vertex] of [...(stops.get(edge) ?? [])].sort((a, b) => a[1] - b[1])) {
      slivers.push(last, from, vertex);
      cut.push(from, vertex, weight);
      from = vertex;
    }
    cut.push(from, last, weight);
  }
  const vertexCount = positions.length / 3;
  return { slivers, border: movedBorder(cut, new Int32Array(sequence(vertexCount)), vertexCount) };
}
