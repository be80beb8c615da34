import { branchesOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves } from '../../geometry/curves.ts';
import { loneNodes, nodesOf, writeLines } from '../curves/curve-text.ts';
import type { Writer } from '../format.ts';
import { vertexText } from '../text/write-text.ts';

/** One polyline for each branch. Branches share the vertex at which they meet. */
export const writeObjLines: Writer<CurveData> = async (job, data, { sink }) => {
  const graph = await loadCurves(job.store, data);
  job.warn('OBJ cannot hold the radii; SWC, VTK and JSON can');
  await writeLines(job, sink, [
    '# Curves from Meshwright',
    ...nodesOf(graph).map((node) => `v ${vertexText(graph.positions, node, graph.origin)}`),
    ...branchesOf(graph).map(({ nodes }) => `l ${nodes.map((node) => node + 1).join(' ')}`),
    ...loneNodes(graph).map((node) => `p ${node + 1}`),
  ]);
};
