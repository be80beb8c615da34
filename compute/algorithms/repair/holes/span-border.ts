import type { Job } from '../../../core/job.ts';
import { TripleList } from '../../../core/triple-list.ts';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { type Border, borderLoopsOf, movedBorder } from './border.ts';
import { mergeNear } from './merge-near.ts';
import { CRACK_REACH, missingFaces } from './missing-faces.ts';

// Reaches are fractions of the mesh's diagonal.
const FIRST_REACH = 2 ** -17;
/** At this reach long edges are cut up, so that the two sides of a crack meet even if their vertices do not. */
const CUTTING_REACH = 2 ** -9;
/** By this reach the cracks that rounding leaves have closed. */
const ROUNDING_REACH = 2 ** -13;
const MAX_CUTS = 2 ** 20;

export interface Caps {
  /** The first points are copies of the mesh's vertices that `sources` names. */
  points: Float64Array;
  sources: number[];
  indices: Uint32Array;
}

/**
 * Triangles that close a border exactly. Its vertices merge with their neighbours, from ever further away, until no
 * edge is left; the caps are what the edges sweep on the way. So cracks zip shut, and a flat hole gets a flat cap.
 * Beyond the reach of a crack each hole closes on its own, so a face with several rims is put back before that.
 */
export async function spanBorder(job: Job, surface: Surface, given: Border, diagonal: number): Promise<Caps> {
  const { positions } = surface;
  const points = new TripleList(Float64Array);
  const triangles = new TripleList(Uint32Array);
  const sources: number[] = [];
  const copies = new Int32Array(positions.length / 3);
  for (const vertex of verticesOf(given, copies.length)) {
    copies[vertex] = sources.push(vertex) - 1;
    points.push(...vectorAt(positions, vertex));
  }
  let border = movedBorder(given, copies, points.count);
  for (let reach = FIRST_REACH; border.count > 0; reach *= reach < CUTTING_REACH ? 4 : Math.SQRT2) {
    await job.advance('Closing holes', 1 - Math.log(reach) / Math.log(FIRST_REACH));
    const isPastCracks = reach > 1.1 * CRACK_REACH;
    if (reach === FIRST_REACH || reach === 4 * ROUNDING_REACH || (isPastCracks && reach < 1.5 * CRACK_REACH))
      border = await withoutMissingFaces(job, surface, border, points, triangles, diagonal);
    if (border.count === 0) break;
    if (reach === CUTTING_REACH) border = cutLongEdges(border, points, triangles, reach * diagonal);
    const live = verticesOf(border, points.count);
    const groups = isPastCracks ? holesOf(border, live, points.count) : new Uint32Array(live.length);
    const movedTo = mergeNear(points, live, groups, reach * diagonal);
    sweep(border, movedTo, triangles);
    border = movedBorder(border, movedTo, points.count);
  }
  return { points: points.toArray(), sources, indices: triangles.toArray() };
}

async function withoutMissingFaces(
  job: Job,
  surface: Surface,
  border: Border,
  points: TripleList<Float64Array>,
  triangles: TripleList<Uint32Array>,
  diagonal: number,
): Promise<Border> {
  const { values } = border;
  const loops = [...borderLoopsOf(border, points.count)];
  const cornersOf = (edges: number[]): Vec3[] => edges.map((edge) => vectorAt(points.values, values[3 * edge]));
  const weights = values.slice();
  for (const face of await missingFaces(job, surface, loops, cornersOf, () => diagonal)) {
    if (!face.triangles) continue;
    const edges = face.loops.flat();
    for (const [a, b, c] of face.triangles)
      triangles.push(values[3 * edges[a]], values[3 * edges[b]], values[3 * edges[c]]);
    for (const edge of edges) weights[3 * edge + 2]--;
  }
  const rest = new TripleList(Uint32Array, border.count);
  for (let at = 0; at < 3 * border.count; at += 3)
    if (weights[at + 2] > 0) rest.push(values[at], values[at + 1], weights[at + 2]);
  return rest;
}

function verticesOf({ values, count }: Border, vertexCount: number): Uint32Array {
  const isListed = new Uint8Array(vertexCount);
  const vertices = new Uint32Array(count);
  let listed = 0;
  for (let edge = 0; edge < count; edge++) {
    const from = values[3 * edge];
    if (!isListed[from]) vertices[listed++] = from;
    isListed[from] = 1;
  }
  return vertices.subarray(0, listed);
}

function holesOf({ values, count }: Border, live: Uint32Array, vertexCount: number): Uint32Array {
  const loops = new DisjointSets(vertexCount);
  for (let edge = 0; edge < count; edge++) loops.join(values[3 * edge], values[3 * edge + 1]);
  return live.map((vertex) => loops.find(vertex));
}

function sweep({ values, count }: Border, movedTo: Int32Array, triangles: TripleList<Uint32Array>): void {
  for (let edge = 0; edge < count; edge++) {
    const from = values[3 * edge];
    const to = values[3 * edge + 1];
    for (let copy = 0; copy < values[3 * edge + 2]; copy++) {
      if (movedTo[from] !== from) triangles.push(to, from, movedTo[from]);
      if (movedTo[to] !== to && movedTo[to] !== movedTo[from]) triangles.push(to, movedTo[from], movedTo[to]);
    }
  }
}

/** Each cut leaves a triangle of no area, which keeps the surface closed when its vertices are rounded. */
function cutLongEdges(
  border: Border,
  points: TripleList<Float64Array>,
  triangles: TripleList<Uint32Array>,
  wanted: number,
): Border {
  const lengthOf = (from: number, to: number): number =>
    length(subtract(vectorAt(points.values, from), vectorAt(points.values, to)));
  const edges = Array.from({ length: border.count }, (_, edge) => vectorAt(border.values, edge));
  const longest = Math.max(wanted, edges.reduce((sum, [from, to]) => sum + lengthOf(from, to), 0) / MAX_CUTS);
  const pieces = new TripleList(Uint32Array);
  const cut = (from: number, to: number, weight: number, size: number): void => {
    if (size <= longest) {
      pieces.push(from, to, weight);
      return;
    }
    const middle = points.count;
    points.push(...scale(add(vectorAt(points.values, from), vectorAt(points.values, to)), 0.5));
    for (let copy = 0; copy < weight; copy++) triangles.push(to, from, middle);
    cut(from, middle, weight, size / 2);
    cut(middle, to, weight, size / 2);
  };
  for (const [from, to, weight] of edges) cut(from, to, weight, lengthOf(from, to));
  return pieces;
}
