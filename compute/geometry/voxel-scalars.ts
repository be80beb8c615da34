// Grids whose values, and not their set voxels, say what is in them.
import { InputError } from '../core/errors.ts';
import { rounded } from '../core/wording.ts';
import { type Attribute, DISTANCE, scaledRange } from './attribute.ts';
import { INTENSITY, type VoxelData } from './voxel-grid.ts';

const SERIES_NAME = new RegExp(`^${INTENSITY}(_\\d+)?$`);

/** The attribute for one volume of a series: "intensity", then "intensity_2" and so on. */
export function seriesName(index: number): string {
  return index === 0 ? INTENSITY : `${INTENSITY}_${index + 1}`;
}

/** A scan's grey values: one attribute, or one for each volume of a series. Any other grid has none. */
export function seriesOf({ attributes = [] }: VoxelData): Attribute[] {
  return attributes.filter(({ name }) => SERIES_NAME.test(name));
}

/** The values of a scalar volume: a scan, or a distance field that fills its grid. Undefined for a solid. */
export function scalarsOf(grid: VoxelData): Attribute | undefined {
  const isFilled = grid.voxelCount === grid.dims[0] * grid.dims[1] * grid.dims[2];
  return seriesOf(grid)[0] ?? grid.attributes?.find(({ name, range }) => isFilled && name === DISTANCE && range[1] > 0);
}

/** Refuses a scalar volume, whose set voxels are its whole box. `user` names what needs the solid. */
export function checkIsSolid(grid: VoxelData, user: string, otherWay = ''): void {
  const scalars = scalarsOf(grid);
  if (!scalars) return;
  const [least, greatest] = scaledRange(scalars).map((end) => rounded(end, 4));
  const values = scalars.name === DISTANCE ? 'distances' : 'grey values';
  throw new InputError(
    `${user} needs a solid, but this is a volume of ${values} from ${least} to ${greatest}; ${otherWay}pick a shape out of it with Threshold first`,
  );
}
