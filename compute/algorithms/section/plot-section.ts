import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import { MAX_SERIES_VALUES, type Plot, type PlotSeries } from '../../geometry/plot.ts';
import type { Ring } from '../../geometry/ring.ts';
import { dot, type Vec3 } from '../../geometry/vector.ts';
import { type Leg, pointOfCourse } from './course.ts';
import type { SectionOutline } from './outlines.ts';

/** A profile that is lower than this fraction of its length is stretched in height, as surveyors draw it. */
const LOW = 0.15;

/** `slab` is a cloud's points, as u, v, 0 triples. `start` is the u at which distances begin. */
export function plotSection(
  outlines: SectionOutline[],
  slab: Float64Array | undefined,
  legs: Leg[],
  start: number,
  up: UpAxis,
): Plot {
  const [{ centre, across, up: rising, span }] = legs;
  const isUpright = rising[axisOf(up)] > 1 - 1e-9;
  const nameOf = (axis: Vec3): string | undefined => ['x', 'y', 'z'][axis.findIndex((value) => value > 1 - 1e-9)];
  const xName = isUpright || span[0] === 0 ? undefined : nameOf(across);
  const [uShift, vShift] = [xName ? dot(centre, across) : -start, dot(centre, rising)];
  const seriesOf = (name: string, style: PlotSeries['style'], places: (Ring[number] | undefined)[]): PlotSeries => {
    // A break stands where the line before it ended.
    const filled = places.map((place, at) => place ?? places[at - 1] ?? [0, 0]) as Ring;
    return {
      name,
      style,
      x: filled.map(([u]) => u + uShift),
      y: places.map((place) => (place ? place[1] + vShift : null)),
      positions: filled.flatMap((place) => pointOfCourse(legs, place)),
    };
  };

  const longest = outlines.toSorted((a, b) => b.points.length - a.points.length).slice(0, MAX_SERIES_VALUES / 8);
  const stride = Math.ceil(
    longest.reduce((sum, { points }) => sum + points.length, 0) / (MAX_SERIES_VALUES - 3 * longest.length),
  );
  const line = seriesOf(
    'Line',
    'line',
    longest.flatMap(({ points, isClosed }) => [
      ...points.slice(0, isClosed ? undefined : -1).filter((_, at) => at % stride === 0),
      points[isClosed ? 0 : points.length - 1],
      undefined,
    ]),
  );
  const count = Math.min(MAX_SERIES_VALUES, (slab?.length ?? 0) / 3);
  const dots =
    slab &&
    Array.from({ length: count }, (_, i): Ring[number] => {
      const at = 3 * Math.floor((i * slab.length) / (3 * count));
      return [slab[at], slab[at + 1]];
    });
  const [width, height] = [line.x, line.y.filter((y) => y !== null)].map((all) => Math.max(...all) - Math.min(...all));
  return {
    title: isUpright ? 'Profile' : 'Section',
    x: { label: xName ?? 'Distance', dimension: 'length' },
    y: { label: isUpright ? 'Height' : (nameOf(rising) ?? 'Across'), dimension: 'length' },
    series: [...(dots ? [seriesOf('Points', 'points', dots)] : []), line],
    isToScale: !isUpright || height > LOW * width || outlines.every(({ isClosed }) => isClosed),
  };
}
