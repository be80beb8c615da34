import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { type Column, type ColumnFormat, elementBytes, formatOf } from '../attribute.ts';
import { type CoordinateField, insertColumn, packFields, type RecordLayout, type Records } from '../records.ts';
import { buildCloud } from './build-cloud.ts';
import type { CloudData } from './cloud.ts';

const BATCH_POINTS = 65_536;

/** float64 x, y, z, then the given columns. */
export function layoutOfColumns(formats: readonly ColumnFormat[]): RecordLayout {
  const coordinates: CoordinateField = { name: 'position', type: 'float64', components: 3, offsets: [0, 8, 16] };
  const { fields, end } = packFields(formats.map(formatOf), 24);
  return { stride: end, coordinates, fields };
}

/** Interleaves points and their columns in the layout that `layoutOfColumns` gives. */
export function* recordsOfColumns(points: Float64Array, columns: readonly Column[]): Generator<Records> {
  const { stride, coordinates, fields } = layoutOfColumns(columns);
  for (let first = 0; first < points.length / 3; first += BATCH_POINTS) {
    const count = Math.min(BATCH_POINTS, points.length / 3 - first);
    const records = { bytes: new Uint8Array(count * stride), count };
    insertColumn(records, stride, coordinates, bytesOf(points.subarray(3 * first)));
    for (const [index, field] of fields.entries()) {
      insertColumn(records, stride, field, columns[index].bytes.subarray(first * elementBytes(field)));
    }
    yield records;
  }
}

/** Stores a cloud that is already in memory. */
export function buildCloudFromColumns(
  job: Job,
  points: Float64Array,
  columns: readonly Column[] = [],
): Promise<CloudData> {
  return buildCloud(job, layoutOfColumns(columns), recordsOfColumns(points, columns));
}
