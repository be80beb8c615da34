// Places a series' slices on an even lattice.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { median, quantile } from '../../core/quantile.ts';
import { counted, rounded } from '../../core/wording.ts';
import { WORLD_AXES } from '../../geometry/grid-frame.ts';
import { dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import type { PatientPlacement } from '../volume/volume.ts';
import type { DicomImage } from './images.ts';
import { normalOfImage } from './series.ts';

/** In mm. Positions are written to as few as one decimal. */
const ROUNDING = 0.1;
/** Of the spacing: how far that rounding is allowed to have moved a slice. */
const MAX_ROUNDING_FRACTION = 0.2;
/** Of a pixel: how far a slice may lie to the side of the line through the first and the last. */
const MAX_SIDESTEP = 0.25;
const MAX_PLANES_PER_SLICE = 32;

export interface Stack extends PatientPlacement {
  /** For each plane, the index of the slice that it is. A fraction lies between two slices. */
  planes: number[];
}

/** A tilted gantry gives a sheared lattice, so that no value is resampled. Uneven slices are interpolated. */
export function stackOf(job: Job, images: DicomImage[]): Stack {
  const [first] = images;
  const { file, pixelSize = [1, 1], orientation: [row, column] = WORLD_AXES } = first;
  if (!first.pixelSize) job.warn('the images do not state the size of a pixel, so lengths are in pixels');
  const placed = (step: Vec3, planes: number[]): Stack => ({
    sizes: [file.format.columns, file.format.rows, planes.length],
    steps: [scale(row, pixelSize[0]), scale(column, pixelSize[1]), step],
    firstCentre: first.position ?? [0, 0, 0],
    planes,
  });
  const normal = normalOfImage(first);
  if (!first.position) job.warn('the images do not say where they lie, so left and right may be swapped');
  if (!first.position || images.length === 1) return placed(scale(normal, first.spacing || 1), [...images.keys()]);

  const offsets = images.map(({ position }) => subtract(position as Vec3, first.position as Vec3));
  const heights = offsets.map((offset) => dot(offset, normal));
  const [span, height] = [offsets[offsets.length - 1], heights[heights.length - 1]];
  const sidestep = offsets.reduce(
    (most, offset, index) => Math.max(most, length(subtract(offset, scale(span, heights[index] / height)))),
    0,
  );
  if (!(sidestep <= Math.max(ROUNDING * Math.SQRT2, MAX_SIDESTEP * Math.min(...pixelSize))))
    throw new InputError(`the slices do not lie in one stack: one is ${rounded(sidestep, 3)} mm to the side`);
  const planes = planesAmong(job, heights);
  return placed(scale(span, 1 / (planes.length - 1)), planes);
}

/** Even planes from the first of these heights, which is zero, to the last. */
function planesAmong(job: Job, heights: number[]): number[] {
  const gaps = heights.slice(1).map((height, index) => height - heights[index]);
  const height = heights[heights.length - 1];
  const usual = median(gaps);
  let place = 0;
  const places = [0, ...gaps.map((gap) => (place += Math.max(1, Math.round(gap / usual))))];
  const tolerance = Math.min(ROUNDING, MAX_ROUNDING_FRACTION * usual);
  const isOnLattice = heights.every((one, index) => Math.abs(one - (places[index] * height) / place) <= tolerance);
  if (isOnLattice && place === gaps.length) return places;

  // The thin slices of a series that has thick ones too set the spacing, but not one stray pair.
  const wanted = isOnLattice ? place : Math.round(height / quantile(gaps, 0.1));
  const steps = Math.min(wanted, MAX_PLANES_PER_SLICE * gaps.length, Math.max(gaps.length, MAX_GRID_SIDE - 1));
  const isMissing = isOnLattice && steps === place;
  const [least, widest] = [quantile(gaps, 0), gaps.reduce((a, b) => Math.max(a, b))].map((gap) => rounded(gap, 3));
  job.warn(
    isMissing
      ? `filled in ${counted(place - gaps.length, 'missing slice')} from the neighbours; the widest gap is ${widest} mm`
      : `the slices are ${least} to ${widest} mm apart, and are resampled to ${rounded(height / steps, 3)} mm`,
  );
  const stations = isMissing ? places : heights.map((one) => (one / height) * steps);
  let below = 0;
  return Array.from({ length: steps + 1 }, (_, plane) => {
    while (below < gaps.length - 1 && stations[below + 1] <= plane) below++;
    return below + Math.min(1, (plane - stations[below]) / (stations[below + 1] - stations[below]));
  });
}
