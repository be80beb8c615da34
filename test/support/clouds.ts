import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf, type ScalarType } from '../../compute/core/scalars.ts';
import type { Column } from '../../compute/geometry/attribute.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { newJob } from './workspace.ts';

export const SURVEY_ORIGIN = [500_000, 4_500_000, 120];

export function column(name: string, type: ScalarType, values: ArrayBufferView, components = 1): Column {
  return { name, type, components, bytes: bytesOf(values) };
}

export function randomPoints(count: number, place: (random: () => number) => number[], seed = 1) {
  const random = seededRandom(seed);
  const points = new Float64Array(3 * count);
  for (let i = 0; i < count; i++) points.set(place(random), 3 * i);
  return points;
}

/** Rolling ground, 100 by 100, at survey coordinates. */
export function terrain(count: number, seed = 1) {
  const place = (random: () => number) => {
    const [x, y] = [100 * random(), 100 * random()];
    return [x, y, 3 * Math.sin(x / 9) * Math.cos(y / 7)].map((value, axis) => value + SURVEY_ORIGIN[axis]);
  };
  return randomPoints(count, place, seed);
}

/** Each point has its number as the attribute `id`. */
export function numberedCloud(points: Float64Array, columns: Column[] = []) {
  const ids = new Uint32Array(points.length / 3).map((_, index) => index);
  return buildCloudFromColumns(newJob(), points, [column('id', 'uint32', ids), ...columns]);
}
