// What is written here is also read back by laz-perf, which shares no code with the codec.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createLazPerf } from 'laz-perf';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { numberedCloud, randomPoints, terrain } from '../support/clouds.ts';
import { valuesOf } from '../support/contents.ts';
import { lasOf, partsOfLas } from '../support/las-file.ts';
import { file, read, write } from '../support/workspace.ts';

const FORMATS = [0, 1, 2, 3, 6, 7, 8];

async function converted(bytes: Buffer, name: string) {
  return readFileSync((await write((await read(file('source.las', bytes))).data, name)).path);
}

const peer = await createLazPerf();

function pointsByPeer(laz: Buffer) {
  const [reader, input] = [new peer.LASZip(), peer._malloc(laz.length + 64)];
  peer.HEAPU8.set(laz, input);
  reader.open(input, laz.length);
  const [count, stride] = [reader.getCount(), reader.getPointLength()];
  const output = peer._malloc(count * stride);
  for (let point = 0; point < count; point++) reader.getPoint(output + point * stride);
  return Buffer.from(peer.HEAPU8.subarray(output, output + count * stride));
}

async function expectLossless(las: Buffer) {
  const laz = await converted(las, 'packed.laz');
  expect(laz[104]).toBe(128 + las[104]);
  const { points } = partsOfLas(las);
  expect(partsOfLas(await converted(laz, 'unpacked.las')).points.equals(points)).toBe(true);
  if (points.length > 0) expect(pointsByPeer(laz).equals(points)).toBe(true);
}

test.each(FORMATS)('random bits in point format %i come back exactly', async (format) => {
  const random = seededRandom(format + 1);
  const fill = (row) => row.set(row.map(() => 256 * random()));
  await expectLossless(lasOf({ format, count: 4000, spare: format % 3, fill }));
});

test.each(FORMATS)('fields that seldom change in point format %i come back exactly', async (format) => {
  const random = seededRandom(format + 11);
  const gaps = [0, 1, 1, 1, 1, 2, 7, 40, 900, 0.1, -1, -4, -30];
  const lines = [3e8, 3.1e8, 2e8, 1e5, -4e7];
  let [last, line] = [Buffer.alloc(50, 3), 0];
  const fill = (row: Buffer, i: number) => {
    last.copy(row);
    for (let at = 12; at < row.length; at++) if (random() < 0.03) row[at] = 256 * random();
    for (let at = 0; at < 12; at += 4) row.writeInt32LE((row.readInt32LE(at) + 60 * random() - 25) | 0, at);
    if (i % 5000 === 9) row.writeInt32LE(row.readInt32LE(0) ^ (1 << 31), 0);
    if (random() < 0.05) line = Math.floor(lines.length * random());
    lines[line] += 1e-5 * gaps[Math.floor(gaps.length * random())];
    if (format !== 0 && format !== 2) row.writeDoubleLE(lines[line], format < 6 ? 20 : 22);
    if (format === 7 && i % 9 === 0) row.fill(row.subarray(30, 32), 32, 36);
    last = row;
  };
  await expectLossless(lasOf({ format, count: 50_001, spare: 2, fill }));
});

test.each([3, 8])('one point, a repeated point and no points are written in format %i', async (format) => {
  for (const count of [0, 1, 2, 50_000])
    await expectLossless(lasOf({ format, count, spare: 1, fill: (row) => row.fill(0x25) }));
});

test.each([3, 7])("format %i takes no more room than in another encoder's file", async (format) => {
  const theirs = readFileSync(fileURLToPath(new URL(`../fixtures/grid-format-${format}.laz`, import.meta.url)));
  expect((await converted(theirs, 'again.laz')).length).toBeLessThanOrEqual(theirs.length);
});

test('the fields of waveforms become extra bytes', async () => {
  const { data } = await read(file('waves.las', lasOf({ format: 9, count: 3, fill: (row, i) => row.fill(i + 1) })));
  const { path, warnings } = await write(data, 'waves.laz');
  expect([readFileSync(path)[104], warnings]).toEqual([128 + 6, [expect.stringContaining('without waveforms')]]);
  const back = (await read(path)).data;
  for (const { name } of data.attributes) expect(await valuesOf(back, name), name).toEqual(await valuesOf(data, name));
});

/** A COPC file's cube and nodes, by the layout that its specification gives. */
function octreeOf(bytes: Buffer) {
  const { user, id, payload: info } = partsOfLas(bytes).records[0];
  expect([bytes.readUInt16LE(94), bytes[25], user, id, info.length]).toEqual([375, 4, 'copc', 1, 160]);
  const [x, y, z, half, spacing] = [0, 8, 16, 24, 32].map((at) => info.readDoubleLE(at));
  const [start, length] = [40, 48].map((at) => Number(info.readBigUInt64LE(at)));
  expect(start).toBe(Number(bytes.readBigUInt64LE(235)) + 60);
  const nodes = Array.from({ length: length / 32 }, (_, index) => {
    const [depth, i, j, k, offset, , size, count] = [0, 1, 2, 3, 4, 5, 6, 7].map((word) =>
      bytes.readInt32LE(start + 32 * index + 4 * word),
    );
    return { depth, place: [i, j, k], offset, size, count };
  }).sort((a, b) => a.offset - b.offset);
  const times = [56, 64].map((at) => info.readDoubleLE(at));
  return { corner: [x - half, y - half, z - half], side: 2 * half, spacing, nodes, times };
}

test("COPC has each point once, in its node's cube, and a root that covers the site evenly", async () => {
  // Half of the points lie in a ten-thousandth of the area.
  const points = terrain(300_000).map((value, at, all) =>
    at < 450_000 ? value : all[at % 3] + (value - all[at % 3]) / 100,
  );
  const { path } = await write(await numberedCloud(points), 'site.copc.laz');
  const bytes = readFileSync(path);
  const { corner, side, spacing, nodes } = octreeOf(bytes);
  const { data } = await read(path);
  const [positions, ids] = [await valuesOf(data, 'position'), await valuesOf(data, 'id')];
  expect([ids.length, new Set(ids).size]).toEqual([300_000, 300_000]);
  expect(positions.every((value, at) => Math.abs(value - points[3 * ids[(at / 3) | 0] + (at % 3)]) < 1e-6)).toBe(true);

  const keys = new Set(nodes.map(({ depth, place }) => `${depth},${place}`));
  let [first, offset] = [0, bytes.readUInt32LE(96) + 8];
  for (const { depth, place, count, size, ...node } of nodes) {
    expect([node.offset, count <= 100_000]).toEqual([offset, true]);
    expect(depth === 0 || keys.has(`${depth - 1},${place.map((index) => index >> 1)}`)).toBe(true);
    const isInside = (value, at) =>
      Math.abs(((value - corner[at % 3]) / side) * 2 ** depth - place[at % 3] - 0.5) <= 0.5 + 1e-7;
    expect(positions.slice(3 * first, 3 * (first + count)).every(isInside)).toBe(true);
    [first, offset] = [first + count, offset + size];
  }
  expect([nodes[0].depth, Math.max(...nodes.map(({ depth }) => depth)) > 2, side / spacing]).toEqual([0, true, 128]);
  const squares = new Array(100).fill(0);
  for (let i = 0; i < nodes[0].count; i++) {
    const [x, y] = [0, 1].map((axis) => Math.floor((10 * (positions[3 * i + axis] - corner[axis])) / side));
    squares[10 * y + x]++;
  }
  expect(Math.min(...squares)).toBeGreaterThan(140);
  expect(Math.max(...squares)).toBeLessThan(280);
});

test('COPC takes an older point format, with its angles, times and header', async () => {
  const fill = (row: Buffer, i: number) => {
    row.writeInt32LE(100 * i, 0);
    row.set([2 + (3 << 3), 6 + 32, -15], 14);
    row.writeDoubleLE(3e8 + i, 20);
  };
  const bytes = await converted(lasOf({ format: 3, count: 10, encoding: 1, fill }), 'old.copc.laz');
  expect(partsOfLas(bytes)).toMatchObject({ format: 128 + 7, encoding: 17, sourceId: 77, scale: [0.01, 0.01, 0.01] });
  expect(octreeOf(bytes).times).toEqual([3e8, 3e8 + 9]);
  const row = partsOfLas(await converted(bytes, 'back.las')).point(0);
  expect([row.length, row[14], row[15], row[16], row.readInt16LE(18)]).toEqual([36, 0x32, 1, 6, -2500]);
});

test.each([0, 120_000])('COPC takes %i points at one place', async (count) => {
  const { path } = await write(await numberedCloud(randomPoints(count, () => [1, 2, 3])), 'one.copc.laz');
  expect(octreeOf(readFileSync(path)).nodes.reduce((sum, node) => sum + node.count, 0)).toBe(count);
  expect((await read(path)).data.pointCount).toBe(count);
});
