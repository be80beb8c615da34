// The column formats that hold several clouds' values without loss.
import { isFloat, type NumberType, SCALAR_BYTES, scalarLimits } from '../../core/scalars.ts';
import {
  type Attribute,
  COLOR,
  type ColumnFormat,
  formatOf,
  fullBrightness,
  isColor,
  type Scaling,
  unusedName,
} from '../attribute.ts';
import { type Bounds, centreOf } from '../bounds.ts';
import { type Coordinates, gridOf } from './cloud.ts';
import { haveSameScaling } from './convert-column.ts';
import { WHOLE_TYPES } from './retype.ts';

/** Of a step: how far from a grid a value may be, through rounding, and still lie on it. */
const GRID_TOLERANCE = 1e-4;

export interface JoinedColumn {
  format: ColumnFormat;
  /** One for each cloud; undefined where it lacks the attribute. */
  parts: (Attribute | undefined)[];
  /** For colours, which are brought to one scale. */
  brightness?: number;
}

function areAlike(parts: readonly ColumnFormat[]): boolean {
  return parts.every((part) => part.type === parts[0].type && haveSameScaling(part, parts[0]));
}

/** The finest of the clouds' integer grids, if all their points lie on it and fit; otherwise float64. */
export function commonCoordinates(parts: readonly Attribute[], bounds: Bounds): ColumnFormat {
  if (areAlike(parts)) return formatOf(parts[0]);
  const plain: ColumnFormat = { name: parts[0].name, type: 'float64', components: 3 };
  const grids = parts.flatMap(({ type, scaling }) => (scaling && !isFloat(type) ? [scaling] : []));
  if (grids.length < parts.length) return plain;

  const scaling = { scale: [0, 0, 0], offset: [0, 0, 0] };
  for (let axis = 0; axis < 3; axis++) {
    const step = Math.min(...grids.map(({ scale }) => Math.abs(scale[axis])));
    const first = grids[0].offset[axis];
    const isOnGrid = (value: number, tolerance: number): boolean =>
      Math.abs(value / step - Math.round(value / step)) < tolerance;
    const isShared = grids.every(
      ({ scale, offset }) => isOnGrid(scale[axis], 1e-12) && isOnGrid(offset[axis] - first, GRID_TOLERANCE),
    );
    const central = first + step * Math.round((centreOf(bounds)[axis] - first) / step);
    const offset = [first, central].find(
      (origin) => Math.max(bounds.max[axis] - origin, origin - bounds.min[axis]) / step < 2 ** 31 - 2,
    );
    if (!isShared || offset === undefined) return plain;
    scaling.scale[axis] = step;
    scaling.offset[axis] = offset;
  }
  return { ...plain, type: 'int32', scaling };
}

/** The finest steps of the clouds' grids from the first one's offset, if every cloud has a grid. */
export function commonGrid(parts: readonly Coordinates[]): Scaling | undefined {
  const grids = parts.flatMap((part) => gridOf(part) ?? []);
  if (grids.length < parts.length) return undefined;
  const scale = [0, 1, 2].map((axis) => Math.min(...grids.map((grid) => Math.abs(grid.scale[axis]))));
  return { scale, offset: grids[0].offset };
}

/** Attributes are matched by name. One of the same name but another length stays apart, under a new name. */
export function commonAttributes(clouds: readonly { attributes: Attribute[] }[]): JoinedColumn[] {
  const groups = new Map<string, (Attribute | undefined)[]>();
  for (const [index, { attributes }] of clouds.entries()) {
    for (const attribute of attributes) {
      const key = `${isColor(attribute) ? 3 : attribute.components} ${attribute.name}`;
      const parts = groups.get(key) ?? clouds.map(() => undefined);
      parts[index] = attribute;
      groups.set(key, parts);
    }
  }
  const columns: JoinedColumn[] = [];
  for (const parts of groups.values()) {
    const present = parts.filter((part) => part !== undefined);
    const { format, brightness }: Omit<JoinedColumn, 'parts'> = isColor(present[0])
      ? commonColor(present)
      : { format: commonFormat(present) };
    const name = unusedName(
      format.name,
      columns.map((column) => column.format),
    );
    columns.push({ format: { ...format, name }, parts, brightness });
  }
  return columns;
}

function commonColor(parts: Attribute[]): Omit<JoinedColumn, 'parts'> {
  const components = Math.max(...parts.map((part) => part.components));
  const brightness = fullBrightness(parts[0]);
  return parts.every((part) => fullBrightness(part) === brightness)
    ? { format: { ...commonFormat(parts), components }, brightness }
    : { format: { name: COLOR, type: 'uint16', components }, brightness: 65_535 };
}

function commonFormat(parts: Attribute[]): ColumnFormat {
  if (areAlike(parts)) return formatOf(parts[0]);
  const { name, components } = parts[0];
  const holds = (type: NumberType, part: Attribute): boolean => {
    if (part.scaling) return false;
    if (type === 'float32') return part.type === type || SCALAR_BYTES[part.type] <= 2;
    const [least, greatest] = scalarLimits(type);
    return !isFloat(part.type) && part.range[0] >= least && part.range[1] <= greatest;
  };
  const type = [...WHOLE_TYPES, 'float32' as const].find((candidate) => parts.every((part) => holds(candidate, part)));
  return { name, type: type ?? 'float64', components };
}
