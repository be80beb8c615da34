import { counted } from '../../core/wording.ts';
import { type CurveGraph, neighboursOf } from '../../geometry/curve-graph.ts';
import { rootsOf } from '../../geometry/curve-roots.ts';
import { type CurveData, loadCurves } from '../../geometry/curves.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { nodesOf, writeLines } from '../curves/curve-text.ts';
import { loadColumns } from '../curves/node-columns.ts';
import type { Writer } from '../format.ts';
import { shortDecimal, vertexText } from '../text/write-text.ts';

const UNDEFINED_TYPE = 0;

/** Parts the edges into a forest and the narrowest of each loop. An edge to a given parent is kept if any can be. */
function cutLoops({ edges, radii }: CurveGraph, given?: ArrayLike<number>): { kept: number[]; cuts: number[][] } {
  const pairs = Array.from({ length: edges.length / 2 }, (_, edge) => [edges[2 * edge], edges[2 * edge + 1]]);
  const isGiven = ([a, b]: number[]): number => Number(given?.[a] === b || given?.[b] === a);
  const widthOf = ([a, b]: number[]): number => radii[a] + radii[b];
  const sets = new DisjointSets(radii.length);
  const [kept, cuts]: number[][][] = [[], []];
  for (const pair of pairs.sort((a, b) => isGiven(b) - isGiven(a) || widthOf(b) - widthOf(a)))
    (sets.join(pair[0], pair[1]) ? kept : cuts).push(pair);
  return { kept: kept.flat(), cuts };
}

/** Depth first from each of `roots` that no earlier one has reached. */
function walk(neighbours: readonly number[][], roots: readonly number[]): { order: number[]; parents: number[] } {
  const [order, parents]: number[][] = [[], new Array(neighbours.length)];
  for (const root of roots) {
    if (parents[root] !== undefined) continue;
    parents[root] = -1;
    for (const stack = [root]; stack.length > 0; ) {
      const node = stack.pop() as number;
      order.push(node);
      for (const other of neighbours[node]) {
        if (other === parents[node]) continue;
        parents[other] = node;
        stack.push(other);
      }
    }
  }
  return { order, parents };
}

/** The nodes in their own order, but each after its parent. */
function parentsFirst(parents: readonly number[]): number[] {
  const order = new Set<number>();
  for (const node of parents.keys()) {
    const line: number[] = [];
    for (let at = node; at >= 0 && !order.has(at); at = parents[at]) line.push(at);
    for (const ancestor of line.reverse()) order.add(ancestor);
  }
  return [...order];
}

/**
 * A tree for each part, with every parent before its children. A tree that was read keeps its ids, types and parents,
 * and a centre line its direction. Any other is rooted at its soma or its thickest end.
 */
export const writeSwc: Writer<CurveData> = async (job, data, { sink, units = 'unknown' }) => {
  const graph = await loadCurves(job.store, data);
  const { type, parent, id } = await loadColumns(job.store, data);
  const { positions, origin, radii } = graph;
  const { kept, cuts } = cutLoops(graph, parent);
  const neighbours = neighboursOf(radii.length, kept);
  const isLine = !data.detail && data.measures.branches === 1 && data.measures.loops === 0;
  const given = nodesOf(graph).filter((node) => (parent ? parent[node] < 0 : isLine && neighbours[node].length === 1));
  const found = rootsOf({ ...graph, edges: Uint32Array.from(kept) }, neighbours);
  const { order: walked, parents } = walk(neighbours, [...given, ...found]);
  const order = parent ? parentsFirst(parents) : walked;

  const ids = Float64Array.from(id ?? radii);
  const hasIds = parent && id && new Set(ids).size === ids.length && ids.every((value) => value >= 0);
  if (!hasIds) for (const [row, node] of order.entries()) ids[node] = row + 1;
  const rows = order.map((node) => {
    const [place, radius] = [vertexText(positions, node, origin), shortDecimal(radii[node])];
    return `${ids[node]} ${type?.[node] ?? UNDEFINED_TYPE} ${place} ${radius} ${ids[parents[node]] ?? -1}`;
  });
  if (cuts.length > 0)
    job.warn(`SWC holds only trees, so ${counted(cuts.length, 'loop was', 'loops were')} cut; the header says where`);
  await writeLines(job, sink, [
    '# Curves from Meshwright',
    ...(units === 'unknown' ? [] : [`# units: ${units}`]),
    ...cuts.map(([a, b]) => `# loop cut between nodes ${ids[a]} and ${ids[b]} at ${vertexText(positions, a, origin)}`),
    '# id type x y z radius parent',
    ...rows,
  ]);
};
