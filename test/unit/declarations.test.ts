import { expect, test } from 'vitest';
import { runsOnGpu, summarizeAdapter } from '../../compute/gpu/device.ts';
import { Pacer } from '../../compute/gpu/pacer.ts';
import { StructLayout } from '../../compute/gpu/struct-layout.ts';
import { parseNumber, resolveParameters } from '../../compute/tools/parameters.ts';
import { voxelize } from '../../compute/tools/voxelize/declaration.ts';

test('defaults are filled in, and only one alternative applies', () => {
  const others = { solid: false, withSurface: false, surface: 'conservative', material: 'none', color: false };
  expect(resolveParameters(voxelize, {})).toEqual(others);
  expect(resolveParameters(voxelize, { voxelSize: [0.5] })).toEqual({ voxelSize: [0.5], ...others });
  expect(() => resolveParameters(voxelize, { voxelSize: 1, resolution: 2 })).toThrow(
    'give only one of resolution and voxelSize',
  );
  expect(() => resolveParameters(voxelize, { colour: 1 })).toThrow('no parameter named colour');
});

test.each([0, 1.5, 4097, NaN, '64', true])('a resolution of %j is refused', (resolution) => {
  expect(() => resolveParameters(voxelize, { resolution })).toThrow('resolution must be a whole number from 1 to 4096');
});

test('typed numbers take a point or a comma, but not where the comma is ambiguous', () => {
  expect([' 0.5', '0,125', '1e-3', '1,024', '', '0x10', '5mm'].map(parseNumber)).toEqual([
    0.5,
    0.125,
    0.001,
    NaN,
    NaN,
    NaN,
    NaN,
  ]);
});

test.each([
  [{ vendor: 'nvidia', description: 'RTX' }, true],
  [{ description: 'llvmpipe: Mesa', isFallbackAdapter: true }, true],
  [{ vendor: 'google', architecture: 'swiftshader' }, false],
  [{ description: 'Microsoft Basic Render Driver' }, false],
])('"auto" on %j uses the GPU: %s', (info, expected) => {
  expect(runsOnGpu('auto', summarizeAdapter({ info }))).toBe(expected);
  expect(runsOnGpu('gpu', summarizeAdapter({ info }))).toBe(true);
});

test("structs are packed by WGSL's alignment rules, and a missing member is an error", () => {
  const layout = new StructLayout('struct S {\n a: u32, // b: f32\n c: vec3f, d: i32, e: f32, f: vec2u }', 'S');
  const { buffer } = layout.pack([{ a: 1, c: [0, 0, 2], d: -3, e: 0, f: [4, 5] }]);
  expect([...new Int32Array(buffer)]).toEqual([1, 0, 0, 0, 0, 0, 0x40000000, -3, 0, 0, 4, 5]);
  expect(() => layout.pack([{ a: 1 }])).toThrow('S.c takes 3 values');
});

test.each([10, 100_000])('submissions settle near 40 ms on a device that does %i items a millisecond', (rate) => {
  const pacer = new Pacer(16_384, 1e9);
  for (let round = 0; round < 10; round++) pacer.record(pacer.batch, 0.5 + pacer.batch / rate);
  expect(pacer.batch / rate).toBeCloseTo(39.5, 0);
});

test('a time that is only an upper bound can speed the pacer up, but never slow it down', () => {
  const pacer = new Pacer(1000, 1e9);
  pacer.record(1000, 400, false);
  expect(pacer.batch).toBe(1000);
  pacer.record(1000, 20, false);
  expect(pacer.batch).toBe(2000);
});

test.each([45, 100, 500])('a fixed latency of %i ms does not shrink submissions away', (latency) => {
  for (const start of [64, 16_384, 1e7]) {
    const pacer = new Pacer(start, 1e9);
    for (let round = 0; round < 80; round++) pacer.record(pacer.batch, latency + pacer.batch / 1000);
    expect(pacer.batch / 1000 / latency).toBeCloseTo(1, 1);
  }
});

test('items that grow dearer are not taken for a latency', () => {
  const pacer = new Pacer(1000, 1e9);
  for (const rate of [1000, 100, 300, 20])
    for (let round = 0; round < 10; round++) pacer.record(pacer.batch, pacer.batch / rate);
  expect(pacer.batch / 20).toBeCloseTo(40, 0);
});
