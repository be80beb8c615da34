import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { columnValues, readColumn } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns } from '../../geometry/cloud/from-columns.ts';
import { chainsOf, neighboursOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves, RADIUS, VESSEL_ATTRIBUTES } from '../../geometry/curves.ts';
import { type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import { loneNodes, writeLines } from '../curves/curve-text.ts';
import type { Writer } from '../format.ts';
import { warnOfLostAttributes } from '../io/mesh-export.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { shortDecimal } from '../text/write-text.ts';
import { UNIT_CODES } from './unit-codes.ts';

/** Slicer tells the kind of file by this name, and fetches nothing. */
const SCHEMA =
  'https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/Markups/Resources/Schema/markups-schema-v1.0.3.json#';
/** Slicer draws a handle on each, and is slow long before this. */
const MAX_POINTS = 100_000;

interface Markup {
  type: string;
  positions: Vec3[];
  measurements?: { name: string; enabled: boolean; controlPointValues: number[] }[];
}

/** A curve for each branch. The radius has the name that VMTK's Extract Centerline gives it. */
async function markupsOfCurves(job: Job, data: CurveData): Promise<Markup[]> {
  const graph = await loadCurves(job.store, data);
  const { origin, positions, edges } = graph;
  const kept = data.attributes.filter(({ name }) => [RADIUS, ...VESSEL_ATTRIBUTES].includes(name));
  const lost = data.attributes.filter((attribute) => !kept.includes(attribute));
  warnOfLostAttributes(job, 'Slicer markups', lost, 'VTP');
  const columns = await Promise.all(kept.map((attribute) => readColumn(job.store, attribute, 0, data.nodeCount)));
  const values = columns.map(columnValues);
  const markupOf = (type: string, nodes: number[]): Markup => ({
    type,
    positions: nodes.map((node) => vec3((c) => Number(shortDecimal(positions[3 * node + c], origin[c])))),
    measurements: kept.map(({ name }, index) => ({
      name: name === RADIUS ? 'Radius' : name,
      enabled: true,
      controlPointValues: nodes.map((node) => Number(shortDecimal(values[index][node] || 0))),
    })),
  });
  const chains = chainsOf(neighboursOf(data.nodeCount, edges)).map((nodes) =>
    nodes[0] === nodes.at(-1) ? markupOf('ClosedCurve', nodes.slice(0, -1)) : markupOf('Curve', nodes),
  );
  const lone = loneNodes(graph);
  return lone.length > 0 ? [...chains, markupOf('Fiducial', lone)] : chains;
}

async function markupsOfCloud(job: Job, cloud: CloudData): Promise<Markup[]> {
  warnOfLostAttributes(job, 'Slicer markups', cloud.attributes);
  const { stride, coordinates } = layoutOfColumns([]);
  const positions: Vec3[] = [];
  const outputs = [{ attribute: cloud.coordinates, field: coordinates }];
  for await (const { bytes, count } of recordsInSourceOrder(job, cloud, stride, outputs)) {
    const points = asNumbers('float64', bytes);
    for (let point = 0; point < count; point++) positions.push(vectorAt(points, point));
  }
  return [{ type: 'Fiducial', positions }];
}

export const writeMarkups: Writer<CurveData | CloudData> = async (job, data, { sink, units = 'unknown' }) => {
  if ((data.kind === 'cloud' ? data.pointCount : data.nodeCount) > MAX_POINTS)
    throw new InputError(`markups are for up to ${grouped(MAX_POINTS)} points; Slicer opens more from a .vtp`);
  const markups = await (data.kind === 'cloud' ? markupsOfCloud(job, data) : markupsOfCurves(job, data));
  const coordinateUnits = units === 'mm' ? units : [UNIT_CODES[units], 'UCUM', units];
  const texts = markups.map(({ type, positions, measurements }) =>
    JSON.stringify({
      type,
      coordinateSystem: 'LPS',
      ...(units !== 'unknown' && { coordinateUnits }),
      controlPoints: positions.map((position, at) => ({ id: `${at + 1}`, position, positionStatus: 'defined' })),
      measurements,
    }),
  );
  await writeLines(job, sink, [`{"@schema": "${SCHEMA}",`, '"markups": [', texts.join(',\n'), ']}']);
};
