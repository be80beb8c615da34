import { describe, expect, test } from 'vitest';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { cross, dot, normalize, subtract, vectorAt } from '../../compute/geometry/vector.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { column, numberedCloud, randomPoints, SURVEY_ORIGIN, terrain } from '../support/clouds.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { newJob, read, write } from '../support/workspace.ts';

const COUNT = 140_000;
const [EAST, NORTH, LEVEL] = SURVEY_ORIGIN;
const points = terrain(COUNT);
const ids = [...Array(COUNT).keys()];
const classes = Uint8Array.from(ids, (id) => id % 9);
const heat = Float32Array.from(ids, (id) => (id % 50 === 0 ? NaN : (id % 11) / 10));
const cloud = await numberedCloud(points, [
  column('classification', 'uint8', classes),
  column('heat', 'float32', heat),
  { ...column('tenths', 'uint8', classes), scaling: { scale: [0.1], offset: [0] } },
  column(
    'pair',
    'uint8',
    new Uint8Array(2 * COUNT).map((_, at) => at % 5),
    2,
  ),
]);

async function run(name, data, parameters, { cameras, up, memoryMb } = {}) {
  const job = newJob({ memoryMb });
  const inputs = { cloud: { data, units: 'unknown', up: up ?? 'z' }, ...(cameras && { cameras }) };
  const result = await runTool(job, toolNamed(name), inputs, parameters);
  return { data: result.data, facts: result.report.facts, warnings: job.warnings };
}

async function expectKept({ data }, stays) {
  const expected = ids.filter(stays);
  expect(expected.length).toBeGreaterThan(100);
  expect(countDifferences(await valuesOf(data, 'id'), expected)).toBe(0);
}

function squaredDistance(all, a, b) {
  return (
    (all[3 * a] - all[3 * b]) ** 2 + (all[3 * a + 1] - all[3 * b + 1]) ** 2 + (all[3 * a + 2] - all[3 * b + 2]) ** 2
  );
}

describe('crop', () => {
  const [min, max] = [
    [EAST + 10, NORTH - 5, LEVEL - 1],
    [EAST + 70, NORTH + 60, LEVEL + 2],
  ];
  const isIn = (id, axes) => axes.every((c) => points[3 * id + c] >= min[c] && points[3 * id + c] <= max[c]);

  test('the inside and the outside of a box share out the points', async () => {
    expect(cloud.chunks.length).toBeGreaterThan(2);
    await expectKept(await run('crop', cloud, { min, max }), (id) => isIn(id, [0, 1, 2]));
    await expectKept(await run('crop', cloud, { min: max, max: min, outside: true }), (id) => !isIn(id, [0, 1, 2]));
  });

  test('corners of two numbers leave the height free, whichever axis is up', async () => {
    await expectKept(await run('crop', cloud, { min: min.slice(0, 2), max: max.slice(0, 2) }), (id) =>
      isIn(id, [0, 1]),
    );
    const level = { min: [min[0], min[2]], max: [max[0], max[2]] };
    await expectKept(await run('crop', cloud, level, { up: 'y' }), (id) => isIn(id, [0, 2]));
  });

  test("a LAS file's points on a face are inside, and the suggested box holds them all", async () => {
    const steps = Float64Array.from({ length: 300 }, (_, at) => SURVEY_ORIGIN[at % 3] + Math.floor(at / 3) / 1000);
    const { data } = await read((await write(await numberedCloud(steps), 'steps.las')).path);
    for (let step = 1; step < 20; step++) {
      const corner = (thousandths) => SURVEY_ORIGIN.map((start) => Number((start + thousandths / 1000).toFixed(3)));
      expect((await run('crop', data, { min: corner(step), max: corner(3 * step) })).data.pointCount).toBe(
        2 * step + 1,
      );
    }
    const [from, to] = toolNamed('crop').parameters;
    expect((await run('crop', data, { min: from.suggest(data), max: to.suggest(data) })).facts.removed).toBe(0);
  });

  test('a box that misses says where the cloud is', async () => {
    await expect(run('crop', cloud, { min: [0, 0], max: [1, 1] })).rejects.toThrow(/no point lies inside.*from 500000/);
  });
});

describe('filter', () => {
  test.each([
    [{ classes: [2, 6] }, (id) => [2, 6].includes(id % 9)],
    [{ classes: [2, 6], invert: true }, (id) => ![2, 6].includes(id % 9)],
    [{ min: LEVEL + 1 }, (id) => points[3 * id + 2] >= LEVEL + 1],
    [{ attribute: 'height', max: LEVEL }, (id) => points[3 * id + 2] <= LEVEL],
    [{ attribute: 'heat' }, (id) => id % 50 !== 0],
    [{ attribute: 'heat', min: 0.7, max: 0.8 }, (id) => id % 50 !== 0 && [7, 8].includes(id % 11)],
    [{ attribute: 'heat', max: 0.1, invert: true }, (id) => id % 50 !== 0 && id % 11 > 1],
    [{ attribute: 'heat', min: 1, keepMissing: true }, (id) => id % 50 === 0 || id % 11 === 10],
    [{ attribute: 'tenths', max: 0.3 }, (id) => id % 9 <= 3],
    [{ attribute: 'pair', component: 2, classes: [0] }, (id) => (2 * id + 1) % 5 === 0],
  ])('%j keeps what it should', async (parameters, stays) => {
    await expectKept(await run('filter', cloud, parameters), stays);
  });

  test('points with no value are counted, and their removal is reported', async () => {
    const { facts, warnings } = await run('filter', cloud, { attribute: 'heat', min: 0 });
    expect(facts).toEqual({ removed: COUNT / 50, noData: COUNT / 50 });
    expect(warnings).toEqual(['removed 2,800 points with no value of "heat"']);
  });

  test.each([
    [{}, 'give a least or greatest value'],
    [{ min: 2, max: 1 }, 'is above the greatest'],
    [{ attribute: 'hot', min: 0 }, 'no attribute named "hot"; it can be filtered by height, id'],
    [{ attribute: 'pair', min: 0 }, 'choose the component'],
    [{ attribute: 'heat', min: 5 }, 'leaves no point; "heat" runs from 0 to 1'],
  ])('%j is refused', async (parameters, message) => {
    await expect(run('filter', cloud, parameters)).rejects.toThrow(message);
  });
});

describe('subsample', () => {
  test.each([0.3, 2, 70])('at %f no two points are closer, and every point is near one that stays', async (spacing) => {
    const kept = new Set(await valuesOf((await run('subsample', cloud, { spacing })).data, 'id'));
    const cellOf = (id) =>
      Math.floor((points[3 * id] - EAST) / spacing) + 1000 * Math.floor((points[3 * id + 1] - NORTH) / spacing);
    const cells = new Map();
    for (const id of kept) cells.set(cellOf(id), [...(cells.get(cellOf(id)) ?? []), id]);
    const around = [-1001, -1000, -999, -1, 0, 1, 999, 1000, 1001];
    const hasKeptWithin = (id, reach) =>
      around.some((step) =>
        cells.get(cellOf(id) + step)?.some((other) => other !== id && squaredDistance(points, id, other) < reach ** 2),
      );
    expect(
      ids.filter((id) => (kept.has(id) ? hasKeptWithin(id, 0.999_999 * spacing) : !hasKeptWithin(id, spacing))),
    ).toEqual([]);
  });

  test('a grid keeps its own spacing, and the least spacing removes only repeats', async () => {
    const grid = Array.from({ length: 400 }, (_, at) => [EAST + 0.1 * (at % 20), NORTH + 0.1 * Math.floor(at / 20), 0]);
    const twice = await numberedCloud(Float64Array.from([...grid, ...grid].flat()));
    for (const spacing of [0.1, 1e-300]) expect((await run('subsample', twice, { spacing })).data.pointCount).toBe(400);
    expect((await run('subsample', twice, { spacing: 1e300 })).data.pointCount).toBe(1);
  });

  test('with no spacing given, a good part of the points go', async () => {
    const { data } = await run('subsample', cloud, {});
    expect(data.pointCount / COUNT).toBeGreaterThan(0.05);
    expect(data.pointCount / COUNT).toBeLessThan(0.4);
  });
});

describe('normals', () => {
  test("three neighbours give the plane through them, found by brute force along the chunks' borders", async () => {
    const normals = await valuesOf((await run('normals', cloud, { neighbours: 3 }, { memoryMb: 16 })).data, 'normal');
    const chunkOf = (id) =>
      cloud.chunks.findIndex(({ min, max }) =>
        [0, 1].every((c) => points[3 * id + c] >= min[c] && points[3 * id + c] <= max[c]),
      );
    const isAtBorder = (id) =>
      [0, 1].some((c) =>
        ['min', 'max'].some((end) => Math.abs(points[3 * id + c] - cloud.chunks[chunkOf(id)][end][c]) < 0.03),
      );
    let straddling = 0;
    for (const id of ids.filter(isAtBorder)) {
      const [, a, b] = ids
        .filter((other) => Math.abs(points[3 * other] - points[3 * id]) < 1.5)
        .filter((other) => squaredDistance(points, id, other) < 2)
        .sort((p, q) => squaredDistance(points, id, p) - squaredDistance(points, id, q));
      const [u, v] = [a, b].map((other) => subtract(vectorAt(points, other), vectorAt(points, id)));
      if (Math.abs(dot(normalize(u), normalize(v))) > 0.999) continue;
      const truth = normalize(cross(u, v));
      expect(Math.sign(truth[2]) * dot(truth, vectorAt(normals, id))).toBeCloseTo(1, 6);
      if (chunkOf(a) !== chunkOf(id) || chunkOf(b) !== chunkOf(id)) straddling++;
    }
    expect(straddling).toBeGreaterThan(50);
  });

  test('they follow the slope of a known surface', async () => {
    const normals = await valuesOf((await run('normals', cloud, {})).data, 'normal');
    const cosines = ids.map((id) => {
      const [x, y] = [points[3 * id] - EAST, points[3 * id + 1] - NORTH];
      const slope = [(-Math.cos(x / 9) * Math.cos(y / 7)) / 3, (3 * Math.sin(x / 9) * Math.sin(y / 7)) / 7, 1];
      return dot(normalize(slope), vectorAt(normals, id));
    });
    expect(cosines.reduce((a, b) => Math.min(a, b))).toBeGreaterThan(Math.cos((3 * Math.PI) / 180));
  });

  test.each([1e-9, 1e9])("a ball's, of radius %f, face its centre or the cameras round it", async (radius) => {
    const ball = randomPoints(3000, (random) => {
      const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
      return [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z].map((c) => c * radius);
    });
    const data = await numberedCloud(ball);
    const cameras = Array.from({ length: 60 }, (_, at) => ({ centre: vectorAt(ball, at).map((c) => 4 * c) }));
    for (const [sign, parameters, options] of [
      [-1, { towards: [0, 0, 0] }, {}],
      [1, {}, { cameras: { kind: 'cameras', lenses: [], cameras } }],
    ]) {
      const normals = await valuesOf((await run('normals', data, parameters, options)).data, 'normal');
      const cosines = ids.slice(0, 3000).map((id) => (sign * dot(vectorAt(normals, id), vectorAt(ball, id))) / radius);
      expect(Math.min(...cosines)).toBeGreaterThan(0.99);
    }
  });

  test('points on a line face up, with a warning, and two points are refused', async () => {
    const line = Float64Array.from({ length: 30 }, (_, at) => Math.floor(at / 3));
    const { data, warnings } = await run('normals', await numberedCloud(line), {}, { up: 'y' });
    expect(await valuesOf(data, 'normal')).toEqual(Array(10).fill([0, 1, 0]).flat());
    expect(warnings[0]).toContain('the neighbours of 10 points fix no plane');
    await expect(run('normals', await numberedCloud(line.slice(0, 6)), {})).rejects.toThrow('a plane needs 3 points');
  });
});

test.each([
  ['crop', { min: [0, 0], max: [1, 1] }],
  ['filter', { min: 0 }],
  ['subsample', {}],
])('%s refuses a cloud of no points', async (name, parameters) => {
  const empty = await buildCloudFromColumns(newJob(), new Float64Array(0));
  await expect(run(name, empty, parameters)).rejects.toThrow('the cloud has no points');
});
