import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { enclosedVolume } from '../../compute/geometry/enclosed-volume.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { loadCoordinates, loadMeshShape } from '../../compute/geometry/mesh.ts';
import { add, length, normalize, subtract, vectorsIn } from '../../compute/geometry/vector.ts';
import { packGrid, unpackMask, unpackValues } from '../../compute/geometry/voxel-dense.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { ballAt, either, vessel } from '../support/body-shapes.ts';
import { centredFrame, scanOf } from '../support/phantoms.ts';
import { cube } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

const FRAME = centredFrame([40, 28, 30], [0.7, 0.7, 1.5]);
const ballVolume = (radius) => (4 / 3) * Math.PI * radius ** 3;

async function run(name, inputs, parameters = {}) {
  const { data, report, extras } = await runTool(newJob(), toolNamed(name), inputs, parameters);
  return { data, extras, ...report.facts };
}
const voxelsOf = ({ dims: [width, height, depth] }) =>
  Array.from({ length: width * height * depth }, (_, at) => [
    at % width,
    Math.floor(at / width) % height,
    Math.floor(at / width / height),
  ]);
const centresOf = (frame) => voxelsOf(frame).map((voxel) => gridToWorld(frame, add(voxel, [0.5, 0.5, 0.5])));
const maskOf = (frame, shape) =>
  packGrid(
    store,
    frame,
    Uint8Array.from(centresOf(frame), (point) => shape(point) <= 0),
  );
async function labelsOf(frame, labelAt, materials) {
  const values = Uint8Array.from(centresOf(frame), labelAt);
  const format = { name: 'material', type: 'uint8', components: 1 };
  return { ...(await packGrid(store, frame, values, [{ format, values }])), materials };
}
const denseLabels = (grid) =>
  unpackValues(
    store,
    grid,
    grid.attributes.find(({ name }) => name === 'material'),
  );

describe('a surface at a level', () => {
  const [left, right] = [
    [-9, 0.3, 0.4],
    [10, 1, -1],
  ];
  const tissues = [[either(ballAt(left, 9), ballAt(right, 6)), 1000]];
  const tilted = { ...FRAME, origin: [-20, -19, -14], axes: [[1, 0, 0], [0, 1, 0], normalize([0, 0.35, 1])] };

  test.each([
    ['square', FRAME],
    ['tilted', tilted],
  ])('lies within 0.12 mm RMS of a ball in %s, thick slices', async (_, frame) => {
    const solid = await scanOf(newJob(), frame, tissues, { background: 0, blur: 0.5, noise: 15 });
    const within = await maskOf(centredFrame([40, 28, 30], [2, 2, 2]), ([x]) => x - 2);
    const { data, volume } = await run('surface', { solid, within }, { level: 500 });
    const errors = vectorsIn(await loadCoordinates(store, data)).map((point) => length(subtract(point, left)) - 9);
    expect(Math.hypot(...errors) / Math.sqrt(errors.length)).toBeLessThan(0.12);
    expect(volume / ballVolume(9)).toBeCloseTo(1, 1);
    expect(await run('health', { mesh: data })).toMatchObject({ closed: true, parts: 1 });
  });

  test('is one closed surface across its pieces, with each vertex where the values cross', async () => {
    const frame = { dims: [70, 67, 96], voxelSize: [1, 1, 1], origin: [-0.5, -0.5, -0.5] };
    const [level, random] = [200.5, seededRandom(2)];
    const values = Int16Array.from({ length: 70 * 67 * 96 }, () => (random() < 0.3 ? 300 : -900) + 800 * random());
    const format = { name: 'intensity', type: 'int16', components: 1 };
    const solid = await packGrid(store, frame, new Uint8Array(values.length).fill(1), [{ format, values }]);
    const { data, volume } = await run('surface', { solid }, { level });
    expect(data.triangleCount).toBeGreaterThan(900_000);
    const valueAt = (x, y, z) => values[x + 70 * (y + 67 * z)];
    const worst = vectorsIn(await loadCoordinates(store, data)).reduce((most, point) => {
      if (point.some((part, axis) => part < 0 || part > frame.dims[axis] - 1)) return most;
      const [low, high] = [Math.floor, Math.ceil].map((round) => valueAt(...point.map(round)));
      return Math.max(most, Math.abs((point[0] % 1) + (point[1] % 1) + (point[2] % 1) - (level - low) / (high - low)));
    }, 0);
    expect(worst).toBeLessThan(1e-4);
    // Only of a closed surface is the volume the same from every apex.
    const mesh = await loadMeshShape(store, data);
    for (const apex of [0, data.vertexCount - 1]) expect(enclosedVolume(mesh, apex) / volume).toBeCloseTo(1, 9);
  });

  test('is closed where the solid leaves the scan, or has values equal to the level', async () => {
    const solid = await scanOf(newJob(), FRAME, tissues, { background: 0 });
    const [dark, whole] = [
      await run('surface', { solid }, { level: 500, below: true }),
      await run('surface', { solid }, { level: 1000 }),
    ];
    const box = FRAME.dims.reduce((product, count, axis) => product * count * FRAME.voxelSize[axis], 1);
    expect(dark.volume / (box - ballVolume(9) - ballVolume(6))).toBeCloseTo(1, 2);
    for (const { data } of [dark, whole])
      expect(await run('health', { mesh: data })).toMatchObject({ closed: true, manifold: true });
    await expect(run('surface', { solid }, { level: 2000 })).rejects.toThrow('no voxel is above 2');
    await expect(run('surface', { solid })).rejects.toThrow('give level, or pick a shape');
  });
});

test.each([
  ['int16', Int16Array, 1, 0],
  ['uint16', Uint16Array, 0.1, -3276.8],
  ['int16', Int16Array, -1, 7],
])('a threshold of %s takes just the values in its range', async (type, Values, scale, offset) => {
  const values = Values.from({ length: 64 * 32 * 33 }, (_, at) => 40_503 * at);
  const format = { name: 'intensity', type, components: 1, scaling: { scale: [scale], offset: [offset] } };
  const frame = { dims: [64, 32, 33], voxelSize: [1, 1, 1], origin: [0, 0, 0] };
  const grid = await packGrid(store, frame, new Uint8Array(values.length).fill(1), [{ format, values }]);
  for (const range of [{ min: 0 }, { max: -1 }, { min: 300.3, max: 2000 }, { min: -32_768, max: 0.7 }, { min: 1e6 }]) {
    const { min = -Infinity, max = Infinity } = range;
    const passes = (stored) => stored * scale + offset >= min && stored * scale + offset <= max;
    const mask = await unpackMask(store, (await run('threshold', { grid }, range)).data);
    expect(Buffer.compare(mask, Uint8Array.from(values, passes))).toBe(0);
  }
});

test('each label becomes a closed mesh with its name and colour, and shared voxels are in both', async () => {
  const [a, b] = [ballAt([-4, 0, 0], 8), ballAt([5, 0, 0], 6)];
  const materials = [
    { label: 1, name: 'Liver', color: [255, 0, 0] },
    { label: 2, name: 'Tumour' },
    { label: 3, name: 'both', overlapOf: [1, 2] },
  ];
  const solid = await labelsOf(FRAME, (point) => (a(point) < 0) + 2 * (b(point) < 0), materials);
  const { data, extras, labelVolumes } = await run('surface', { solid }, { eachLabel: true });
  expect(extras.map(({ suffix }) => suffix)).toEqual(['Liver', 'Tumour']);
  expect(data.materials.map(({ name }) => name)).toEqual(['Liver', 'Tumour']);
  expect(extras[0].data.materials[0].color).toEqual([1, 0, 0, 1]);
  for (const [index, radius] of [8, 6].entries()) expect(labelVolumes[index] / ballVolume(radius)).toBeCloseTo(1, 1);
});

describe('growing from a seed', () => {
  const tube = vessel([-14, -4, -3], [1, 0.1, 0.2], 26, () => 3.5);
  const body = (point) => Math.hypot(point[0] / 1.5, point[1]) - 13;
  const tissues = [
    [body, 1040],
    [tube, 280],
    [ballAt([0, 7, 0], 4), 900],
    [ballAt([-11, 5, 8], 2.5), 280],
  ];
  const scan = scanOf(newJob(), FRAME, tissues, { background: -1000, blur: 0.5, noise: 25 });

  test.each([
    ['the middle', [0, -2.6, -0.2]],
    ['the wall', [0, -5.3, -0.2]],
  ])('in %s of a vessel finds it, and no bone', async (_, at) => {
    const { volume } = await run('grow', { scan: await scan }, { at });
    expect(Math.abs(volume / (Math.PI * 3.5 ** 2 * 26 + ballVolume(3.5)) - 1)).toBeLessThan(0.12);
  });

  test('keeps to a given range, and names a seed that is outside it or the scan', async () => {
    const inputs = { scan: await scan };
    expect((await run('grow', inputs, { at: [0, 7, 0], min: 490 })).volume / ballVolume(4)).toBeCloseTo(1, 0.8);
    await expect(run('grow', inputs, { at: [12, 6, -8], min: 490 })).rejects.toThrow('no value in the range');
    await expect(run('grow', inputs, { at: [99, 0, 0] })).rejects.toThrow('outside the grid');
  });
});

test('islands are chosen by rank, volume or a point, in each label apart', async () => {
  const balls = [ballAt([-11, 0, 0], 7), ballAt([4, 0, 0], 5), ballAt([14, 0, 0], 2.5)];
  const [mask, counts] = [await maskOf(FRAME, either(...balls)), []];
  for (const ball of balls) counts.push((await maskOf(FRAME, ball)).voxelCount);
  const kept = async (parameters, grid = mask) => (await run('islands', { mask: grid }, parameters)).data.voxelCount;
  expect(await kept({})).toBe(counts[0]);
  expect(await kept({ minVolume: 200 })).toBe(counts[0] + counts[1]);
  expect(await kept({ at: [9.2, 0, 0], remove: true })).toBe(counts[0] + counts[2]);
  await expect(kept({ at: [0, 12, 0] })).rejects.toThrow('there is no island at 0,12,0');
  const labels = await labelsOf(FRAME, (point) => (balls[0](point) <= 0 ? 1 : either(...balls)(point) <= 0 ? 2 : 0));
  expect(await kept({}, labels)).toBe(counts[0] + counts[1]);
});

test.each([1, 2, 3])('opening and closing equal brute force on random blobs (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const frame = { dims: [37, 12, 9], voxelSize: [1, 1, 1.5], origin: [0, 0, 0] };
  const blobs = Array.from({ length: 40 }, () =>
    ballAt([37 * random(), 12 * random(), 13 * random()], 1 + 2.5 * random()),
  );
  const mask = await maskOf(frame, either(...blobs));
  const [dense, radius] = [await unpackMask(store, mask), 1.6 + random()];
  const isSet = ([x, y, z]) => x >= 0 && x < 37 && y >= 0 && y < 12 && dense[x + 37 * (y + 12 * z)] === 1;
  const ball = voxelsOf({ dims: [7, 7, 7] })
    .map((at) => subtract(at, [3, 3, 3]))
    .filter(([x, y, z]) => Math.hypot(x, y, 1.5 * z) <= radius);
  const dilated = (holds) => (at) => ball.some((step) => holds(add(at, step)));
  const eroded = (holds) => (at) => ball.every((step) => holds(add(at, step)));
  for (const [operation, truth] of [
    ['open', dilated(eroded(isSet))],
    ['close', eroded(dilated(isSet))],
  ]) {
    const { data } = await run('morph', { mask }, { operation, radius });
    expect(await unpackMask(store, data)).toEqual(Uint8Array.from(voxelsOf(frame), truth));
  }
});

test('filling takes in a sealed cavity, but not another label that lies in it', async () => {
  const [outer, inner, core] = [10, 6, 3].map((radius) => ballAt([0, 0, 0], radius));
  const labelAt = (point) => (core(point) < 0 ? 2 : outer(point) < 0 && inner(point) > 0 ? 1 : 0);
  const { data } = await run('morph', { mask: await labelsOf(FRAME, labelAt) }, { operation: 'fill' });
  expect(await denseLabels(data)).toEqual(
    Uint8Array.from(centresOf(FRAME), (point) => labelAt(point) || outer(point) < 0),
  );
});

test('a brush paints a disc in one slice of a scan, and erases a ball of one label', async () => {
  const [scan, centres] = [await scanOf(newJob(), FRAME, [[ballAt([0, 0, 0], 5), 100]]), centresOf(FRAME)];
  const stroke = vessel([-5, 1, 0.88], [1, 0, 0], 9, () => 3);
  const { data } = await run('paint', { mask: scan }, { strokes: [-5, 1, 0.4, 3, 4, 1, 0.4, 3], slice: 'z' });
  expect(await unpackMask(store, data)).toEqual(
    Uint8Array.from(centres, (at) => Math.abs(at[2] - 0.88) < 0.1 && stroke(at) <= 0),
  );
  const labelAt = ([x]) => (x < 0 ? 1 : 2);
  const erased = await run(
    'paint',
    { mask: await labelsOf(FRAME, labelAt) },
    { strokes: [0, 0, 0, 6], erase: true, label: 2 },
  );
  expect(await denseLabels(erased.data)).toEqual(
    Uint8Array.from(centres, (at) => (at[0] >= 0 && length(at) <= 6 ? 0 : labelAt(at))),
  );
});

test('a cropped scan is smaller, and each voxel keeps its value and place', async () => {
  const scan = await scanOf(newJob(), FRAME, [], { noise: 100 });
  const [min, max] = [
    [-3, -20, -4],
    [17, 5, 9],
  ];
  const { data } = await run('crop', { cloud: scan }, { min, max });
  const [before, after] = await Promise.all([scan, data].map((grid) => unpackValues(store, grid, grid.attributes[0])));
  const isInside = centresOf(FRAME).map((point) =>
    point.every((value, axis) => value >= min[axis] && value <= max[axis]),
  );
  expect(after).toEqual(before.filter((_, at) => isInside[at]));
  expect(length(subtract(centresOf(data)[0], centresOf(FRAME)[isInside.indexOf(true)]))).toBeLessThan(1e-9);
});

describe('drilling', () => {
  const block = () =>
    buildMesh(
      newJob(),
      cube(1, (corner) => corner.map((value) => 40 * value - 20)),
    );
  const [entry, way] = [[0, 0, 20], normalize([0.5, 0, -1])];
  const hole = {
    from: entry,
    to: add(
      entry,
      way.map((value) => 15 * value),
    ),
    diameter: 4,
  };

  test.each([
    [{ mesh: true }, 4],
    [{ resolution: 128 }, 1],
  ])('a slanting hole opens fully and has its volume (%o)', async (how, digits) => {
    const { removedVolume } = await run('drill', { solid: await block() }, { ...hole, ...how });
    expect(removedVolume / (Math.PI * 4 * 15)).toBeCloseTo(1, digits);
  });

  test('between two points inside takes just that cylinder, and right through takes its whole line', async () => {
    const inside = { from: [0, 0, -5], to: [0, 0, 5], diameter: 4, mesh: true };
    expect((await run('drill', { solid: await block() }, inside)).removedVolume).toBeCloseTo(Math.PI * 40, 2);
    expect((await run('drill', { solid: await block() }, { ...inside, through: true })).removedVolume).toBeCloseTo(
      Math.PI * 160,
      2,
    );
  });

  test('an aimed tool leaves a hole of its own section', async () => {
    const tool = await buildMesh(
      newJob(),
      cube(1, ([x, y, z]) => [2 * x - 1, 4 * y - 2, 20 * z]),
    );
    const sweep = { from: [-25, 0, 0], direction: [1, 0, 0], depth: 15, mesh: true, aim: true };
    expect((await run('sweep', { solid: await block(), tool }, sweep)).removedVolume).toBeCloseTo(2 * 4 * 10, 3);
  });
});
