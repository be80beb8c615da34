import { InputError } from '../../core/errors.ts';
import { branchesOf, type CurveGraph, neighboursOf, nodePoint } from '../../geometry/curve-graph.ts';
import { nearestNode, Routes } from '../../geometry/curve-route.ts';
import { type CurveData, loadCurves, storeCurves } from '../../geometry/curves.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { ToolFunction } from '../declaration.ts';
import { resolveParameters } from '../parameters.ts';
import { skeleton } from '../skeleton/declaration.ts';

function nodeOfLargestPart({ radii, edges }: CurveGraph): number {
  const sets = new DisjointSets(radii.length);
  for (let at = 0; at < edges.length; at += 2) sets.join(edges[at], edges[at + 1]);
  const sizes = new Uint32Array(radii.length);
  for (const node of radii.keys()) sizes[sets.find(node)]++;
  return sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)));
}

function routeBetween(graph: CurveGraph, from: Vec3 | undefined, to: Vec3 | undefined): number[] {
  const neighbours = neighboursOf(graph.radii.length, graph.edges);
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

export const traceCentreLine: ToolFunction = async (context, { model }, { from, to, ...forSkeleton }) => {
  const { job, clock } = context;
  if (model.kind === 'curves' && 'resolution' in forSkeleton) job.warn('the resolution has no effect on a skeleton');
  const data =
    model.kind === 'curves'
      ? model
      : (await (await skeleton.load())(context, { model }, resolveParameters(skeleton, forSkeleton))).data;
  const graph = await loadCurves(job.store, data as CurveData);
  const nodes = await clock.time('route', () => routeBetween(graph, from as Vec3 | undefined, to as Vec3 | undefined));
  const line: CurveGraph = {
    origin: graph.origin,
    positions: Float32Array.from(nodes.flatMap((node) => vectorAt(graph.positions, node))),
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
