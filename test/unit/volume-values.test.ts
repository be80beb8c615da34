import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { migratedLayers } from '../../compute/formats/project/migrate.ts';
import { voxels as schema } from '../../compute/formats/project/schema/voxels.ts';
import { reportOf } from '../../compute/geometry/layer.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { ballShape, edit, frameOf, gridOf } from '../support/solids.ts';
import { gapBetween, IDENTITY, niftiFile, parseVolume, volumeOf } from '../support/volume-files.ts';
import { nrrd } from '../support/volumes.ts';
import { file, read, store, write } from '../support/workspace.ts';

const random = seededRandom(3);
const noise = (sigma) => sigma * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
const sizes = [40, 36, 34];
const radius = (i, j, k) => Math.hypot(i - 19.3, j - 17.6, k - 16.2);
const gridOfValues = async (values, patches = [], dims = sizes) =>
  (await read(niftiFile('values.nii', dims, values, IDENTITY, patches))).data;
const again = async (grid, name) => (await read((await write(grid, name)).path)).data;
const countIn = async (grid, range) => (await edit('threshold', [grid], range)).data.voxelCount;
const countOf = (values, { min = -Infinity, max = Infinity }) =>
  values.filter((one) => one >= min && one <= max).length;

describe('Threshold counts as the array does', () => {
  const ranges = [{ min: -200, max: 200 }, { max: 200 }, { min: 0 }, { max: 0 }, { min: 0.5 }, { min: 300, max: 900 }];
  test.each([
    ['a scan whose least value is 0', Uint16Array, (...at) => (radius(...at) < 12 ? 1200 * random() : 0)],
    ['a phantom of three values', Uint16Array, (...at) => (radius(...at) < 6 ? 800 : radius(...at) < 12 ? 40 : 0)],
    ['probabilities', Float32Array, (...at) => Math.max(0, 1 - radius(...at) / 12)],
    ['a mask of 255', Uint8Array, (...at) => 255 * Number(radius(...at) < 12)],
    ['NaN outside', Float32Array, (...at) => (radius(...at) < 12 ? noise(300) : Number.NaN)],
    ['NaN, zeros and ones', Float64Array, (...at) => (radius(...at) < 12 ? Number(radius(...at) < 6) : Number.NaN)],
    ['labels on NaN', Float32Array, (...at) => (radius(...at) < 12 ? 5 + Number(radius(...at) < 6) : Number.NaN)],
    ['infinities', Float32Array, (i) => [-Infinity, 0, Infinity, Number.NaN][i % 4]],
  ])('on %s, and a copy has every value', async (_, Type, valueAt) => {
    const values = volumeOf(Type, sizes, valueAt);
    const grid = schema.parse(JSON.parse(JSON.stringify(await gridOfValues(values))));
    for (const name of ['copy.nii.gz', 'copy.nrrd'])
      expect(gapBetween(parseVolume((await write(grid, name)).path).values, values)).toBe(0);
    const asText = (await read((await write(grid, 'text.nrrd', { text: true })).path)).data;
    for (const range of ranges)
      expect([await countIn(grid, range), await countIn(asText, range)]).toEqual(Array(2).fill(countOf(values, range)));
  });

  test.each([
    ['zeros', 'uint16', Uint16Array.of(0, 0, 7, 500)],
    ['NaN', 'float64', Float64Array.of(Number.NaN, Number.NaN, -0.1, 500)],
  ])('on a scan whose %s a project of format 1 left out', async (_, type, values) => {
    const column = { format: { name: 'intensity', type, components: 1 }, values };
    const data = await packGrid(store, frameOf([4, 1, 1]), Uint8Array.of(0, 0, 1, 1), [column]);
    const grid = schema.parse(migratedLayers([{ id: 'a', up: 'z', made: { type: 'file' }, data }], 1)[0].data);
    expect(await countIn(grid, { max: 200 })).toBe(countOf(values, { max: 200 }));
    expect(gapBetween(parseVolume((await write(grid, 'old.nii')).path).values, values)).toBe(0);
  });

  test('but "at most 2" of counted labels leaves the background out', async () => {
    const values = volumeOf(Uint8Array, sizes, (i) => i % 4);
    const grid = await gridOfValues(values);
    expect(await countIn(grid, { max: 2 })).toBe(countOf(values, { min: 1, max: 2 }));
    expect(await countIn(grid, { min: 0, max: 2, attribute: 'intensity' })).toBe(countOf(values, { max: 2 }));
  });

  test('and a thickness that was written out is still that of the solid alone', async () => {
    const { data } = await edit('thickness', [await gridOf(frameOf([20, 20, 20]), ballShape(7))]);
    for (const name of ['thickness.nii', 'thickness.nrrd'])
      expect(await countIn(await again(data, name), { max: 100 })).toBe(data.voxelCount);
  });
});

test("a scan's stored type and scaling are kept, and are whole numbers in NRRD", async () => {
  const stored = volumeOf(Uint16Array, sizes, () => 3000 * random());
  const grid = await gridOfValues(stored, [[112, 'Float32', 1, -1024]]);
  const copy = parseVolume((await write(grid, 'ct.nii')).path);
  expect([copy.values.constructor, copy.header.scaling, gapBetween(copy.values, stored)]).toEqual([
    Uint16Array,
    [1, -1024],
    0,
  ]);
  const { values } = parseVolume((await write(grid, 'ct.nrrd')).path);
  expect([
    values.constructor,
    gapBetween(
      values,
      Array.from(stored, (one) => one - 1024),
    ),
  ]).toEqual([Int16Array, 0]);
});

describe('scaled labels', () => {
  const labelAt = (most) => (i, j, k) => (radius(i, j, k) < 12 ? 1 + (Math.floor(k / 3) % most) : 0);
  test.each([
    [1, Uint8Array, 0, 255],
    [1, Int16Array, -32768, 32767],
    [7, Int16Array, -32768, 32767],
    [7, Uint8Array, 0, 255],
    [3, Int16Array, 32767, 0],
  ])('up to %i, spread over a whole type, are read as they were', async (most, Type, ofZero, ofMost) => {
    const labels = volumeOf(Uint8Array, sizes, labelAt(most));
    const slope = most / (ofMost - ofZero);
    const stored = Type.from(labels, (label) => Math.round(ofZero + label / slope));
    const grid = await gridOfValues(stored, [[112, 'Float32', slope, -ofZero * slope]]);
    expect([grid.voxelCount, grid.materials?.length ?? 1]).toEqual([countOf(labels, { min: 1 }), most]);
    expect(gapBetween(parseVolume((await write(grid, 'labels.nii')).path).values, labels)).toBe(0);
  });

  test('are not seen in values that are merely tiny', async () => {
    const grid = await gridOfValues(volumeOf(Float32Array, sizes, () => 1e-8 * random()));
    expect(reportOf(grid).attributes).toEqual(['intensity']);
  });
});

describe('whole numbers', () => {
  const edge = (width) => (i, j, k) => 1 / (1 + Math.exp((radius(i, j, k) - 11) / width));
  const coarse = volumeOf(Float32Array, sizes, () => noise(12));
  test.each([
    ['a blurred edge', (...at) => 25.5 + 205 * edge(1)(...at)],
    ['a blurred edge on black', (...at) => 230 * edge(0.6)(...at)],
    ['faint noise', (...at) => 40 + 160 * edge(0.7)(...at) + noise(0.4)],
    ['two phases with little noise', (...at) => (radius(...at) < 11 ? 200 : 40) + noise(1.5)],
    ['a small noisy part on a flat background', (...at) => (radius(...at) < 6 ? 150 + noise(15) : 25)],
    ['a gentle slope', (i, j, k) => 20 + 0.5 * i + 0.4 * j + 0.3 * k],
    ['a ramp along an axis', (_i, _j, k) => 20 + 4 * k],
    ['a smooth mound', (...at) => 230 - 1.5 * radius(...at)],
    [
      'a scan that was enlarged three times',
      (i, j, k) => 120 + coarse[((i / 3) | 0) + 40 * (((j / 3) | 0) + 36 * ((k / 3) | 0))],
    ],
  ])('are grey values in %s', async (_, valueAt) => {
    const values = volumeOf(Uint8Array, sizes, valueAt);
    const facts = reportOf(await gridOfValues(values));
    const range = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
    expect([facts.labels, facts.greyValues, facts.voxels]).toEqual([undefined, range, values.length]);
  });

  const seeds = Array.from({ length: 206 }, () => sizes.map((size) => size * random()));
  const cellOf = (points) => (i, j, k) => {
    const distances = points.map(([x, y, z]) => (x - i) ** 2 + (y - j) ** 2 + (z - k) ** 2);
    return 25 + distances.indexOf(Math.min(...distances));
  };
  const block = (side) => (i, j, k) =>
    [k, j, i].reduce((at, one) => at * Math.ceil(40 / side) + Math.floor(one / side), 0);
  test.each([
    ['cells', cellOf(seeds)],
    ['cells that are numbered from the bottom up', cellOf(seeds.toSorted((a, b) => a[2] - b[2]))],
    ['blocks that are numbered in order', (...at) => 1 + block(7)(...at)],
    ['blocks of eight voxels', (...at) => 1 + block(2)(...at)],
    ['fifty classes in many places', (...at) => 1 + ((Math.imul(block(3)(...at) ** 2 + 7, 2654435761) >>> 8) % 50)],
    ['single voxels', (i, j, k) => (i % 6 || j % 6 || k % 6 ? 0 : 1 + block(6)(i, j, k))],
    ['a stack of vertebrae', (i, j, k) => (Math.hypot(i - 20, j - 18) < 8 ? 1 + Math.floor(k / 2) : 0)],
  ])('are labels in %s', async (_, valueAt) => {
    const values = volumeOf(Uint16Array, sizes, valueAt);
    expect((await gridOfValues(values)).materials?.length).toBe(new Set(values.filter(Boolean)).size);
  });

  test('are told apart in a volume that is only sampled', async () => {
    const dims = [160, 160, 120];
    const blocks = volumeOf(Uint16Array, dims, (i, j, k) => 1 + (i >> 4) + 10 * (j >> 4) + 100 * (k >> 4));
    expect((await gridOfValues(blocks, [], dims)).materials?.length).toBe(800);
    const mound = volumeOf(Uint8Array, dims, (i, j, k) => 230 - 0.6 * Math.hypot(i - 80, j - 80, k - 60));
    expect((await gridOfValues(mound, [], dims)).materials).toBeUndefined();
  });
});

describe('a scan is no solid', async () => {
  const scan = await gridOfValues(volumeOf(Int16Array, sizes, (...at) => 500 - 50 * radius(...at)));
  const ball = await gridOf(frameOf([20, 20, 20]), ballShape(7));
  test.each([
    ['surface', [scan], {}],
    ['skeleton', [scan], {}],
    ['centre-line', [scan], {}],
    ['thickness', [scan], {}],
    ['distance', [scan], {}],
    ['hollow', [scan], { wall: 2 }],
    ['offset', [scan], { distance: 2 }],
    ['cut', [scan], { normal: [0, 0, 1], mesh: true }],
    ['boolean', [scan, ball], { operation: 'union' }],
    ['boolean', [ball, scan], { operation: 'intersect' }],
  ])('for %s', (name, inputs, parameters) => expect(edit(name, inputs, parameters)).rejects.toThrow('with Threshold'));

  test.each(['scan.binvox', 'scan.vox', 'scan.seg.nrrd'])('for %s', (name) =>
    expect(write(scan, name)).rejects.toThrow('with Threshold'),
  );

  test('nor is a distance field that fills its grid', async () => {
    const { data } = await edit('distance', [ball], { full: true });
    for (const field of [data, await again(data, 'field.nrrd')]) {
      await expect(edit('surface', [field])).rejects.toThrow('with Threshold');
      const inside = (await edit('threshold', [field], { max: 0 })).data;
      expect((await edit('surface', [inside])).facts.volume / ball.voxelCount).toBeCloseTo(1, 1);
    }
  });
});

test('every volume of a series is read, tested and written', async () => {
  const values = volumeOf(Int16Array, [5, 4, 3 * 35], () => 200 * random() - 100);
  const grid = await gridOfValues(
    values,
    [
      [92, 'Float32', 2.5],
      [123, 'Uint8', 10],
    ],
    [5, 4, 35, 3],
  );
  for (const name of ['series.nii.gz', 'series.nrrd']) {
    const copy = parseVolume((await write(grid, name)).path);
    expect([copy.sizes, gapBetween(copy.values, values)]).toEqual([[5, 4, 35, 3], 0]);
    const read = await again(grid, name);
    expect(await countIn(read, { min: 20 })).toBe(countOf(values.subarray(0, 700), { min: 20 }));
    expect(await countIn(read, { min: 20, attribute: 'intensity_3' })).toBe(
      countOf(values.subarray(1400), { min: 20 }),
    );
  }
  const { bytes } = parseVolume((await write(grid, 'timed.nii', { units: 'mm' })).path).header;
  expect([bytes.readFloatLE(92), bytes[123]]).toEqual([2.5, 10]);
  await expect(gridOfValues(values, [], [5, 4, 35, 1, 3])).rejects.toThrow('each voxel has 3 values');
});

describe('overlapping segments', async () => {
  const ballAt = (x, size) => (i, j, k) => Math.hypot(i - x, j - 17, k - 16) < size;
  const SEGMENTS = {
    Liver: { layer: 0, value: 1, has: ballAt(14, 11) },
    Kidney: { layer: 0, value: 2, has: ballAt(33, 5) },
    Tumour: { layer: 1, value: 1, has: ballAt(25, 7) },
    Core: { layer: 2, value: 1, has: ballAt(22, 2) },
  };
  const samples = volumeOf(Uint8Array, [3 * sizes[0], sizes[1], sizes[2]], (at, j, k) => {
    const found = Object.values(SEGMENTS).find(({ layer, has }) => layer === at % 3 && has(Math.floor(at / 3), j, k));
    return found?.value ?? 0;
  });
  const lines = [
    ...['type: uchar', 'dimension: 4', `sizes: 3 ${sizes.join(' ')}`, 'encoding: raw', 'space: LPS'],
    'space directions: none (-1,0,0) (0,-1,0) (0,0,1)',
    ...Object.entries(SEGMENTS).flatMap(([name, { layer, value }], at) =>
      Object.entries({ Name: name, Layer: layer, LabelValue: value, ID: `id${at}`, Tags: `Term:${name}|` }).map(
        ([key, text]) => `Segment${at}_${key}:=${text}`,
      ),
    ),
  ];
  const grid = (await read(file('case.seg.nrrd', nrrd(lines, samples)))).data;
  const maskOf = (name) => volumeOf(Uint8Array, sizes, (...at) => Number(SEGMENTS[name].has(...at)));
  /** Each segment of a file as a mask, by its header. */
  const segmentsIn = ({ header, values, sizes: dims }) => {
    const layers = dims.length === 4 ? dims[0] : 1;
    const starts = Object.keys(header).flatMap((key) => /^(Segment\d+_)Name$/.exec(key)?.[1] ?? []);
    return starts.map((start) => {
      const own = values.filter((_, at) => at % layers === Number(header[`${start}Layer`]));
      return [header[`${start}Name`], own.map((value) => Number(value === Number(header[`${start}LabelValue`])))];
    });
  };
  const expectWhole = async (some, names) => {
    const found = segmentsIn(parseVolume((await write(some, 'some.seg.nrrd')).path));
    expect(found.map(([name, mask]) => [name, gapBetween(mask, maskOf(name))])).toEqual(names.map((name) => [name, 0]));
  };

  test('are written as they were read, through a project too', async () => {
    const copy = parseVolume((await write(schema.parse(JSON.parse(JSON.stringify(grid))), 'copy.seg.nrrd')).path);
    expect([copy.sizes, gapBetween(copy.values, samples)]).toEqual([[3, ...sizes], 0]);
    expect(copy.header).toMatchObject({ Segment2_ID: 'id2', Segment2_Tags: 'Term:Tumour|' });
  });

  test.each([[['Tumour']], [['Core']], [['Liver', 'Kidney']], [['Kidney', 'Tumour']], [['Liver', 'Core']]])(
    'stay whole when Labels keeps %j',
    async (names) => {
      const { data } = await edit('labels', [grid], { keep: names.join() });
      await expectWhole(data, names);
      if (names.length === 1) expect(data.materials.map(({ name }) => name)).toEqual(names);
    },
  );

  test('come back whole from NIfTI', async () => expectWhole(await again(grid, 'copy.nii.gz'), Object.keys(SEGMENTS)));

  test('get layers of their own where they came with none', () =>
    expectWhole({ ...grid, materials: grid.materials.map(({ segment: _, ...rest }) => rest) }, Object.keys(SEGMENTS)));
});
