// Reads a cloud as samples that fit in memory, and are far enough apart to show a surface through their noise.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { COLOR, columnValues, fullBrightness, readColumn } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { facingAsKnown } from '../normals/facing.ts';
import { CellMeans, type WeightedPoints, withUnitMasses } from '../sampling/cell-means.ts';
import { type ClearSamples, clearSamples } from '../sampling/clear-samples.ts';
import { measureSpacing } from '../spatial/point-spacing.ts';

/** A sample's values: the way it is known to face, or zeros, and then its red, green and blue. */
export const CHANNELS = 6;
/** Points nearer than this many spacings are as good as repeats. */
const REPEAT_SPACINGS = 0.3;

export function colorsOf(cloud: CloudData): CloudData['attributes'][number] | undefined {
  return cloud.attributes.find(({ name, components }) => name === COLOR && components >= 3);
}

/** At most `most` samples, about `origin`, with one in any cell of `leastCell` at most. */
export async function readSamples(
  job: Job,
  cloud: CloudData,
  origin: Vec3,
  most: number,
  leastCell: number,
): Promise<ClearSamples> {
  const spacing = await measureSpacing(job.store, cloud);
  if (!(spacing > 0)) throw new InputError('the points are all at one place, and show no surface');
  const crowding = Math.sqrt(cloud.pointCount / most);
  const cell = Math.max(leastCell, spacing * (crowding > 1 ? crowding : REPEAT_SPACINGS));
  return clearSamples(job, await readMeans(job, cloud, origin, most, cell));
}

async function readMeans(
  job: Job,
  cloud: CloudData,
  origin: Vec3,
  most: number,
  cell: number,
): Promise<WeightedPoints> {
  const color = colorsOf(cloud);
  const facingIn = facingAsKnown(job.store, cloud);
  const direction = new Float64Array(3);
  let cells = new CellMeans(cell, CHANNELS);
  for (const chunk of cloud.chunks) {
    await job.advance('Reading points', chunk.first / cloud.pointCount);
    const points = await readExactPoints(job.store, cloud, chunk);
    const values = new Float32Array(CHANNELS * chunk.count);
    const facing = await facingIn(chunk);
    for (let point = 0; point < chunk.count; point++) {
      if (facing(point, points, 3 * point, direction)) {
        const length = Math.sqrt(direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2);
        for (let c = 0; c < 3; c++) values[CHANNELS * point + c] = direction[c] / length;
      }
      for (let c = 0; c < 3; c++) points[3 * point + c] -= origin[c];
    }
    if (color) {
      const colors = columnValues(await readColumn(job.store, color, chunk.first, chunk.count));
      const factor = 255 / fullBrightness(color);
      for (let point = 0; point < chunk.count; point++)
        for (let c = 0; c < 3; c++)
          values[CHANNELS * point + 3 + c] = factor * colors[color.components * point + c] || 0;
    }
    cells.add(withUnitMasses(points, values));
    while (cells.count > most) cells = new CellMeans(1.25 * cells.cell, CHANNELS).add(cells.means());
  }
  return cells.means();
}
