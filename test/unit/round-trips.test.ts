// Every writer in the table of formats, on seeded models of every size and place.

import { describe, expect, test } from 'vitest';
import { readModel } from '../../compute/formats/read-model.ts';
import { FORMATS } from '../../compute/formats/registry.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { loadCurves } from '../../compute/geometry/curves.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { attributesOf, type LayerData } from '../../compute/geometry/layer.ts';
import { filesWrittenBy, MemoryFiles, MemoryJob } from '../fuzz/memory.ts';
import { FRAMES, RANDOM_MODELS } from '../fuzz/models.ts';
import { FOLDER, outputName, variantsOf } from '../fuzz/parsers.ts';
import { checkSound } from '../fuzz/soundness.ts';
import { trianglesOf, valuesOf, voxelsOf } from '../support/contents.ts';
import { cellPoints } from '../support/rasters.ts';
import { newJob, store } from '../support/workspace.ts';

const WRITERS = FORMATS.flatMap((format) => Object.keys(format.writers).map((kind) => ({ ...format, kind })));
/** Camera paths and tables share their extensions with formats that are read as something else. */
const isRead = ({ reader, readFolder }) => Boolean(reader ?? readFolder);

/** One absolute point for each triangle, point, voxel, camera or edge. */
async function pointsOf(data: LayerData): Promise<number[][]> {
  const means = (values, corners) =>
    Array.from({ length: values.length / 3 / corners }, (_, item) =>
      [0, 1, 2].map((axis) => {
        let sum = 0;
        for (let corner = 0; corner < corners; corner++) sum += values[3 * (item * corners + corner) + axis];
        return sum / corners;
      }),
    );
  if (data.kind === 'mesh') return means(await trianglesOf(data), 3);
  if (data.kind === 'cloud') return means(await valuesOf(data, 'position'), 1);
  if (data.kind === 'raster') return cellPoints(store, data);
  if (data.kind === 'cameras') return data.cameras.map(({ centre }) => centre);
  if (data.kind === 'curves') {
    const { edges, positions, origin } = await loadCurves(store, data);
    const ends = [...edges].flatMap((node) => origin.map((start, axis) => start + positions[3 * node + axis]));
    return means(ends, 2);
  }
  const [dx, dy] = data.dims;
  const indices = (at) => [at % dx, Math.floor(at / dx) % dy, Math.floor(at / dx / dy)];
  return (await voxelsOf(data)).map((at) =>
    gridToWorld(
      data,
      indices(at).map((index) => index + 0.5),
    ),
  );
}

/** The furthest that a point is from the nearest of the others. */
function gap(points: number[][], others: number[][]) {
  const nearest = ([x, y, z]) => Math.min(...others.map(([a, b, c]) => Math.hypot(x - a, y - b, z - c)));
  return Math.max(...points.map(nearest));
}

async function written(data: LayerData, format, options = {}) {
  const [job, path] = [newJob(), FOLDER + outputName(format)];
  const files = await filesWrittenBy((outputs) => writeModel(job, data, outputs, path, options));
  return { path, files, warnings: job.warnings.join('\n') };
}

describe.each(WRITERS)('$kind as $name', (format) => {
  test.each(Object.entries(FRAMES))('%s', async (_, frame) => {
    for (const [index, options] of variantsOf(format).entries()) {
      const data = await RANDOM_MODELS[format.kind](newJob(), frame, 7 + index, 2);
      const { path, files, warnings } = await written(data, format, options);
      expect(Object.values(files).some(({ length }) => length > 0)).toBe(true);
      if (!isRead(format)) {
        for (const bytes of Object.values(files)) expect(Buffer.from(bytes).toString()).not.toMatch(/NaN|undefined/);
        continue;
      }
      const again = (await readModel(newJob(), new MemoryFiles(files), path)).data;
      const job = new MemoryJob();
      await checkSound(job.store, (await readModel(job, new MemoryFiles(files), path)).data);
      const [before, after] = [await pointsOf(data), await pointsOf(again)];
      expect([again.kind, after.length]).toEqual([data.kind, before.length]);

      // Whatever a format cannot hold, its writer must say.
      if (!/round/.test(warnings))
        expect(Math.max(gap(before, after), gap(after, before)), warnings).toBeLessThan(2e-6 * frame.size);
      for (const { name } of attributesOf(data)) {
        const isKept = attributesOf(again).some((attribute) => attribute.name === name);
        if (!isKept) expect(warnings, name).toMatch(new RegExp(name.replace('color', 'colou?r')));
        else if (data.kind === 'cloud' && name === 'heat') {
          const heats = [(await valuesOf(again, name)).map(Math.fround), await valuesOf(data, name)];
          // Its points are in the order of its octree.
          if (format.name === 'COPC') for (const values of heats) values.sort();
          expect(heats[0]).toEqual(heats[1]);
        }
      }
    }
  });
});

test.each(WRITERS.filter(({ extension }) => extension.endsWith('csv')))(
  'names stay text in $kind as $name',
  async (format) => {
    for (const name of ['=1+1', '+A1', '-A1', '@SUM(A1)', '\t=A1', ' =A1', 'a",=A1', 'a\n=A1']) {
      const data = await RANDOM_MODELS[format.kind](newJob(), FRAMES.plain, 1, 1);
      for (const camera of data.cameras ?? []) camera.name = name;
      data.attributes?.push(...data.attributes.map((attribute) => ({ ...attribute, name })));
      const { path, files } = await written(data, format);
      const cells = Buffer.from(files[path])
        .toString()
        .match(/"([^"]|"")*"|[^,\n]+/g);
      expect(cells.filter((cell) => /^"?[=+\-@\t\r]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
    }
  },
);
