import { seededRandom } from '../../compute/core/random.ts';
import type { Column } from '../../compute/geometry/attribute.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { gaussian } from './ground-site.ts';
import { cellPoints } from './rasters.ts';
import { newJob, store } from './workspace.ts';

/** Where a made site's 0, 0, 0 lies in UTM zone 32N. */
export const SITE = [500_000, 5_400_000, 300];
export const ON_MAP = { units: 'm', up: 'z', crs: systemOfEpsg(32632) } as const;

export type HeightAt = (x: number, y: number, random: () => number) => number;

/** Points at random over a square, with noise. There is none where the height is NaN. */
export function scattered(heightAt: HeightAt, { side = 40, density = 25, noise = 0.02, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const points: number[] = [];
  for (let left = density * side * side; left > 0; left--) {
    const [x, y] = [side * random(), side * random()];
    const z = heightAt(x, y, random) + noise * gaussian(random);
    if (!Number.isNaN(z)) points.push(x, y, z);
  }
  return points;
}

export const onSite = (points: ArrayLike<number>) => Float64Array.from(points, (value, at) => value + SITE[at % 3]);

export async function surveyOf(points: ArrayLike<number>, columns: Column[] = []) {
  return { ...ON_MAP, data: await buildCloudFromColumns(newJob(), onSite(points), columns) };
}

export const cone = (x: number, y: number, radius = 10, height = 5, [atX, atY] = [20, 20]) =>
  Math.max(0, height * (1 - Math.hypot(x - atX, y - atY) / radius));

// biome-ignore lint/suspicious/noExplicitAny: a test knows which figures and data its tool gives
export async function run(tool, inputs, parameters = {}): Promise<any> {
  const job = newJob();
  const { data, frame, report } = await runTool(job, tool, inputs, parameters, undefined, {
    runTask: tasksInPlace(job, nodeFiles),
  });
  return { ...report.facts, data, model: { ...frame, data }, warnings: job.warnings };
}

/** The middle of every cell that has a height, from the site's origin. */
export async function siteCells(raster) {
  return (await cellPoints(store, raster)).map((point) => point.map((value, axis) => value - SITE[axis]));
}

export const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
export const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
