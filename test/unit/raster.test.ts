import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { systemOfEpsg } from '../../compute/geometry/coordinate-system.ts';
import { pointOfCell } from '../../compute/geometry/raster/raster.ts';
import { heightsAt, readCells, readValues } from '../../compute/geometry/raster/read-cells.ts';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { drape } from '../../compute/tools/drape/declaration.ts';
import { raster } from '../../compute/tools/raster/declaration.ts';
import { groundSite } from '../support/ground-site.ts';
import { rasterOf } from '../support/rasters.ts';
import { sheet } from '../support/shapes.ts';
import { largest, mean, ON_MAP, onSite, run, SITE, scattered, siteCells, surveyOf } from '../support/sites.ts';
import { newJob, store } from '../support/workspace.ts';

const NOISE = 0.02;
const hills = (x: number, y: number) => 0.2 * x - 0.1 * y + 1.5 * Math.sin(x / 15) * Math.cos(y / 12);
/** How far inside a house of 14 by 10 a place is. */
const inHouse = (x: number, y: number) => Math.min(7 - Math.abs(x - 15.3), 5 - Math.abs(y - 22.1));
const town = (x: number, y: number) => (inHouse(x, y) > 0 ? 10 + 0.5 * (y - 17) : hills(x, y));
const errorsOf = (cells: number[][], truth) => cells.map(([x, y, z]) => z - truth(x, y));
const wholeOf = ({ dims: [width, height] }) => ({ left: 0, top: 0, width, height });
const placeOf = (data, at: number) =>
  pointOfCell(data, (at % data.dims[0]) + 0.5, Math.floor(at / data.dims[0]) + 0.5, 0).map(
    (value, axis) => value - SITE[axis],
  );

describe('a surface model', () => {
  test.each([undefined, 0.1, 0.25, 1])(
    'in cells of %s is within three times the noise, and has no gaps',
    async (cell) => {
      const { data } = await run(raster, { survey: await surveyOf(scattered(town)) }, cell && { cell });
      const inner = (await siteCells(data)).filter(([x, y]) => Math.min(x, y, 40 - x, 40 - y) > 1);
      expect(inner.length * data.cellSize[0] ** 2).toBeCloseTo(38 * 38, -1);
      const errors = errorsOf(
        inner.filter(([x, y]) => Math.abs(inHouse(x, y)) > 1),
        town,
      );
      expect(largest(errors)).toBeLessThan(3 * NOISE);
      expect(Math.abs(mean(errors))).toBeLessThan(NOISE / 20);
    },
  );

  test('is not lifted by noise that is larger than the spacing', async () => {
    const { data } = await run(raster, { survey: await surveyOf(scattered(() => 0, { side: 2, density: 10_000 })) });
    expect(Math.abs(mean(errorsOf(await siteCells(data), () => 0)))).toBeLessThan(NOISE / 20);
  });

  test('covers a sparse part, leaves a pond empty, and passes over strays', async () => {
    const inPond = (x: number, y: number) => 4 - Math.hypot(x - 12, y - 12);
    const points = scattered((x, y, random) =>
      inPond(x, y) > 0 || (x > 28 && random() > 0.1) ? Number.NaN : hills(x, y),
    );
    const strays = [20, 30, 60, 5, 35, 40, -SITE[0], -SITE[1], 0];
    const { data, warnings } = await run(raster, { survey: await surveyOf([...points, ...strays]) }, { cell: 0.25 });
    const cells = await siteCells(data);
    expect([data.dims, warnings]).toEqual([[160, 160], [expect.stringContaining('stray points')]]);
    expect(cells.filter(([x, y]) => inPond(x, y) > 0.75)).toEqual([]);
    expect(cells.filter(([x, y]) => x > 30 && x < 38 && y > 2 && y < 38).length / (32 * 144)).toBeGreaterThan(0.995);
    expect(
      largest(
        errorsOf(
          cells.filter(([x]) => x < 27),
          hills,
        ),
      ),
    ).toBeLessThan(4 * NOISE);
  });

  test('of a facade has its depths, with up at the top', async () => {
    const depthAt = (x: number, z: number) => (Math.abs(x - 5) < 2 && z > 6 ? -0.8 : 0);
    const wall = vectorsIn(scattered(depthAt, { side: 10, density: 200, noise: 0.003 })).flatMap(([x, z, depth]) => [
      x,
      -depth,
      z,
    ]);
    const behind = wall.map((value, at) => (at % 3 === 1 ? 8 : value));
    const { data } = await run(
      raster,
      { survey: await surveyOf([...wall, ...behind]) },
      { normal: [0, -1, 0], cell: 0.1 },
    );
    expect(data.axes).toEqual([
      [1, 0, 0],
      [0, 0, 1],
      [0, -1, 0],
    ]);
    const clear = (await siteCells(data)).filter(
      ([x, , z]) =>
        Math.abs(Math.abs(x - 5) - 2) > 0.3 && Math.abs(z - 6) > 0.3 && Math.min(x, z, 10 - x, 10 - z) > 0.3,
    );
    expect(clear.length).toBeGreaterThan(7000);
    expect(largest(clear.map(([x, y, z]) => y + depthAt(x, z)))).toBeLessThan(0.009);
  });

  test('of a mesh with y up is exact, across tiles, and takes its attributes', async () => {
    const { points, indices } = sheet(3, (u, v) => [30 * u, 2 + 3 * u - 6 * v, -30 * v]);
    const heat = Float32Array.from(vectorsIn(points), ([x]) => x);
    const mesh = await buildMesh(newJob(), {
      points,
      indices,
      columns: [{ name: 'heat', type: 'float32', components: 1, bytes: bytesOf(heat) }],
    });
    const { data } = await run(raster, { survey: { units: 'm', up: 'y', data: mesh } }, { cell: 0.1, of: 'heat' });
    expect([data.dims, data.cellCount, data.corner]).toEqual([[300, 300], 90_000, [0, 30]]);
    const [heats, heights] = await Promise.all(
      data.attributes.map((band) => readValues(store, data, band, wholeOf(data))),
    );
    const [x, north] = [(at) => ((at % 300) + 0.5) / 10, (at) => 30 - (Math.floor(at / 300) + 0.5) / 10];
    expect(largest([...heats].map((value, at) => value - x(at)))).toBeLessThan(1e-4);
    expect(largest([...heights].map((value, at) => value - (2 + x(at) / 10 - north(at) / 5)))).toBeLessThan(1e-4);
  });
});

describe('a terrain model', () => {
  const inWood = (x: number, y: number) => Math.hypot(x - 31, y - 9) < 7;
  const wooded = (x, y, random) => (inWood(x, y) && random() > 0.1 ? hills(x, y) + 4 + 6 * random() : town(x, y));

  test.each([
    [true, undefined],
    [true, 0.1],
    [false, 1],
    [false, undefined],
  ])(
    'is within three times the noise under a roof and trees (classified: %s, cell: %s)',
    async (isClassified, cell) => {
      const points = scattered(wooded);
      const classes = Uint8Array.from(vectorsIn(points), ([x, y, z]) => (z - hills(x, y) < 1 ? 2 : 1));
      const columns = [{ name: 'classification', type: 'uint8', components: 1, bytes: classes } as const];
      const { data } = await run(
        raster,
        { survey: await surveyOf(points, isClassified ? columns : []) },
        { of: 'terrain', ...(cell && { cell }) },
      );
      const inner = (await siteCells(data)).filter(([x, y]) => Math.min(x, y, 40 - x, 40 - y) > 1);
      expect(inner.length * data.cellSize[0] ** 2).toBeCloseTo(38 * 38, -1);
      expect(largest(errorsOf(inner, hills))).toBeLessThan(3 * NOISE);
    },
  );

  test('spans a hall of 76 by 56 on a slope, among walls and bushes', async () => {
    const { points, terrainAt } = groundSite({ hills: 0, noise: 0.03 });
    const { data } = await run(raster, { survey: await surveyOf(points) }, { of: 'terrain', cell: 0.5 });
    const hall = (await siteCells(data)).filter(([x, y]) => Math.abs(x - 55) < 45 && Math.abs(y - 140) < 40);
    expect(hall.length).toBe(180 * 160);
    expect(largest(errorsOf(hall, terrainAt))).toBeLessThan(0.09);
  });

  test('fills a lake, and not the land beyond the survey', async () => {
    const isFlown = (x: number, y: number) => x + y < 60 && Math.hypot(x - 15, y - 15) > 6;
    const { data } = await run(
      raster,
      { survey: await surveyOf(scattered((x, y) => (isFlown(x, y) ? x / 10 : Number.NaN))) },
      { of: 'terrain' },
    );
    const [lake, beyond] = await heightsAt(store, data, onSite([15, 15, 0, 31, 31, 0]));
    expect([lake - SITE[2], beyond]).toEqual([expect.closeTo(1.5, 1), Number.NaN]);
  });

  test('is found under the roofs of a mesh', async () => {
    const { points, indices } = sheet(80, (u, v) => [40 * u, 40 * v, town(40 * u, 40 * v)]);
    const survey = { ...ON_MAP, data: await buildMesh(newJob(), { points: onSite(points), indices }) };
    const { data } = await run(raster, { survey }, { of: 'terrain', cell: 0.5 });
    expect(data.cellCount).toBe(80 * 80);
    expect(largest(errorsOf(await siteCells(data), hills))).toBeLessThan(0.15);
  });
});

describe('an orthophoto', () => {
  // A red canopy, with ground of blue and green squares under it too.
  const canopy = scattered((x, y) => (inHouse(x, y) > 0 ? 3 : Number.NaN), { seed: 2 });
  const points = [...scattered(() => 0), ...canopy];
  const groundAt = (x: number, y: number) => ((Math.floor(x / 4) + Math.floor(y / 4)) % 2 ? [0, 0, 255] : [0, 255, 0]);
  const colors = Uint16Array.from(
    vectorsIn(points).flatMap(([x, y, z]) => (z > 1 ? [255, 0, 0] : groundAt(x, y))),
    (part) => 257 * part,
  );
  const survey = () => surveyOf(points, [{ name: 'color', type: 'uint16', components: 3, bytes: bytesOf(colors) }]);

  test.each([undefined, 0.08, 0.5])('in cells of %s has the colour of what is on top', async (cell) => {
    const { data } = await run(raster, { survey: await survey() }, { of: 'color', ...(cell && { cell }) });
    const cells = bytesOf(await readCells(store, data, data.attributes[0], wholeOf(data)));
    const counts = { roof: [0, 0], ground: [0, 0] };
    for (let at = 0; at < cells.length / 4; at += 7) {
      const [x, y] = placeOf(data, at);
      const isClear = [x, y].every((value) => Math.abs((value % 4) - 2) < 1.5);
      if (Math.abs(inHouse(x, y)) < 0.6 || !isClear) continue;
      const truth = [...(inHouse(x, y) > 0 ? [255, 0, 0] : groundAt(x, y)), 255];
      counts[inHouse(x, y) > 0 ? 'roof' : 'ground'][
        Number(truth.every((part, c) => Math.abs(part - cells[4 * at + c]) < 8))
      ]++;
    }
    for (const [wrong, right] of Object.values(counts)) expect(wrong / right).toBeLessThan(0.003);
  });

  test('is draped over a terrain of another cell size', async () => {
    const image = (await run(raster, { survey: await survey() }, { of: 'color', cell: 0.125 })).model;
    const heights = await rasterOf(
      newJob(),
      { dims: [50, 50], corner: [SITE[0] - 5, SITE[1] + 45], cell: 1, lift: SITE[2] },
      (x) => (x - SITE[0]) / 4,
    );
    const { data } = await run(drape, { image, heights });
    expect([data.attributes.map(({ name }) => name), data.cellCount]).toEqual([
      ['color', 'height'],
      image.data.cellCount,
    ]);
    expect(largest(errorsOf(await siteCells(data), (x) => x / 4))).toBeLessThan(1e-4);
  });
});

test('a map of an attribute leaves out points with no value, and keeps the digits of large ones', async () => {
  const points = scattered(hills, { side: 20 });
  const times = Float64Array.from(vectorsIn(points), ([x], at) => (at % 5 === 0 || x > 15 ? Number.NaN : 3e8 + x));
  const survey = await surveyOf(points, [{ name: 'time', type: 'float64', components: 1, bytes: bytesOf(times) }]);
  const { data } = await run(raster, { survey }, { of: 'time', cell: 1 });
  const values = [...(await readValues(store, data, data.attributes[0], wholeOf(data)))];
  expect(data.cellCount).toBe(15 * 20);
  expect(
    largest(values.flatMap((value, at) => (Number.isNaN(value) ? [] : value - 3e8 - placeOf(data, at)[0]))),
  ).toBeLessThan(0.3);
});

test('what cannot be done is refused with its cause', async () => {
  const survey = await surveyOf(scattered(hills, { side: 10 }));
  const degrees = {
    units: 'unknown',
    up: 'z',
    crs: systemOfEpsg(4326),
    data: await buildCloudFromColumns(newJob(), Float64Array.from(scattered(() => 0, { side: 1 }))),
  };
  await expect(run(raster, { survey: degrees })).rejects.toThrow(/in degrees.*Reproject/);
  await expect(run(raster, { survey }, { of: 'color' })).rejects.toThrow('has no colours');
  await expect(run(raster, { survey }, { of: 'heat' })).rejects.toThrow('may be surface, terrain or color');
  await expect(run(raster, { survey }, { cell: 1e-5 })).rejects.toThrow('give a larger cell');
  await expect(run(raster, { survey }, { of: 'terrain', normal: [1, 0, 0] })).rejects.toThrow('seen from above');
});

test('the surface of a thinly scanned wood does not dip under the earth', async () => {
  const wood = scattered((_x, _y, random) => (random() < 0.3 ? 25 : 0), { side: 2000, density: 0.003 });
  const { data } = await run(raster, { survey: await surveyOf(wood) });
  expect(Math.min(...(await siteCells(data)).map(([, , z]) => z))).toBeGreaterThan(-0.6);
});

test('a strip of ground does not carry its camber on under a broad roof', async () => {
  const points = scattered((x) => (x < 6 ? 0.15 * x : 20), { side: 80, density: 2 });
  const classes = Uint8Array.from(vectorsIn(points), ([x]) => (x < 6 ? 2 : 6));
  const survey = await surveyOf(points, [{ name: 'classification', type: 'uint8', components: 1, bytes: classes }]);
  const { data } = await run(raster, { survey }, { of: 'terrain' });
  expect(largest((await siteCells(data)).map(([, , z]) => z))).toBeLessThan(3);
});
