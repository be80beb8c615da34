import { existsSync } from 'node:fs';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { loadCoordinates } from '../../compute/geometry/mesh.ts';
import { movedTriples, NO_MOTION } from '../../compute/geometry/motion/similarity.ts';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { column, numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { valuesOf } from '../support/contents.ts';
import { facesOf, topologyOf } from '../support/mesh-checks.ts';
import { scanOf } from '../support/part-scans.ts';
import { realFile } from '../support/real-files.ts';
import { ball, cube, sheet, torus } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { read, store } from '../support/workspace.ts';

async function meshOf(points, parameters = {}, columns = [], memoryMb = undefined) {
  const result = await edit('reconstruct', [await numberedCloud(points, columns)], parameters, memoryMb);
  return { ...result, vertices: vectorsIn(await loadCoordinates(store, result.data)) };
}

async function solidOf(data) {
  const faces = await facesOf(data);
  const { borders, repeatedEdges, euler } = topologyOf(faces);
  expect([borders.length, repeatedEdges]).toEqual([0, 0]);
  const volume = faces.reduce((sum, { a, b, c }) => sum + a.dot(new Vector3().crossVectors(b, c)) / 6, 0);
  return { euler, volume };
}

const meanOf = (values) => values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length;
const fromTorus = ([x, y, z]) => Math.hypot(Math.hypot(x, y) - 2, z) - 0.7;
const TORUS = torus(120, 60);

describe('an object', () => {
  test.each([
    ['light noise', { count: 4000, noise: 0.01 }],
    ['noise thicker than the spacing', { count: 25_000, noise: 0.06 }],
    ['uneven density', { count: 5000, noise: 0.01, density: ([x]) => (x > 0 ? 1 : 0.15) }],
  ])('with %s and outliers has its genus, faces out and lies well within the noise', async (_, options) => {
    const dust = randomPoints(options.count / 50, (random) => [0, 1, 2].map(() => 7 * random() - 3.5));
    const { data, vertices, facts } = await meshOf(Float64Array.from([...scanOf(TORUS, options), ...dust]));
    const { euler, volume } = await solidOf(data);
    expect(euler).toBe(0);
    expect(volume / (2 * Math.PI ** 2 * 2 * 0.7 ** 2)).toBeCloseTo(1, 1);
    expect(meanOf(vertices.map(fromTorus))).toBeLessThan(0.6 * options.noise);
    expect(facts.closed).toBe(true);
    expect(facts.noise / options.noise).toBeCloseTo(1, 0);
  });

  test('a thin plate keeps both its sides', async () => {
    const plate = cube(1, ([x, y, z]) => [x, y, 0.04 * z]);
    const { euler, volume } = await solidOf((await meshOf(scanOf(plate, { count: 8000, noise: 0.001 }))).data);
    expect(euler).toBe(2);
    expect(volume / 0.04).toBeCloseTo(1, 1);
  });

  test('a cavity faces inwards, and a second body outwards', async () => {
    const shell = (radius, x) =>
      movedTriples(
        { ...NO_MOTION, shift: [x, 0, 0] },
        scanOf(ball(16, radius), { count: 2500 * radius ** 2, noise: 0.004 }),
      );
    const { euler, volume } = await solidOf(
      (await meshOf(Float64Array.from([shell(1, 0), shell(0.6, 0), shell(0.8, 3)].flatMap((one) => [...one])))).data,
    );
    expect(euler).toBe(6);
    expect(volume / ((4 / 3) * Math.PI * (1 - 0.6 ** 3 + 0.8 ** 3))).toBeCloseTo(1, 1);
  });

  test('whose underside was not scanned is closed, or left open on request', async () => {
    const scan = scanOf(ball(16), { count: 2500, noise: 0.004, density: ([, , z]) => +(z > -0.8) });
    const { data, facts } = await meshOf(scan);
    expect((await solidOf(data)).euler).toBe(2);
    expect(facts.filled).toBeGreaterThan(0.03);
    expect(facts.filled).toBeLessThan(0.12);
    const open = await meshOf(scan, { closure: 'open' });
    expect(open.facts.closed).toBe(false);
    expect(Math.min(...open.vertices.map(([, , z]) => z))).toBeCloseTo(-0.83, 1);
  });

  test('keeps its colours', async () => {
    const scan = scanOf(ball(16), { count: 2500, noise: 0.004 });
    const colors = Uint8Array.from(vectorsIn(scan).flatMap(([x]) => (x > 0 ? [200, 30, 10] : [0, 90, 250])));
    const { data, vertices } = await meshOf(scan, {}, [column('color', 'uint8', colors, 3)]);
    const painted = vectorsIn(await valuesOf(data, 'color'));
    for (const [side, color] of [
      [1, '200,30,10'],
      [-1, '0,90,250'],
    ] as const)
      expect([...new Set(painted.filter((_, at) => side * vertices[at][0] > 0.2).map(String))]).toEqual([color]);
  });

  test('takes the detail that memory allows, and refuses a cell that does not fit', async () => {
    const scan = scanOf(TORUS, { count: 60_000, noise: 0.002 });
    const { vertices, facts } = await meshOf(scan, {}, [], 16);
    expect(facts.closed).toBe(true);
    expect(vertices.length).toBeLessThan(45_000);
    expect(meanOf(vertices.map(fromTorus))).toBeLessThan(0.002);
    await expect(meshOf(scan.subarray(0, 9000), { cell: 1e-4 })).rejects.toThrow('do not fit in the memory budget');
  });

  test.skipIf(!existsSync(realFile('clouds/bunnyInt32.e57')))(
    "the Stanford bunny's scan is one closed body",
    async () => {
      const { data } = await edit('reconstruct', [(await read(realFile('clouds/bunnyInt32.e57'))).data], {
        cell: 0.002,
      });
      expect((await solidOf(data)).euler).toBe(2);
    },
  );
});

test('ground at survey coordinates faces up, and ends at its border and round a pond', async () => {
  const heightAt = (x, y) => 3 * Math.sin(x / 9) * Math.cos(y / 7);
  const ground = sheet(100, (u, v) => [100 * u, 100 * v, heightAt(100 * u, 100 * v)]);
  const fromPond = ([x, y]: number[]) => Math.hypot(x - 50, y - 50) - 15;
  const scan = scanOf(ground, { count: 6000, noise: 0.05, density: (point) => +(fromPond(point) > 0) });
  const { data, vertices, facts } = await meshOf(movedTriples({ ...NO_MOTION, shift: SURVEY_ORIGIN }, scan));
  const local = vertices.map((point) => point.map((value, axis) => value - SURVEY_ORIGIN[axis]));
  const faces = await facesOf(data);
  expect(facts.closed).toBe(false);
  expect(topologyOf(faces).euler).toBe(0);
  expect(faces.filter((face) => face.getNormal(new Vector3()).z < 0)).toEqual([]);
  expect(local.filter(([x, y]) => Math.min(x, y, 100 - x, 100 - y, fromPond([x, y])) < -2.5)).toEqual([]);
  expect(meanOf(local.map(([x, y, z]) => z - heightAt(x, y)))).toBeLessThan(0.05);
});

test('points along a line are refused', async () => {
  await expect(meshOf(randomPoints(500, (random) => [random(), 0, 0]))).rejects.toThrow('show no surface');
});
