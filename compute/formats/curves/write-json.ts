import { getBlob, type StoreReader } from '../../core/store.ts';
import { branchesOf } from '../../geometry/curve-graph.ts';
import { CRITICAL_TYPES, type CurveData, loadCurves } from '../../geometry/curves.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { Writer } from '../format.ts';
import { shortDecimal, vertexText } from '../text/write-text.ts';
import { measuresOf, nodesOf, writeLines } from './curve-text.ts';
import { loadColumns } from './node-columns.ts';

function placeOf(positions: Float32Array, index: number, origin: Vec3): Record<'x' | 'y' | 'z', number> {
  const [x, y, z] = vertexText(positions, index, origin).split(' ').map(Number);
  return { x, y, z };
}

async function criticalPointsOf(store: StoreReader, { criticalPoints, origin }: CurveData): Promise<object[]> {
  if (!criticalPoints) return [];
  const positions = await getBlob(store, criticalPoints.positions, Float32Array);
  const types = criticalPoints.counts.flatMap((count, type) => Array<string>(count).fill(CRITICAL_TYPES[type]));
  return types.map((type, index) => ({ ...placeOf(positions, index, origin), type }));
}

/** One item a line. */
function listLines(name: string, items: unknown[], after: string): string[] {
  const lines = items.map((item, index) => `    ${JSON.stringify(item)}${index + 1 < items.length ? ',' : ''}`);
  return [`  "${name}": [`, ...lines, `  ]${after}`];
}

export const writeCurveJson: Writer<CurveData> = async (job, data, { sink, units = 'unknown' }) => {
  const graph = await loadCurves(job.store, data);
  const { positions, origin, radii, edges } = graph;
  const { components, loops, ends, length } = data.measures;
  const summary = { format: 'meshwright-curves', version: 1, units, components, loops, ends, length };
  const columns = Object.entries(await loadColumns(job.store, data));
  const nodes = nodesOf(graph).map((node) => ({
    ...placeOf(positions, node, origin),
    radius: Number(shortDecimal(radii[node])),
    ...Object.fromEntries(columns.map(([name, values]) => [name, values[node]])),
  }));
  const pairs = Array.from({ length: edges.length / 2 }, (_, edge) => [edges[2 * edge], edges[2 * edge + 1]]);
  const branches = branchesOf(graph).map((branch) => ({ ...measuresOf(branch), nodes: branch.nodes }));
  await writeLines(job, sink, [
    '{',
    ...Object.entries(summary).map(([name, value]) => `  "${name}": ${JSON.stringify(value)},`),
    ...listLines('nodes', nodes, ','),
    ...listLines('edges', pairs, ','),
    ...listLines('branches', branches, ','),
    ...listLines('criticalPoints', await criticalPointsOf(job.store, data), ''),
    '}',
  ]);
};
