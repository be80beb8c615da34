// 3D Slicer's points, lines and curves, in its JSON and in its older CSV.
import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { counted } from '../../core/wording.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { UNITS } from '../../geometry/frame.ts';
import { storeLines } from '../curves/from-lines.ts';
import { readCurveText } from '../curves/node-columns.ts';
import { parsedJson } from '../curves/read-json.ts';
import type { Reader, Reading } from '../format.ts';
import { MICRONS_PER_MM, RAS_TO_LPS } from '../volume/placement.ts';
import { UNIT_CODES } from './unit-codes.ts';

const POINT_LIST = 'Fiducial';
const LINE_TYPES = ['Line', 'Angle', 'Curve', 'ClosedCurve'];
const MAX_MEASURES = 64;

const markup = z.object({
  type: z.string(),
  coordinateSystem: z.enum(['LPS', 'RAS']).default('LPS'),
  coordinateUnits: z.union([z.string(), z.array(z.string())]).default('mm'),
  controlPoints: z
    .array(
      z.object({
        label: z.string().optional(),
        // A point that is still to be placed has an empty string here.
        position: z.union([z.tuple([z.number(), z.number(), z.number()]), z.string()]).optional(),
        positionStatus: z.string().default('defined'),
      }),
    )
    .default([]),
  measurements: z
    .array(z.object({ name: z.string().optional(), controlPointValues: z.unknown().optional() }))
    .default([]),
});
type Markup = z.infer<typeof markup>;

export const readMarkups: Reader = async (job, source) => {
  const { markups } = parsedJson(await readCurveText(source), z.object({ markups: z.array(markup) }), 'markups');
  return readingOf(job, markups);
};

export const readFiducialCsv: Reader = async (job, source) => {
  const text = await readCurveText(source);
  const controlPoints = (text.match(/^[^#\r\n].*/gm) ?? []).map((line, index) => {
    const cells = line.split(',');
    const position = [1, 2, 3].map((at) => Number.parseFloat(cells[at]));
    if (!position.every(Number.isFinite)) throw new InputError(`point ${index + 1} has no x, y and z`);
    return { position, label: cells[11] };
  });
  const coordinateSystem = /^#\s*CoordinateSystem\s*=\s*(LPS|1)/m.test(text) ? 'LPS' : 'RAS';
  return readingOf(job, [markup.parse({ type: POINT_LIST, coordinateSystem, controlPoints })]);
};

/** A cloud if there are only lists of points. Among curves, each such point is a node on its own. */
async function readingOf(job: Job, all: Markup[]): Promise<Reading> {
  const markups = all.filter(({ type }) => type === POINT_LIST || LINE_TYPES.includes(type));
  if (markups.length < all.length) job.warn(`passed over ${counted(all.length - markups.length, 'plane or region')}`);
  const codes = new Set(markups.map(({ coordinateUnits }) => [coordinateUnits].flat()[0]));
  if (codes.size > 1) throw new InputError('the markups are not all in one unit');
  const factor = codes.has('um') ? 1 / MICRONS_PER_MM : 1;
  const points: number[] = [];
  const lines: number[][] = [];
  const values = new Map<string, number[]>();
  for (const { type, coordinateSystem, controlPoints, measurements } of markups) {
    const line: number[] = [];
    for (const [index, { position, positionStatus }] of controlPoints.entries()) {
      if (!Array.isArray(position) || positionStatus !== 'defined') continue;
      const node = points.length / 3;
      line.push(node);
      for (const [c, value] of position.entries())
        points.push(value * factor * (coordinateSystem === 'RAS' ? RAS_TO_LPS[c] : 1));
      for (const { name = '', controlPointValues } of measurements.slice(0, MAX_MEASURES)) {
        const value = Array.isArray(controlPointValues) && controlPointValues[index];
        if (typeof value !== 'number' || (!values.has(name) && values.size === MAX_MEASURES)) continue;
        if (!values.has(name)) values.set(name, []);
        (values.get(name) as number[])[node] = value * (/radius|diameter/i.test(name) ? factor : 1);
      }
    }
    if (type === POINT_LIST) for (const node of line) lines.push([node]);
    else lines.push(type === 'ClosedCurve' && line.length > 2 ? [...line, line[0]] : line);
  }
  if (points.length === 0) throw new InputError('the file has no points or curves that are placed');
  if (markups.some(({ type, controlPoints }) => type === POINT_LIST && controlPoints.some(({ label }) => label)))
    job.warn("the points' labels are not kept");
  const filled = new Map(
    [...values].map(([name, some]) => [name, new Float32Array(points.length / 3).map((_, node) => some[node] ?? 0)]),
  );
  const columns = [...filled].map(([name, some]) => ({
    name: name || 'values',
    type: 'float32' as const,
    components: 1,
    bytes: bytesOf(some),
  }));
  const units = factor === 1 ? (UNITS.find((one) => codes.has(UNIT_CODES[one])) ?? 'unknown') : 'mm';
  return {
    data: await (markups.every(({ type }) => type === POINT_LIST) && !filled.has('Radius')
      ? buildCloudFromColumns(job, Float64Array.from(points), columns)
      : storeLines(job.store, { points, lines, values: filled })),
    units,
    space: 'LPS',
  };
}
