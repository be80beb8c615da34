import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { voxels as schema } from '../../compute/formats/project/schema/voxels.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { edit } from '../support/solids.ts';
import { gapBetween, IDENTITY, niftiFile, parseVolume, volumeOf } from '../support/volume-files.ts';
import { gridPoints, nifti, nrrd } from '../support/volumes.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

const random = seededRandom(7);
const inRas = (affine, [i, j, k]) =>
  [0, 4, 8].map((at) => affine[at] * i + affine[at + 1] * j + affine[at + 2] * k + affine[at + 3]);
const inLps = (affine, index) => inRas(affine, index).map((value, c) => (c < 2 ? -value : value));
const distance = (a, b) => Math.hypot(...a.map((value, c) => value - b[c]));
const gridIn = async (path) => (await read(path)).data;
const written = async (grid, name) => parseVolume((await write(grid, name, { units: 'mm' })).path);

const AFFINES = {
  'along RAS': [1, 0, 0, -10, 0, 1, 0, -12, 0, 0, 2, 5],
  'sagittal and left-handed': [0, 0, 1.5, 90, -0.8, 0, 0, 126, 0, 0.8, 0, -72],
  'oblique, to four decimals': [
    -0.8713, 0.4792, 0.2116, 101.25, 0.4899, 0.8621, 0.2598, -80.5, -0.029, 0.165, -1.9717, 40,
  ],
  'from a tilted gantry': [-0.7, 0, 0, 120, 0, 0.6578, 0, -95, 0, -0.2394, 2, 33],
};

describe("a grid is written in its source's order and place", () => {
  test('for every flip and permutation, in passes of one plane too', async () => {
    const sizes = [35, 3, 34];
    const values = volumeOf(Int16Array, sizes, () => 2000 * random() - 1000);
    for (const order of ['012', '021', '102', '120', '201', '210']) {
      for (let flips = 0; flips < 8; flips++) {
        const affine = [0, 1, 2].flatMap((c) => [
          ...[0.5, 1.25, 2].map((size, from) =>
            c === Number(order[from]) ? size * (1 - 2 * ((flips >> from) & 1)) : 0,
          ),
          10 * c - 7,
        ]);
        const grid = await gridIn(niftiFile('in.nii', sizes, values, affine));
        const path = `${folder}/out.${flips % 2 ? 'nii' : 'nrrd'}`;
        const job = newJob({ memoryMb: flips % 3 ? 100 : 0.001 });
        await withAtomicOutputs({ overwrite: true }, (outputs) => writeModel(job, grid, outputs, path));
        const copy = parseVolume(path);
        expect([copy.sizes, gapBetween(copy.values, values)]).toEqual([sizes, 0]);
        expect(gapBetween(copy.affine, affine)).toBeLessThan(1e-9);
      }
    }
  });

  describe.each(Object.entries(AFFINES))('%s', async (name, affine) => {
    const sizes = [36, 34, 20];
    const middle = inLps(affine, [17, 16, 9]);
    const isWithin = (radius) => (i, j, k) => Number(distance(inLps(affine, [i, j, k]), middle) < radius + 0.013);
    const scan = volumeOf(Int16Array, sizes, (...index) => (isWithin(6)(...index) ? 800 : -1000));
    const ct = await gridIn(niftiFile(`${name}.nii`, sizes, scan, affine));
    const bone = (await edit('threshold', [ct], { min: 300 })).data;
    const expectOnScan = async (grid, valueAt) => {
      for (const output of ['on.nii.gz', 'on.nrrd']) {
        const copy = await written(grid, output);
        expect(copy.sizes).toEqual(sizes);
        expect(gapBetween(copy.affine, affine)).toBeLessThan(1e-4);
        if (valueAt) expect(gapBetween(copy.values, volumeOf(Int16Array, sizes, valueAt))).toBe(0);
      }
    };

    test('after Threshold, through NRRD and through a project', async () => {
      await expectOnScan(bone, isWithin(6));
      await expectOnScan(await gridIn((await write(bone, 'between.nrrd')).path), isWithin(6));
      await expectOnScan(schema.parse(JSON.parse(JSON.stringify(bone))), isWithin(6));
    });

    test('after Cut and Boolean, which mask a scan', async () => {
      const at = middle.map((value) => value + 0.123);
      const isBehind = (...index) => inLps(affine, index)[2] < at[2];
      const cut = await edit('cut', [ct], { at, normal: [0, 0, 1] });
      await expectOnScan(cut.data, (...index) => (isBehind(...index) && isWithin(6)(...index) ? 800 : -1000));
      const inner = volumeOf(Uint8Array, sizes, isWithin(3));
      const other = await gridIn(niftiFile('inner.nii', sizes, inner, affine));
      const shell = await edit('boolean', [bone, other], { operation: 'subtract' });
      await expectOnScan(shell.data, (...index) => isWithin(6)(...index) - isWithin(3)(...index));
      await expectOnScan((await edit('boolean', [shell.data, other], { operation: 'union' })).data, isWithin(6));
    });

    test('after Transform, with the affine moved', async () => {
      const copy = await written((await edit('transform', [bone], { rotate: [0, 0, 90] })).data, 'turned.nii');
      expect(gapBetween(copy.values, volumeOf(Uint8Array, sizes, isWithin(6)))).toBe(0);
      const turned = [...affine.slice(4, 7).map((value) => -value), ...affine.slice(0, 3), ...affine.slice(8, 11)];
      expect(
        gapBetween(
          copy.affine.filter((_, at) => at % 4 < 3),
          turned,
        ),
      ).toBeLessThan(1e-5);
    });

    if (name.includes('gantry')) return;
    test('after Carve, and after an Offset that fits in the scan', async () => {
      const carved = await edit('carve', [bone], { strokes: [...middle, 3.013] });
      await expectOnScan(carved.data, (...index) => isWithin(6)(...index) - isWithin(3)(...index));
      await expectOnScan((await edit('offset', [bone], { distance: 2 })).data, undefined);
    });

    test('after an Offset that outgrows the scan, on the same lattice', async () => {
      const copy = await written((await edit('offset', [bone], { distance: 14 })).data, 'grown.nii');
      const directions = (some) => some.filter((_, at) => at % 4 < 3);
      expect(gapBetween(directions(copy.affine), directions(affine))).toBeLessThan(1e-5);
      const centres = volumeOf(Float64Array, copy.sizes, (...index) => distance(inLps(copy.affine, index), middle));
      expect(centres.reduce((least, one) => Math.min(least, one))).toBeLessThan(1e-3);
      expect(centres.filter((one, at) => Math.abs(one - 20) > 2 && one < 20 !== copy.values[at] > 0).length).toBe(0);
    });

    test('by the qform too', async () => {
      const bytes = readFileSync((await write(bone, 'q.nii')).path);
      bytes.writeInt16LE(0, 254);
      const copy = await written(await gridIn(file('q.nii', bytes)), 'q-again.nii');
      expect(gapBetween(copy.affine, affine)).toBeLessThan(1e-3);
    });
  });

  const cube = Uint8Array.of(1, 0, 0, 0, 0, 1, 1, 0);
  test('in the space and the microns that the header named', async () => {
    const lines = ['type: uchar', 'dimension: 3', 'sizes: 2 2 2', 'encoding: raw', 'space: RAS'];
    const place = [
      'space directions: (8,0,0) (0,8,0) (0,0,16)',
      'space units: "um" "um" "um"',
      'space origin: (0,0,0)',
    ];
    const { data, units, space } = await read(file('ras.nrrd', nrrd([...lines, ...place], cube)));
    expect([data.voxelSize, units, space]).toEqual([[0.008, 0.008, 0.016], 'mm', 'LPS']);
    expect((await written(data, 'ras-again.nrrd')).header).toMatchObject({
      space: 'right-anterior-superior',
      'space directions': '(8,0,0) (0,8,0) (0,0,16)',
      'space units': '"um" "um" "um"',
    });
  });

  test.each([0, 2, 4])('with the NIfTI space code %i', async (code) => {
    const grid = await gridIn(niftiFile('code.nii', [2, 2, 2], cube, IDENTITY, [[254, 'Int16', code]]));
    expect((await written(grid, 'code-again.nii')).header.bytes.readInt16LE(254)).toBe(code);
  });

  test('in mm, where NIfTI has no name for the unit', async () => {
    const grid = await gridIn(niftiFile('inch.nii', [2, 2, 2], cube));
    const { affine } = parseVolume((await write(grid, 'inch-again.nii', { units: 'in' })).path);
    expect(
      gapBetween(
        affine,
        IDENTITY.map((value) => 25.4 * value),
      ),
    ).toBeLessThan(1e-5);
  });
});

describe.each([
  ['along y', [1, 0, 0, 0, 0, 1, 0.4019, 0, 0, 0, 1.5, 0]],
  ['with tilted slices, far away', [-0.9, 0, 0, 2000, 0, 0.7794, 0, -950, 0, 0.45, -1.2, 330]],
  ['of coronal slices', [1, 0, 0.3, 0, 0, 0, 1.2, 0, 0, 1, -0.4, 0]],
])('a ball scanned with a tilted gantry, %s', async (name, affine) => {
  const sizes = [34, 40, 24];
  const middle = inLps(affine, [16.5, 19.5, 11.5]);
  const mask = volumeOf(Uint8Array, sizes, (...index) => Number(distance(inLps(affine, index), middle) < 8));
  const grid = await gridIn(niftiFile(`${name}.nii`, sizes, mask, affine));
  const volume = (4 / 3) * Math.PI * 8 ** 3;

  test('has a round surface', async () => {
    const { data, facts } = await edit('surface', [grid]);
    expect(Math.abs(facts.volume / volume - 1)).toBeLessThan(0.03);
    expect(
      gapBetween(
        data.bounds.min,
        middle.map((value) => value - 8),
      ),
    ).toBeLessThan(0.6);
    expect(
      gapBetween(
        data.bounds.max,
        middle.map((value) => value + 8),
      ),
    ).toBeLessThan(0.6);
  });

  test('is measured on square axes, with every voxel', async () => {
    const { data } = await edit('distance', [grid]);
    expect(data.voxelCount).toBe(grid.voxelCount);
    const centres = (await gridPoints(data)).map((point) => point.split(':')[0].split(',').map(Number));
    expect(Math.max(...centres.map((centre) => distance(centre, middle)))).toBeLessThan(8.8);
    expect(Math.abs((await edit('threshold', [grid], { min: 1 })).facts.volume / volume - 1)).toBeLessThan(0.03);
  });
});

describe('a NRRD file with no space', () => {
  const CELLS = { min: [10, 20, 30], max: [12, 23, 38] };
  test.each([
    [['axis mins: 10 20 30', 'axis maxs: 12 23 38', 'centers: cell cell cell'], CELLS],
    [['axis mins: 10 20 30', 'axis maxs: 12 23 38'], CELLS],
    [['axismins: 12 20 38', 'axismaxs: 10 23 30'], CELLS],
    [['axis mins: 10.25 20.5 31', 'axis maxs: 11.75 22.5 37', 'centerings: node node node'], CELLS],
    [['spacings: 0.5 1 2', 'axis maxs: 12 23 38'], CELLS],
    [['spacings: 0.5 nan NaN', 'axis mins: 10 20 30', 'axis maxs: nan 23 38'], CELLS],
    [['spacings: 500 1 0.2', 'axis mins: 10000 20 3', 'units: "um" "millimeter" "cm"'], CELLS],
  ])('is placed by %j', async (lines, { min, max }) => {
    const start = ['type: uchar', 'dimension: 3', 'sizes: 4 3 4', 'encoding: raw'];
    const { data, space } = await read(file('ends.nrrd', nrrd([...start, ...lines], new Uint8Array(48).fill(1))));
    expect(gapBetween([...data.bounds.min, ...data.bounds.max], [...min, ...max])).toBeLessThan(1e-9);
    expect(space).toBeUndefined();
  });

  test.each([
    [['sizes: 3 4 2 2', 'spacings: nan 1 1 1']],
    [['sizes: 4 2 2 3', 'kinds: space space space RGB-color']],
    [['sizes: 3 4 2 2', 'space directions: (nan,nan,nan) (1,0,0) (0,1,0) (0,0,1)']],
  ])('is not taken for grey values with %j', (lines) =>
    expect(
      read(file('rgb.nrrd', nrrd(['type: uchar', 'dimension: 4', 'encoding: raw', ...lines], new Uint8Array(48)))),
    ).rejects.toThrow('each voxel has 3 values'),
  );
});

describe('a NIfTI pair', () => {
  // The samples begin as gzip does.
  const samples = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 1);
  const header = nifti([2, 2, 2], new Uint8Array(0), [
    [108, 'Float32', 0],
    [345, 'Uint8', 0x69],
  ]).subarray(0, 348);

  test.each([
    ['a.hdr', 'a.img'],
    ['B.HDR', 'B.IMG'],
    ['c.hdr.gz', 'c.img.gz'],
    ['d.1.hdr', 'd.1.img.gz'],
  ])('opens alike from %s and %s', async (...names) => {
    const paths = [header, samples].map((bytes, at) =>
      file(names[at], names[at].endsWith('gz') ? gzipSync(bytes) : bytes),
    );
    const [first, second] = [await gridIn(paths[0]), await gridIn(paths[1])];
    expect([second.voxelCount, await gridPoints(second)]).toEqual([4, await gridPoints(first)]);
  });

  test('names the header that an image lacks', () =>
    expect(read(file('alone.img', new Uint8Array(400)))).rejects.toThrow('"alone.hdr" is not beside it'));
});

test('a turned grid is written to binvox where it lies', async () => {
  const sizes = [37, 9, 5];
  const grid = await gridIn(
    niftiFile(
      'bar.nii',
      sizes,
      volumeOf(Uint8Array, sizes, () => Number(random() < 0.3)),
    ),
  );
  const turned = (await edit('transform', [grid], { rotate: [90, 0, 90] })).data;
  expect(await gridPoints(await gridIn((await write(turned, 'bar.binvox')).path))).toEqual(await gridPoints(turned));
});
