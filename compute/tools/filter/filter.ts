import { InputError, UsageError } from '../../core/errors.ts';
import { coordinate, counted, listed, quoted } from '../../core/wording.ts';
import { type Attribute, columnValues, readColumn } from '../../geometry/attribute.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { axisOf, HEIGHT, holdsClasses, inclusiveLimits, valueRange } from '../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import type { ParametersOf, ToolFunction } from '../define-tool.ts';
import type { filter } from './declaration.ts';

type Settings = ParametersOf<typeof filter>;

/** One number for each point. */
interface TestedField {
  name: string;
  column: Attribute;
  component: number;
  range: [number, number];
}

export const run: ToolFunction<typeof filter> = async ({ job, up }, { cloud }, settings) => {
  const { min = -Infinity, max = Infinity, classes, invert, keepMissing } = settings;
  if (min > max) throw new UsageError(`the least value, ${min}, is above the greatest, ${max}`);
  if ([settings.attribute, settings.min, settings.max, classes].every((value) => value === undefined))
    throw new UsageError('give a least or greatest value, a list of classes, or an attribute whose no-data to remove');
  if (!cloud.bounds) throw new InputError('the cloud has no points');
  const { name, column, component, range } = testedField(cloud, cloud.bounds, settings, up);

  const [least, greatest] = inclusiveLimits(column, component, min, max);
  // The ends of each interval that passes, one after another.
  const intervals = Float64Array.from(
    classes
      ?.filter((value) => value >= min && value <= max)
      .flatMap((value) => inclusiveLimits(column, component, value, value)) ?? [least, greatest],
  );
  let missing = 0;
  const data = await keepPoints(job, cloud, async ({ first, count }) => {
    const values = columnValues(await readColumn(job.store, column, first, count));
    const mask = new Uint8Array(count);
    for (let i = 0, at = component; i < count; i++, at += column.components) {
      const value = values[at];
      if (Number.isFinite(value)) {
        mask[i] = isWithin(value, intervals) === !invert ? 1 : 0;
      } else {
        missing++;
        mask[i] = keepMissing ? 1 : 0;
      }
    }
    return mask;
  });

  if (data.pointCount === 0) {
    const span = missing === cloud.pointCount ? 'has no values' : `runs from ${range.map(coordinate).join(' to ')}`;
    throw new InputError(`the filter leaves no point; ${quoted(name)} ${span}`);
  }
  if (missing > 0 && !keepMissing && (classes || min > -Infinity || max < Infinity))
    job.warn(`removed ${counted(missing, 'point')} with no value of ${quoted(name)}`);
  return { data, report: { removed: cloud.pointCount - data.pointCount, noData: missing } };
};

function isWithin(value: number, intervals: Float64Array): boolean {
  for (let at = 0; at < intervals.length; at += 2)
    if (value >= intervals[at] && value <= intervals[at + 1]) return true;
  return false;
}

function testedField(cloud: CloudData, bounds: Bounds, settings: Settings, up: UpAxis): TestedField {
  const { attributes } = cloud;
  const { attribute: named, classes, component } = settings;
  const column =
    named === undefined && classes ? attributes.find(holdsClasses) : attributes.find(({ name }) => name === named);
  if (!column) {
    const axis = axisOf(up);
    if (named === undefined ? !classes : named === HEIGHT)
      return { name: HEIGHT, column: cloud.coordinates, component: axis, range: [bounds.min[axis], bounds.max[axis]] };
    const choices = listed([HEIGHT, ...attributes.map(({ name }) => name)], 'or');
    const absent = named === undefined ? 'classification' : `attribute named ${quoted(named)}`;
    throw new InputError(`the cloud has no ${absent}; it can be filtered by ${choices}`);
  }
  if (component === undefined ? column.components > 1 : component > column.components) {
    throw new InputError(
      `${quoted(column.name)} has ${counted(column.components, 'value')} for each point; choose the component to test`,
    );
  }
  const index = (component ?? 1) - 1;
  return { name: column.name, column, component: index, range: valueRange(column, index) };
}
