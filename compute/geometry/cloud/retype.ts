// Text gives every value as a float64. These put finished columns in the types that their values call for.
import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberType, scalarLimits } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import {
  type Attribute,
  type Column,
  type ColumnFormat,
  columnValues,
  elementBytes,
  formatOf,
  RangeTracker,
  readColumn,
  type Scaling,
} from '../attribute.ts';
import type { CloudData } from './cloud.ts';
import { convertColumn, haveSameScaling } from './convert-column.ts';

export const WHOLE_TYPES: NumberType[] = ['uint8', 'int8', 'uint16', 'int16', 'uint32', 'int32'];
const RUN_BYTES = 2 ** 20;
/** Of a step. */
const GRID_TOLERANCE = 1e-3;

export function smallestWholeType([least, greatest]: readonly number[]): NumberType | undefined {
  return WHOLE_TYPES.find((type) => least >= scalarLimits(type)[0] && greatest <= scalarLimits(type)[1]);
}

/** Replaces the attribute's blob, unless `accepts` turns down a run of converted values. */
export async function retyped(
  job: Job,
  attribute: Attribute,
  format: ColumnFormat,
  accepts?: (before: Column, after: Column) => boolean,
): Promise<Attribute> {
  const count = attribute.values.bytes / elementBytes(attribute);
  const run = Math.ceil(RUN_BYTES / elementBytes(attribute));
  const writer = await BlobWriter.create(job.store);
  const tracker = new RangeTracker();
  for (let first = 0; first < count; first += run) {
    await job.advance('Finishing', first / count);
    const column = await readColumn(job.store, attribute, first, Math.min(run, count - first));
    const bytes = convertColumn(column, format);
    if (accepts?.(column, { ...format, bytes }) === false) {
      await job.store.remove(writer.ref.blob);
      return attribute;
    }
    tracker.add(asNumbers(format.type, bytes));
    await writer.append(bytes);
  }
  await job.store.remove(attribute.values.blob);
  return { ...formatOf(format), values: writer.ref, range: tracker.range };
}

/** Stores a newly read cloud's coordinates as steps of a grid, if they all lie on it. */
export async function withGrid(job: Job, cloud: CloudData, scaling: Scaling): Promise<CloudData> {
  if (cloud.coordinates.type === 'int32' && haveSameScaling(cloud.coordinates, { ...cloud.coordinates, scaling }))
    return cloud;
  const tolerance = GRID_TOLERANCE * Math.min(...scaling.scale.map(Math.abs));
  const format: ColumnFormat = { ...formatOf(cloud.coordinates), type: 'int32', scaling };
  const coordinates = await retyped(job, cloud.coordinates, format, (before, after) => {
    const [given, onGrid] = [columnValues(before), columnValues(after)];
    for (let at = 0; at < given.length; at++) {
      if (Math.abs(given[at] - onGrid[at]) > tolerance + 4 * Number.EPSILON * Math.abs(given[at])) return false;
    }
    return true;
  });
  return { ...cloud, coordinates };
}
