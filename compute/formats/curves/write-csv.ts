import type { NumberArray } from '../../core/scalars.ts';
import { columnValues, readColumn } from '../../geometry/attribute.ts';
import { type Branch, branchesOf, type CurveGraph, distancesAlong } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves, STATION, VESSEL_ATTRIBUTES } from '../../geometry/curves.ts';
import type { Writer } from '../format.ts';
import { shortDecimal, vertexText } from '../text/write-text.ts';
import { measuresOf, writeLines } from './curve-text.ts';
import { loadPolylines } from './polylines.ts';

const placeOf = ({ positions, origin }: CurveGraph, node: number): string =>
  vertexText(positions, node, origin).replaceAll(' ', ',');

/** A section's points in order. A closed line ends with its first point again. */
const writeSectionTable: Writer<CurveData> = async (job, data, { sink }) => {
  const rows = [...(await loadPolylines(job.store, data, {}))].flatMap(({ points, stations = [], isClosed }, line) =>
    [...points.keys(), ...(isClosed ? [0] : [])].map((at) =>
      [...points[at], line + 1, shortDecimal(stations[at])].join(','),
    ),
  );
  await writeLines(job, sink, [`x,y,z,line,${STATION}`, ...rows]);
};

/** The table of branches, longest first; or of a section, its points. */
export const writeBranchTable: Writer<CurveData> = async (job, data, target) => {
  if (data.attributes.some(({ name }) => name === STATION)) return writeSectionTable(job, data, target);
  const { sink } = target;
  const graph = await loadCurves(job.store, data);
  const rowOf = (branch: Branch, index: number): string => {
    const { type, length, meanRadius, leastRadius, tortuosity } = measuresOf(branch);
    const ends = [branch.nodes[0], branch.nodes[branch.nodes.length - 1]].map((node) => placeOf(graph, node));
    return [index + 1, type, length, meanRadius, leastRadius, tortuosity, ...ends].join(',');
  };
  await writeLines(job, sink, [
    'branch,type,length,mean_radius,least_radius,tortuosity,start_x,start_y,start_z,end_x,end_y,end_z',
    ...branchesOf(graph).map(rowOf),
  ]);
};

/** Every node of every branch in order, with its distance along the branch: the radius profile of a centre line. */
export const writeNodeTable: Writer<CurveData> = async (job, data, { sink }) => {
  const graph = await loadCurves(job.store, data);
  const sections = data.attributes.filter(({ name }) => VESSEL_ATTRIBUTES.some((known) => known === name));
  const columns: NumberArray[] = [];
  for (const attribute of sections)
    columns.push(columnValues(await readColumn(job.store, attribute, 0, data.nodeCount)));
  const rows = branchesOf(graph).flatMap(({ nodes }, index) => {
    const distances = distancesAlong(graph, nodes);
    return nodes.map((node, at) => {
      const radius = shortDecimal(graph.radii[node]);
      return [
        placeOf(graph, node),
        radius,
        index + 1,
        Number(distances[at].toPrecision(7)),
        ...columns.map((values) => shortDecimal(values[node])),
      ].join(',');
    });
  });
  await writeLines(job, sink, [
    ['x,y,z,radius,branch,distance', ...sections.map(({ name }) => name)].join(','),
    ...rows,
  ]);
};
