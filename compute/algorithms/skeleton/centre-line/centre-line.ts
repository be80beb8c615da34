import { InputError } from '../../../core/errors.ts';
import type { StoreReader } from '../../../core/store.ts';
import { type CurveGraph, distancesAlong, neighboursOf } from '../../../geometry/curve-graph.ts';
import { Routes } from '../../../geometry/curve-route.ts';
import { atDetail, type CurveData, loadCurves } from '../../../geometry/curves.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import type { ComputeContext } from '../../context.ts';
import { footOf, withEndAt } from './ends.ts';

const ROUNDING_STEPS = 8;
/** The farthest that a node is moved, as a fraction of its radius. */
const ROUNDING_REACH = 0.25;

/** A line whose nodes are in order, with those at which other branches leave it. */
export interface CentreLine {
  graph: CurveGraph;
  forks: number[];
}

function nodeOfLargestPart({ radii, edges }: CurveGraph): number {
  const sets = new DisjointSets(radii.length);
  for (let at = 0; at < edges.length; at += 2) sets.join(edges[at], edges[at + 1]);
  const sizes = new Uint32Array(radii.length);
  for (const node of radii.keys()) sizes[sets.find(node)]++;
  return sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)));
}

function routeBetween(
  graph: CurveGraph,
  neighbours: number[][],
  from: number | undefined,
  end: number | undefined,
): number[] {
  const start = from ?? new Routes(graph, end ?? nodeOfLargestPart(graph), neighbours).farthest;
  const routes = new Routes(graph, start, neighbours);
  const last = end ?? routes.farthest;
  if (routes.distances[last] === Infinity)
    throw new InputError('the two ends are on separate parts or labels, so no line joins them');
  if (last === start) throw new InputError('both ends are at one node of the skeleton, so there is no line between');
  const route = routes.to(last);
  // A line with no given end runs from its thicker one.
  return from === undefined && end === undefined && graph.radii[last] > graph.radii[start] ? route.reverse() : route;
}

/** A route turns sharply from one branch into the next. This rounds each such corner, within a radius of it. */
function roundedAtJunctions(graph: CurveGraph, neighbours: number[][], nodes: number[]): Vec3[] {
  const distances = distancesAlong(graph, nodes);
  const loose = new Set<number>();
  for (const [at, node] of nodes.entries()) {
    if (neighbours[node].length < 3) continue;
    for (const step of [-1, 1])
      for (let near = at; Math.abs(distances[near] - distances[at]) <= graph.radii[node]; near += step) loose.add(near);
  }
  const starts = nodes.map((node) => vectorAt(graph.positions, node));
  const points = [...starts];
  for (let round = 0; round < ROUNDING_STEPS; round++) {
    for (const at of loose) {
      if (at === 0 || at === nodes.length - 1) continue;
      const moved = scale(add(add(points[at - 1], points[at + 1]), scale(points[at], 2)), 0.25);
      if (length(subtract(moved, starts[at])) < ROUNDING_REACH * graph.radii[nodes[at]]) points[at] = moved;
    }
  }
  return points;
}

/** The skeleton as it is shown, or with its hidden branches if it takes those to reach the points. */
async function graphReaching(store: StoreReader, data: CurveData, points: Vec3[]): Promise<CurveGraph> {
  const shown = await loadCurves(store, data);
  return points.every((point) => footOf(shown, point).isNear) ? shown : loadCurves(store, atDetail(data, 100));
}

/** The shortest way along a skeleton between two points, by Dijkstra's search; an end that is not given is the farthest node. */
export async function traceCentreLine(
  { job, clock }: ComputeContext,
  data: CurveData,
  from?: Vec3,
  to?: Vec3,
): Promise<CentreLine> {
  let graph = await graphReaching(
    job.store,
    data,
    [from, to].filter((point) => point !== undefined),
  );
  let start: number | undefined;
  let end: number | undefined;
  if (from) [graph, start] = withEndAt(graph, from, 'start');
  if (to) [graph, end] = withEndAt(graph, to, 'end');
  const neighbours = neighboursOf(graph.radii.length, graph.edges);
  const nodes = await clock.time('route', () => routeBetween(graph, neighbours, start, end));
  const line: CurveGraph = {
    origin: graph.origin,
    positions: Float32Array.from(roundedAtJunctions(graph, neighbours, nodes).flat()),
    edges: Uint32Array.from({ length: 2 * (nodes.length - 1) }, (_, at) => (at + 1) >> 1),
    radii: Float32Array.from(nodes, (node) => graph.radii[node]),
  };
  return { graph: line, forks: [...nodes.keys()].filter((at) => neighbours[nodes[at]].length > 2) };
}
