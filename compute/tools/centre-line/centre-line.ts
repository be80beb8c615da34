import { InputError } from '../../core/errors.ts';
import { branchesOf, type CurveGraph, distancesAlong, neighboursOf, nodePoint } from '../../geometry/curve-graph.ts';
import { nearestNode, Routes } from '../../geometry/curve-route.ts';
import { type CurveData, loadCurves, storeCurves } from '../../geometry/curves.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { ToolFunction } from '../declaration.ts';
import { resolveParameters } from '../parameters.ts';
import { skeleton } from '../skeleton/declaration.ts';

const ROUNDING_STEPS = 8;
/** The farthest that a node is moved, as a share of its radius. */
const ROUNDING_REACH = 0.25;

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
  from: Vec3 | undefined,
  to: Vec3 | undefined,
): number[] {
  const end = to && nearestNode(graph, to);
  const start = from
    ? nearestNode(graph, from)
    : new Routes(graph, end ?? nodeOfLargestPart(graph), neighbours).farthest;
  const routes = new Routes(graph, start, neighbours);
  const last = end ?? routes.farthest;
  if (routes.distances[last] === Infinity)
    throw new InputError('the two ends are on separate parts of the skeleton, so no line joins them');
  if (last === start) throw new InputError('both ends are at one node of the skeleton, so there is no line between');
  return routes.to(last);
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

export const traceCentreLine: ToolFunction = async (context, { model }, { from, to, ...forSkeleton }) => {
  const { job, clock } = context;
  if (model.kind === 'curves' && 'resolution' in forSkeleton) job.warn('the resolution has no effect on a skeleton');
  const data =
    model.kind === 'curves'
      ? model
      : (await (await skeleton.load())(context, { model }, resolveParameters(skeleton, forSkeleton))).data;
  const graph = await loadCurves(job.store, data as CurveData);
  const neighbours = neighboursOf(graph.radii.length, graph.edges);
  const nodes = await clock.time('route', () =>
    routeBetween(graph, neighbours, from as Vec3 | undefined, to as Vec3 | undefined),
  );
  const line: CurveGraph = {
    origin: graph.origin,
    positions: Float32Array.from(roundedAtJunctions(graph, neighbours, nodes).flat()),
    edges: Uint32Array.from({ length: 2 * (nodes.length - 1) }, (_, at) => (at + 1) >> 1),
    radii: Float32Array.from(nodes, (node) => graph.radii[node]),
  };
  const [{ meanRadius, leastRadius, tortuosity }] = branchesOf(line);
  return {
    data: await storeCurves(job.store, line),
    facts: {
      from: nodePoint(line, 0),
      to: nodePoint(line, nodes.length - 1),
      meanRadius,
      leastRadius,
      narrowestAt: nodePoint(line, line.radii.indexOf(leastRadius)),
      tortuosity,
    },
  };
};
