import { describe, expect, test } from 'vitest';
import { columnValues, readColumn } from '../../compute/geometry/attribute.ts';
import { add, length, normalize, scale, subtract } from '../../compute/geometry/vector.ts';
import { unpackValues } from '../../compute/geometry/voxel-dense.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { ballAt, either, narrowing, vessel } from '../support/body-shapes.ts';
import { centredFrame, scanOf } from '../support/phantoms.ts';
import { newJob, store } from '../support/workspace.ts';

const FRAME = centredFrame([36, 30, 64], [0.5, 0.5, 1.25]);
const SCANNER = { blur: 0.6, noise: 25 };
const [CONTRAST, HALF] = [300, 190];
const WAY = normalize([0.3, 0.15, 1]);
const START = scale(WAY, -26);
const pointAt = (distance) => add(START, scale(WAY, distance));

async function run(name, inputs, parameters = {}) {
  const { data, report } = await runTool(newJob(), toolNamed(name), inputs, parameters);
  return { data, ...report.facts, plots: report.plots };
}
const scanned = (shape, scanner = SCANNER) => scanOf(newJob(), FRAME, [[shape, CONTRAST]], scanner);
const masked = async (grid) => (await run('threshold', { grid }, { min: HALF })).data;
const column = async ({ attributes, nodeCount }, name) =>
  columnValues(
    await readColumn(
      store,
      attributes.find((one) => one.name === name),
      0,
      nodeCount,
    ),
  );

describe.each([30, 50, 70])('a stenosis of %i%% in a blurred, noisy scan with thick slices', (percent) => {
  const narrow = narrowing(percent, 24, 7);
  const scan = scanned(vessel(START, WAY, 52, (distance) => 4 * narrow(distance)));

  test.each(
    [
      ['the scan', async () => scan],
      ['its mask', async () => masked(await scan)],
      ['its surface', async () => (await run('surface', { solid: await scan }, { level: HALF })).data],
    ].slice(0, percent === 70 ? 3 : 2),
  )('is measured within 5 points in %s', async (_, make) => {
    const { stenosis, stenosisAt, smallestArea, healthyDiameter } = await run('centre-line', { model: await make() });
    expect(Math.abs(stenosis - percent)).toBeLessThan(5);
    expect(length(subtract(stenosisAt, pointAt(24)))).toBeLessThan(1.5);
    expect(Math.abs(2 * Math.sqrt(smallestArea / Math.PI) - 8 * (1 - percent / 100))).toBeLessThan(0.5);
    expect(Math.abs(healthyDiameter - 8)).toBeLessThan(0.3);
  });
});

test('a narrowing that blur dims below half is still passed and measured', async () => {
  const narrow = narrowing(72, 26, 6);
  const model = await scanned(
    vessel(START, WAY, 52, (distance) => 3 * narrow(distance)),
    { blur: 0.7, noise: 12 },
  );
  const { stenosis } = await run('centre-line', { model }, { from: pointAt(4), to: pointAt(48) });
  expect(Math.abs(stenosis - 72)).toBeLessThan(5);
});

const side = (at) => vessel(pointAt(at), [1, -0.6, at < 26 ? 0.1 : -0.1], 12, () => 2.5);
test.each([
  ['a taper', vessel(START, WAY, 52, (distance) => 4.5 - distance / 20), 0],
  [
    'two branches',
    either(
      vessel(START, WAY, 52, () => 3.5),
      side(14),
      side(36),
    ),
    0,
  ],
  [
    'a step down at a fork',
    either(
      vessel(START, WAY, 52, (distance) => (distance < 24 ? 4.5 : 3)),
      side(22),
    ),
    0,
  ],
  [
    'two aneurysms',
    either(
      vessel(START, WAY, 52, () => 3),
      ballAt(pointAt(14), 5.5),
      ballAt(pointAt(38), 5),
    ),
    0,
  ],
  ["the scan's edges", vessel(scale(WAY, -60), WAY, 120, () => 4), 0],
  ['a narrowed taper', vessel(START, WAY, 52, (at) => (5 - at / 22) * narrowing(50, 22, 7)(at)), 50],
  [
    'a narrowing beside a branch',
    either(
      vessel(START, WAY, 52, (at) => 4 * narrowing(50, 32, 6)(at)),
      side(16),
    ),
    50,
  ],
])('%s does not fool the stenosis', async (_name, shape, percent) => {
  const { stenosis } = await run('centre-line', { model: await masked(await scanned(shape)) });
  expect(Math.abs(stenosis - percent)).toBeLessThan(5);
});

test('a flattened vessel has the area and the two diameters of its ellipse, square to the line', async () => {
  const [across, up] = [normalize([1, 0, -0.3]), normalize([-0.045, 1.09, -0.15])];
  const along = (point, axis) => point.reduce((sum, value, at) => sum + value * axis[at], 0);
  const shape = (point) => 2.5 * (Math.hypot(along(point, across) / 5, along(point, up) / 2.5) - 1);
  const scan = await scanned(shape);
  for (const model of [scan, (await run('surface', { solid: scan }, { level: HALF })).data]) {
    const { data } = await run('centre-line', { model }, { from: pointAt(10), to: pointAt(40), resolution: 100 });
    const middle = async (name) => (await column(data, name)).toSorted()[data.nodeCount >> 1];
    expect((await middle('area')) / (Math.PI * 5 * 2.5)).toBeCloseTo(1, 1);
    expect(Math.abs((await middle('leastDiameter')) - 5)).toBeLessThan(0.35);
    expect(Math.abs((await middle('greatestDiameter')) - 10)).toBeLessThan(0.35);
  }
});

test('a scan of several tissues needs a point in the vessel', async () => {
  const body = (point) => Math.hypot(point[0] / 1.2, point[1]) - 14;
  const tissues = [
    [body, 1040],
    [vessel(scale([0, 0, 1], -26), [0.1, 0, 1], 52, (at) => 4 * narrowing(50, 26, 7)(at)), 300],
  ];
  const model = await scanOf(newJob(), FRAME, tissues, { ...SCANNER, background: -1000 });
  await expect(run('centre-line', { model })).rejects.toThrow('give a point in the vessel with from');
  const { stenosis } = await run('centre-line', { model }, { from: [0.4, 0, -22] });
  expect(Math.abs(stenosis - 50)).toBeLessThan(5);
});

test('a bent vessel is straightened: every slice has its disc in the middle', async () => {
  const arc = ([x, y, z]) => Math.hypot(Math.hypot(x + 22, z) - 30, y) - 3;
  const scan = await scanned(arc, { blur: 0.4, noise: 0 });
  const ends = {
    from: [30 * Math.cos(0.8) - 22, 0, -30 * Math.sin(0.8)],
    to: [30 * Math.cos(0.8) - 22, 0, 30 * Math.sin(0.8)],
  };
  const line = (await run('centre-line', { model: scan }, ends)).data;
  const { data, lineLength } = await run('straighten', { scan, line }, { width: 12 });
  expect(Math.abs(lineLength - 48)).toBeLessThan(1);
  const [values, [width, , depth]] = [await unpackValues(store, data, data.attributes[0]), data.dims];
  for (let z = 0; z < depth; z++) {
    const lit = [...values.subarray(z * width ** 2, (z + 1) * width ** 2).entries()].filter(
      ([, value]) => value > HALF,
    );
    const radii = lit.map(
      ([at]) => 0.5 * Math.hypot((at % width) - (width >> 1), Math.floor(at / width) - (width >> 1)),
    );
    expect(Math.abs(Math.sqrt((lit.length * 0.25) / Math.PI) - 3)).toBeLessThan(0.2);
    expect(Math.max(...radii)).toBeLessThan(3.6);
  }
});
