import proj4 from 'proj4';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { raster } from '../../compute/tools/raster/declaration.ts';
import { volume } from '../../compute/tools/volume/declaration.ts';
import { rasterOf } from '../support/rasters.ts';
import { sheet } from '../support/shapes.ts';
import { cone, ON_MAP, onSite, run, SITE, scattered, surveyOf } from '../support/sites.ts';
import { file, newJob } from '../support/workspace.ts';

const CONE = (Math.PI * 10 * 10 * 5) / 3;
const slope = (x: number, y: number) => 0.15 * x - 0.08 * y;
const pile = (x: number, y: number) => slope(x, y) + cone(x, y);
const SQUARE = [
  [5, 5],
  [35, 5],
  [35, 35],
  [5, 35],
];
const onMap = (ring: number[][]) => ring.map(([x, y]) => [x + SITE[0], y + SITE[1]]);
const cornersOf = (ring: number[][]) => onMap(ring).flatMap((corner) => [...corner, 0]);
const polygon = (...rings: number[][][]) => ({ type: 'Polygon', coordinates: rings.map((ring) => [...ring, ring[0]]) });
const geoJson = (name: string, content: object) => file(`${name}.geojson`, JSON.stringify(content));
const off = (found: number, truth: number) => Math.abs(found / truth - 1);

describe('a cone on a slope is measured within 0.5%', () => {
  test.each([
    { density: 25, noise: 0.02, seed: 1 },
    { density: 25, noise: 0.05, seed: 2 },
    { density: 6, noise: 0.03, seed: 3 },
  ])('from its rim, at %j', async (options) => {
    const result = await run(
      volume,
      { survey: await surveyOf(scattered(pile, options)) },
      { corners: cornersOf(SQUARE) },
    );
    expect(off(result.above, CONE)).toBeLessThan(0.005);
    expect(result.below / CONE).toBeLessThan(0.005);
    expect(result).toMatchObject({ area: expect.closeTo(900, 6), noData: expect.closeTo(0, 2), warnings: [] });
  });

  test('from a surface model and from a mesh', async () => {
    const model = (await run(raster, { survey: await surveyOf(scattered(pile)) })).model;
    const { points, indices } = sheet(160, (u, v) => [40 * u, 40 * v, pile(40 * u, 40 * v)]);
    const mesh = { ...ON_MAP, data: await buildMesh(newJob(), { points: onSite(points), indices }) };
    for (const survey of [model, mesh])
      expect(off((await run(volume, { survey }, { corners: cornersOf(SQUARE) })).above, CONE)).toBeLessThan(0.005);
  });

  test('with a hole in its side, birds over it and a machine on its rim', async () => {
    const heightAt = (x, y, random) =>
      Math.hypot(x - 25, y - 20) < 2.5
        ? Number.NaN
        : pile(x, y) + (random() < 0.001 ? 30 * random() : Math.abs(x - 4) < 1.1 && Math.abs(y - 20) < 1 ? 1 : 0);
    const result = await run(volume, { survey: await surveyOf(scattered(heightAt)) }, { corners: cornersOf(SQUARE) });
    expect(off(result.above, CONE)).toBeLessThan(0.005);
    expect((900 * result.noData) / (Math.PI * 2.5 ** 2)).toSatisfy((ratio) => ratio > 0.6 && ratio < 1.1);
  });

  test('against an earlier survey, with a pit that has upright sides', async () => {
    const hills = (x, y) => slope(x, y) + Math.sin(x / 6) * Math.cos(y / 5);
    const pit = (x, y) => (Math.abs(x - 48.2) < 6 && Math.abs(y - 45.1) < 8 ? 2 : 0);
    const survey = await surveyOf(scattered((x, y) => hills(x, y) + cone(x, y) - pit(x, y), { side: 60 }));
    const cloud = await surveyOf(scattered(hills, { side: 64, seed: 2, density: 10 }));
    const design = await rasterOf(
      newJob(),
      { dims: [700, 700], corner: [SITE[0] - 1.03, SITE[1] + 65], cell: 0.1, lift: SITE[2] },
      (x, y) => hills(x - SITE[0], y - SITE[1]),
    );
    for (const base of [cloud, design]) {
      const { above, below, area, data } = await run(volume, { survey, base });
      expect([off(above, CONE), off(below, 384), off(area, 3600)].map((error) => error < 0.005)).toEqual([
        true,
        true,
        true,
      ]);
      expect(data.attributes.map(({ name }) => name)).toEqual(['difference', 'height']);
    }
  });
});

test('cut and fill against a level follow the closed form', async () => {
  const survey = await surveyOf(scattered((x) => x / 10));
  const { above, below, net } = await run(volume, { survey }, { corners: cornersOf(SQUARE), level: SITE[2] + 1.5 });
  expect(Math.max(off(above, 600), off(below, 150), off(net, 450))).toBeLessThan(0.002);
});

test.each([1, 2, 3, 4])('any outline gets exactly its own area of the cells (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const survey = await rasterOf(newJob(), { dims: [560, 300], corner: [0, 300], cell: 1 }, () => 1);
  const star = Array.from({ length: 9 }, (_, at) => [(seed % 2 ? at : -at) * 0.698, 40 + 100 * random()]);
  const area = star.reduce(
    (sum, [angle, radius], at) => sum + (radius * star[(at + 1) % 9][1] * Math.sin(star[(at + 1) % 9][0] - angle)) / 2,
    0,
  );
  const corners = star.flatMap(([angle, radius]) => [
    280 + 1.9 * radius * Math.cos(angle),
    150 + radius * Math.sin(angle),
    0,
  ]);
  const result = await run(volume, { survey }, { corners, level: 0 });
  expect([result.above, result.area, result.noData]).toEqual(
    [1.9 * Math.abs(area), 1.9 * Math.abs(area), 0].map((value) => expect.closeTo(value, 4)),
  );
});

describe('an outline file', () => {
  const flat = async () => ({
    ...ON_MAP,
    data: await rasterOf(newJob(), { dims: [80, 80], corner: [SITE[0], SITE[1] + 40], cell: 0.5 }, () => 2),
  });
  const measure = async (outline: string) => run(volume, { survey: await flat() }, { outline, level: 0 });
  const groups = (...values: unknown[]) => values.flat(3).join('\r\n');
  const drawing = (name: string, units: number, ...entities: unknown[]) =>
    file(
      `${name}.dxf`,
      `\ufeff${groups('  0', 'SECTION', 2, 'HEADER', 9, '$INSUNITS', 70, units, 0, 'ENDSEC', 0, 'SECTION', 2, 'ENTITIES', entities, 0, 'ENDSEC', 0, 'EOF')}`,
    );
  const light = (ring: number[][], flags = 1) => [
    0,
    'LWPOLYLINE',
    70,
    flags,
    ring.flatMap(([x, y, bulge = 0]) => [10, x, 20, y, 42, bulge]),
  ];
  const square = onMap(SQUARE);
  const degrees = square.map((corner) => proj4('+proj=utm +zone=32 +datum=WGS84', 'WGS84', corner));
  const named = (name: string) => ({ crs: { type: 'name', properties: { name } } });

  test.each([
    ['a bare polygon', () => geoJson('bare', polygon(square)), 900],
    ['longitudes and latitudes', () => geoJson('plain', { type: 'Feature', geometry: polygon(degrees) }), 900],
    [
      'a named system',
      () =>
        geoJson('named', {
          ...named('urn:ogc:def:crs:OGC:1.3:CRS84'),
          features: [{ geometry: null }, { geometry: polygon(degrees) }],
        }),
      900,
    ],
    [
      'a hole',
      () =>
        geoJson('hole', {
          ...named('urn:ogc:def:crs:EPSG::32632'),
          ...polygon(
            square,
            onMap([
              [10, 10],
              [20, 10],
              [20, 20],
            ]),
          ),
        }),
      850,
    ],
    [
      'a hatch, as GDAL writes a polygon',
      () => {
        const path = [92, 2, 72, 0, 73, 1, 93, 4, ...square.flatMap(([x, y]) => [10, x, 20, y]), 97, 0];
        return drawing('hatch', 6, [0, 'HATCH', 10, 0, 20, 0, 91, 1, path, 75, 0, 98, 1, 10, 0, 20, 0]);
      },
      900,
    ],
    [
      'a hatch of a line and a clockwise arc, which the site cuts nowhere',
      () => {
        const [x, y] = [SITE[0] + 20, SITE[1] + 2];
        const edges = [72, 1, 10, x + 5, 20, y, 11, x - 5, 21, y, 72, 2, 10, x, 20, y, 40, 5, 50, 180, 51, 360, 73, 0];
        return drawing('edges', 6, [0, 'HATCH', 91, 1, 92, 1, 93, 2, edges, 97, 0, 75, 0]);
      },
      12.5 * Math.PI,
    ],
    ['an open line', () => geoJson('line', { type: 'LineString', coordinates: square }), 900],
    [
      'a polyline, twice, among other drawing',
      () => drawing('light', 6, light(square), light(square), light(square.slice(1), 0)),
      900,
    ],
    [
      'a 3D polyline',
      () =>
        drawing(
          'heavy',
          0,
          [0, 'POLYLINE', 10, 0, 20, 0, 70, 9],
          square.map(([x, y]) => [0, 'VERTEX', 10, x, 20, y, 30, 7]),
          [0, 'SEQEND'],
        ),
      900,
    ],
    [
      'loose lines',
      () =>
        drawing(
          'loose',
          6,
          [
            [0, 1],
            [2, 1],
            [3, 0],
            [2, 3],
          ].map(([a, b]) => [0, 'LINE', 10, square[a][0], 20, square[a][1], 11, square[b][0], 21, square[b][1]]),
        ),
      900,
    ],
    [
      'an arc',
      () => drawing('arc', 6, light(square.map((corner, at) => [...corner, at === 0 ? -1 : 0]))),
      900 - (Math.PI * 15 ** 2) / 2,
    ],
    [
      'a mirrored circle',
      () => drawing('circle', 6, [0, 'CIRCLE', 10, -SITE[0] - 20, 20, SITE[1] + 20, 40, 10, 230, -1]),
      100 * Math.PI,
    ],
    ['feet', () => drawing('feet', 2, light(square.map((corner) => corner.map((value) => value / 0.3048)))), 900],
    ["a template's millimetres", () => drawing('template', 4, light(square)), 900],
  ])('may hold %s', async (_, write, area) => {
    const result = await measure(write());
    expect(Math.max(off(result.area, area), off(result.above, 2 * area))).toBeLessThan(1e-4);
  });

  test('of two piles gives each its own base and figures', async () => {
    const heightAt = (x, y) => (x < 20 ? cone(x, y, 6, 3, [10, 20]) : 4 + cone(x, y, 6, 6, [30, 20]));
    const boxes = [2, 22].map(
      (x) =>
        polygon(
          onMap([
            [x, 12],
            [x + 16, 12],
            [x + 16, 28],
            [x, 28],
          ]),
        ).coordinates,
    );
    const outline = geoJson('two', { type: 'MultiPolygon', coordinates: boxes });
    const { aboveEach, areaEach } = await run(
      volume,
      { survey: await surveyOf(scattered(heightAt, { noise: 0.01 })) },
      { outline },
    );
    expect(Math.max(off(aboveEach[0], 36 * Math.PI), off(aboveEach[1], 72 * Math.PI))).toBeLessThan(0.005);
    expect(areaEach).toEqual([256, 256]);
  });

  test('that reaches past the survey says how much had no data', async () => {
    const result = await measure(geoJson('past', polygon(onMap(SQUARE.map(([x, y]) => [x + 11, y])))));
    expect(result).toMatchObject({
      above: expect.closeTo(1440),
      noData: expect.closeTo(0.2),
      warnings: [expect.stringMatching(/^20% .* beyond/)],
    });
  });

  test.each([
    [
      'off the site: it runs from 5, 5 to 35, 35, and the survey from 500000, 5400000',
      () => geoJson('local', polygon(SQUARE)),
    ],
    [
      'crosses itself, or another, at 500020, 5400020',
      () => geoJson('bow', polygon([0, 2, 1, 3].map((at) => square[at]))),
    ],
    ['holds no polygon', () => geoJson('point', { type: 'Point', coordinates: square[0] })],
    ['is not a number', () => geoJson('words', { type: 'Polygon', coordinates: [[['a', 1], [2], null]] })],
    ['damaged or cut short', () => file('short.geojson', '{"type": "Poly')],
    ['must be GeoJSON, or DXF saved as text', () => file('binary.dxf', 'AutoCAD Binary DXF\r\n')],
  ])('is refused: %s', async (message, write) => {
    await expect(measure(write())).rejects.toThrow(message);
  });
});

test('a volume needs one base, and surveys that overlap', async () => {
  const [survey, base] = await Promise.all(
    [0, 100].map((x) => rasterOf(newJob(), { dims: [9, 9], corner: [x, 9], cell: 1 }, () => 1)),
  );
  await expect(run(volume, { survey })).rejects.toThrow('nothing to measure from');
  await expect(run(volume, { survey, base }, { level: 0 })).rejects.toThrow('only one of level and base');
  await expect(run(volume, { survey, base })).rejects.toThrow('do not overlap');
});
