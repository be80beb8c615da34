import { counted } from '../../core/wording.ts';
import { type CurveGraph, neighboursOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves } from '../../geometry/curves.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import type { Writer } from '../format.ts';
import { shortDecimal, vertexText } from '../text/write-text.ts';
import { nodesOf, writeLines } from './curve-text.ts';

const UNDEFINED_TYPE = 0;

/** Parts the edges into a forest and the narrowest of each loop. */
function cutLoops({ edges, radii }: CurveGraph): { kept: number[]; cuts: number[][] } {
  const pairs = Array.from({ length: edges.length / 2 }, (_, edge) => [edges[2 * edge], edges[2 * edge + 1]]);
  const widthOf = ([a, b]: number[]): number => radii[a] + radii[b];
  const sets = new DisjointSets(radii.length);
  const [kept, cuts]: number[][][] = [[], []];
  for (const pair of pairs.sort((a, b) => widthOf(b) - widthOf(a)))
    (sets.join(pair[0], pair[1]) ? kept : cuts).push(pair);
  return { kept: kept.flat(), cuts };
}

/** Each part is a tree from its widest end, with every parent before its children. A single line keeps its direction. */
export const writeSwc: Writer<CurveData> = async (job, data, { sink, units = 'unknown' }) => {
  const graph = await loadCurves(job.store, data);
  const { positions, origin, radii } = graph;
  const { kept, cuts } = cutLoops(graph);
  const neighbours = neighboursOf(radii.length, kept);
  const ends = nodesOf(graph).filter((node) => neighbours[node].length < 2);
  if (data.measures.branches > 1) ends.sort((a, b) => radii[b] - radii[a]);

  const ids = new Uint32Array(radii.length);
  const rows: string[] = [];
  for (const root of ends) {
    for (const stack = ids[root] ? [] : [[root, -1]]; stack.length > 0; ) {
      const [node, parent] = stack.pop() as number[];
      ids[node] = rows.length + 1;
      const place = vertexText(positions, node, origin);
      rows.push(`${ids[node]} ${UNDEFINED_TYPE} ${place} ${shortDecimal(radii[node])} ${parent}`);
      for (const other of neighbours[node]) if (!ids[other]) stack.push([other, ids[node]]);
    }
  }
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
