import { branchesOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves } from '../../geometry/curves.ts';
import { loneNodes, measuresOf, nodesOf, writeLines } from '../curves/curve-text.ts';
import { loadColumns } from '../curves/node-columns.ts';
import type { Writer } from '../format.ts';
import { shortDecimal, vertexText } from '../text/write-text.ts';

const BRANCH_COLUMNS = ['length', 'meanRadius', 'leastRadius', 'tortuosity'] as const;

function cellSection(name: string, cells: number[][]): string[] {
  if (cells.length === 0) return [];
  const size = cells.reduce((sum, nodes) => sum + nodes.length + 1, 0);
  return [`${name} ${cells.length} ${size}`, ...cells.map((nodes) => `${nodes.length} ${nodes.join(' ')}`)];
}

/** Legacy text PolyData: a polyline for each branch, with its measures, and a radius for each point. */
export const writeVtk: Writer<CurveData> = async (job, data, { sink, units = 'unknown' }) => {
  const graph = await loadCurves(job.store, data);
  const [nodes, lone, branches] = [nodesOf(graph), loneNodes(graph), branchesOf(graph)];
  const cellCount = lone.length + branches.length;
  // Vertices come before lines among the cells. Zero stands for a measure that a cell does not have.
  const cellColumns = BRANCH_COLUMNS.flatMap((name) => [
    `${name} 1 ${cellCount} double`,
    ...lone.map((node) => (name.endsWith('Radius') ? shortDecimal(graph.radii[node]) : '0')),
    ...branches.map((branch) => String(measuresOf(branch)[name] ?? 0)),
  ]);
  const columns = Object.entries(await loadColumns(job.store, data));
  const pointColumns = columns.flatMap(([name, values]) => [
    `${name} 1 ${nodes.length} double`,
    ...Array.from(values, String),
  ]);
  await writeLines(job, sink, [
    '# vtk DataFile Version 3.0',
    `Curves from Meshwright${units === 'unknown' ? '' : `, units: ${units}`}`,
    'ASCII',
    'DATASET POLYDATA',
    `POINTS ${nodes.length} double`,
    ...nodes.map((node) => vertexText(graph.positions, node, graph.origin)),
    ...cellSection(
      'VERTICES',
      lone.map((node) => [node]),
    ),
    ...cellSection(
      'LINES',
      branches.map((branch) => branch.nodes),
    ),
    `POINT_DATA ${nodes.length}`,
    'SCALARS radius double 1',
    'LOOKUP_TABLE default',
    ...nodes.map((node) => shortDecimal(graph.radii[node])),
    ...(columns.length > 0 ? [`FIELD tree ${columns.length}`, ...pointColumns] : []),
    `CELL_DATA ${cellCount}`,
    `FIELD branches ${BRANCH_COLUMNS.length}`,
    ...cellColumns,
  ]);
};
