import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { cross, dot } from '../../compute/geometry/vector.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { labels } from '../../compute/tools/labels/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { threshold } from '../../compute/tools/threshold/declaration.ts';
import { voxelsOf } from '../support/contents.ts';
import { gridPoints, nifti, nrrd, samplePoints } from '../support/volumes.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const random = seededRandom(1);
const sizes = [35, 4, 37];
const samples = Uint8Array.from({ length: 35 * 4 * 37 }, () => (random() < 0.1 ? 1 + Math.floor(3 * random()) : 0));
const START = ['type: uchar', 'dimension: 3', `sizes: ${sizes.join(' ')}`];
const placed = (steps, origin) => (i, j, k) =>
  origin.map((start, c) => start + i * steps[0][c] + j * steps[1][c] + k * steps[2][c]);
const fromRas = (place) => (i, j, k) => place(i, j, k).map((at, c) => (c < 2 ? -at : at));
const spaceLines = (space, steps, origin) => [
  `space: ${space}`,
  `space directions: ${steps.map((step) => `(${step})`).join(' ')}`,
  `space origin: (${origin})`,
];
/** Turned about z, and left-handed. */
const OBLIQUE = [
  [0.4, 0.3, 0],
  [0, 0, 2],
  [-0.6, 0.8, 0],
];
const ORIGIN = [10, -20, 30];
const oblique = nrrd([...START, ...spaceLines('LPS', OBLIQUE, ORIGIN), 'encoding: raw'], samples);

describe('NRRD', () => {
  test('every flip and permutation of the axes opens in place, on the axes of the world', async () => {
    for (const order of ['012', '021', '102', '120', '201', '210']) {
      for (let flips = 0; flips < 8; flips++) {
        const steps = [0.5, 1.25, 2].map((size, from) =>
          [0, 1, 2].map((c) => (c === Number(order[from]) ? ((flips >> from) & 1 ? -size : size) : 0)),
        );
        const path = file(
          'turned.nrrd',
          nrrd(
            [...START, ...spaceLines('left-posterior-superior', steps, ORIGIN), 'encoding: gzip'],
            gzipSync(samples),
          ),
        );
        // The budget allows one slab in each pass.
        const { data, units } = await readModel(newJob({ memoryMb: 0.01 }), nodeFiles, path);
        expect([data.axes, units]).toEqual([undefined, 'mm']);
        expect(await gridPoints(data)).toEqual(samplePoints(sizes, samples, placed(steps, ORIGIN)));
      }
    }
  });

  test('an oblique, left-handed volume in RAS gets right-handed axes in LPS', async () => {
    const { data } = await read(
      file(
        'ras.nrrd',
        nrrd([...START, ...spaceLines('right-anterior-superior', OBLIQUE, ORIGIN), 'encoding: raw'], samples),
      ),
    );
    expect(dot(cross(data.axes[0], data.axes[1]), data.axes[2])).toBeCloseTo(1, 12);
    expect(await gridPoints(data)).toEqual(samplePoints(sizes, samples, fromRas(placed(OBLIQUE, ORIGIN))));
  });

  const bigEndian = Buffer.from(bytesOf(Int16Array.from(samples))).swap16();
  file('body one.raw', Buffer.concat([Buffer.from('a line\nxyz'), samples]));
  test.each([
    ['text with commas and CRLF', nrrd([...START, 'encoding: text'], samples.join(', '), '\r\n')],
    ['big-endian shorts', nrrd([...START, 'type: signed short', 'endian: big', 'encoding: raw'], bigEndian)],
    [
      'floats',
      nrrd([...START, 'type: float', 'endian: little', 'encoding: gz'], gzipSync(bytesOf(Float32Array.from(samples)))),
    ],
    [
      '64-bit integers',
      nrrd([...START, 'type: int64', 'endian: little', 'encoding: raw'], bytesOf(BigInt64Array.from(samples, BigInt))),
    ],
    [
      'a detached header with skips',
      nrrd([...START, 'encoding: raw', 'line skip: 1', 'byteskip: 3', 'data file: ./Body One.raw']),
    ],
    [
      'a detached header that counts from the end',
      nrrd([...START, 'encoding: raw', 'byte skip: -1', 'datafile: body one.raw']),
    ],
  ])('reads %s', async (_, bytes) => {
    const { data, units } = await read(file('variant.nhdr', bytes));
    expect([units, data.materials.map(({ label }) => label)]).toEqual(['unknown', [1, 2, 3]]);
    expect(await gridPoints(data)).toEqual(samplePoints(sizes, samples, (...indices) => indices));
  });

  test.each([
    [['sizes: 4000 4000 4000'], 'promises 4,000 x 4,000 x 4,000'],
    [['sizes: 4000 4000 4000', 'encoding: gzip'], 'promises 4,000 x 4,000 x 4,000'],
    [['sizes: 5000 1 1'], 'the limit is 4,096'],
    [['sizes: 35 4'], 'for each dimension'],
    [['sizes: 35 four 37'], '"four", which is not a number'],
    [['type: block'], 'not a kind of number'],
    [['type: short'], 'no "endian" line'],
    [['encoding: bzip2'], 'save it as raw, gzip or text'],
    [['encoding: gzip'], 'gzip data is damaged'],
    [['data file: absent.raw'], '"absent.raw" is not beside it'],
    [['data file: slice%03d.raw 1 37 1'], 'in several files'],
    [['space directions: (1,0,0) (0,0,0) (0,0,1)'], 'damaged'],
    [['space directions: (1,0,0) (0,1,0) (1,1,0)'], 'damaged'],
    [['dimension: 4', 'sizes: 3 5 4 37', 'kinds: RGB-color domain domain domain'], 'each voxel has 3 values'],
  ])('refuses %j', (lines, message) =>
    expect(read(file('bad.nrrd', nrrd([...START, 'encoding: raw', ...lines], samples)))).rejects.toThrow(message),
  );

  test('a wrong checksum is noticed', async () => {
    const body = gzipSync(samples);
    body[body.length - 6] ^= 1;
    await expect(read(file('sum.nrrd', nrrd([...START, 'encoding: gzip'], body)))).rejects.toThrow('damaged');
  });
});

describe('a Slicer segmentation with two layers', async () => {
  const segment = (index, name, layer, value, color) =>
    Object.entries({ Name: name, Layer: layer, LabelValue: value, Color: color }).map(
      ([key, text]) => `Segment${index}_${key}:=${text}`,
    );
  const lines = [
    'type: unsigned char',
    'dimension: 4',
    'space: left-posterior-superior',
    'sizes: 2 6 1 1',
    'space directions: none (1,0,0) (0,1,0) (0,0,1)',
    'kinds: list domain domain domain',
    'encoding: gzip',
    ...segment(0, 'Liver', 0, 1, '0.8 0.4 0.2'),
    ...segment(1, 'Kidney, left', 0, 2, '0 1 0'),
    ...segment(2, 'Läsion', 1, 1, '0 0 1'),
  ];
  const { data: grid } = await read(
    file('case.seg.nrrd', nrrd(lines, gzipSync(Uint8Array.of(1, 0, 1, 1, 0, 1, 0, 0, 2, 0, 1, 0)))),
  );
  const kept = async (parameters, from = grid) =>
    voxelsOf((await runTool(newJob(), labels, { grid: from }, parameters)).data);

  test('keeps names and colours, and gives the overlap a label', () => {
    expect(grid.materials).toMatchObject([
      { label: 1, name: 'Liver', color: [204, 102, 51] },
      { label: 2, name: 'Kidney, left', color: [0, 255, 0] },
      { label: 3, name: 'Läsion', color: [0, 0, 255] },
      { label: 4, name: 'Liver + Läsion', color: [102, 51, 153], overlapOf: [1, 3] },
    ]);
  });

  test.each([
    [{ keep: 'liver' }, [0, 1, 5]],
    [{ keep: 'Läsion' }, [1, 2]],
    [{ keep: 'Kidney, left, 4' }, [1, 4]],
    [{ keep: '3', invert: true }, [0, 4, 5]],
  ])('gives whole segments for %j', async (parameters, voxels) => expect(await kept(parameters)).toEqual(voxels));

  test('lists its labels when asked for one that it lacks', () =>
    expect(kept({ keep: '1,Spleen' })).rejects.toThrow('no label "Spleen"; the grid has 1 (Liver), 2 (Kidney, left)'));

  test('is written with its names and colours', async () => {
    const { path } = await write(grid, 'again.seg.nrrd');
    expect(readFileSync(path, 'utf8')).toContain('Segment2_Name:=Läsion\n');
    expect((await read(path)).data.materials).toMatchObject(grid.materials);
  });
});

describe('NIfTI', () => {
  const sform = [
    [254, 'Int16', 1],
    [280, 'Float32', ...[0, 1, 2].flatMap((c) => [...OBLIQUE.map((step) => step[c]), ORIGIN[c]])],
  ];
  // A quarter turn about z, with the third axis mirrored.
  const qform = [
    [252, 'Int16', 1],
    [76, 'Float32', -1, 0.5, 1.25, 2],
    [256, 'Float32', 0, 0, Math.SQRT1_2, ...ORIGIN],
  ];
  const quarterTurn = [
    [0, 0.5, 0],
    [-1.25, 0, 0],
    [0, 0, -2],
  ];

  test.each([
    ['an sform, before a qform', 'a.nii', nifti(sizes, samples, [...qform, ...sform]), OBLIQUE],
    ['a qform, big-endian', 'b.nii', nifti(sizes, samples, qform, true), quarterTurn],
    ['gzip', 'c.nii.gz', gzipSync(nifti(sizes, samples, sform)), OBLIQUE],
    ['a .nii.gz that a browser has inflated', 'd.nii.gz', nifti(sizes, samples, sform), OBLIQUE],
    [
      'a header beside its image',
      'pair.hdr',
      nifti(sizes, new Uint8Array(0), [...sform, [108, 'Float32', 0], [345, 'Uint8', 0x69]]),
      OBLIQUE,
    ],
  ])('opens in place with %s', async (_, name, bytes, steps) => {
    file('pair.img', samples);
    const { data, warnings } = await read(file(name, bytes));
    expect(await gridPoints(data)).toEqual(samplePoints(sizes, samples, fromRas(placed(steps, ORIGIN))));
    expect(warnings).toEqual([]);
  });

  test('a large mask that gzip shrinks a thousand times is read', async () => {
    const mask = new Uint8Array(512 * 512 * 280).fill(1, 512 * 512 * 279, 512 * 512 * 279 + 7);
    const { data } = await read(file('large.nii.gz', gzipSync(nifti([512, 512, 280], mask, sform))));
    expect([data.voxelCount, data.attributes]).toEqual([7, undefined]);
  });

  test('a file with no orientation is read with a warning, in no anatomical space', async () => {
    const { data, space, warnings } = await read(file('adrift.nii', nifti(sizes, samples, [])));
    expect([data.voxelCount, space]).toEqual([samples.filter(Boolean).length, undefined]);
    expect(warnings).toEqual([expect.stringContaining('left and right')]);
  });

  test.each([
    ['cut.nii', nifti(sizes, samples.subarray(1), sform), 'cut short'],
    ['cut.nii.gz', gzipSync(nifti(sizes, samples.subarray(1), sform)), 'cut short'],
    ['head.nii', nifti(sizes, samples, sform).subarray(0, 200), 'not a NIfTI file'],
    ['rgb.nii', nifti(sizes, samples, [[70, 'Int16', 128]]), 'not colours'],
    ['negative.nii', nifti([35, -4, 37], samples, sform), 'damaged'],
  ])('refuses %s', (name, bytes, message) => expect(read(file(name, bytes))).rejects.toThrow(message));

  test('a CT scan keeps its grey values, and Threshold takes the bone from it', async () => {
    const stored = Int16Array.from(samples, () => Math.floor(1000 * random()));
    const scaled = [
      [70, 'Int16', 4, 16],
      [112, 'Float32', 2, -1024],
    ];
    const { data: grid, warnings } = await read(file('ct.nii', nifti(sizes, bytesOf(stored), [...sform, ...scaled])));
    expect([grid.voxelCount, warnings]).toEqual([stored.length, []]);
    const bone = samplePoints(
      sizes,
      stored.map((value) => 2 * value - 1024 >= 300),
      fromRas(placed(OBLIQUE, ORIGIN)),
    );
    for (const name of ['ct-again.nii', 'ct-again.nrrd']) {
      const again = (await read((await write(grid, name)).path)).data;
      expect(await gridPoints((await runTool(newJob(), threshold, { grid: again }, { min: 300 })).data)).toEqual(bone);
    }
    await expect(runTool(newJob(), threshold, { grid }, {})).rejects.toThrow('give the least value');
    await expect(runTool(newJob(), labels, { grid }, { keep: '1' })).rejects.toThrow('has no labels');
  });
});

describe('writing', async () => {
  const { data: grid } = await read(file('oblique.nrrd', oblique));
  const expected = samplePoints(sizes, samples, placed(OBLIQUE, ORIGIN));

  test.each([['out.nrrd'], ['out.nhdr'], ['text.nrrd', true], ['out.nii'], ['out.nii.gz']])(
    '%s keeps an oblique grid in place',
    async (name, text) => {
      const { path, warnings } = await write(grid, name, { text, units: 'mm' });
      const { data, units } = await read(path);
      expect([await gridPoints(data), units, warnings]).toEqual([expected, 'mm', []]);
    },
  );

  test("NIfTI's qform says what its sform does", async () => {
    const bytes = gunzipSync(readFileSync((await write(grid, 'q.nii.gz')).path));
    bytes.writeInt16LE(0, 254);
    expect(await gridPoints((await read(file('q.nii', bytes))).data)).toEqual(expected);
  });

  test('survey coordinates get NIfTI-2, which keeps them', async () => {
    const { path } = await write({ ...grid, origin: [500_000.1, 4_500_000.001, 3] }, 'far.nii');
    expect(readFileSync(path).readInt32LE(0)).toBe(540);
    expect((await read(path)).data.origin[1]).toBeCloseTo(4_500_000.001, 7);
  });

  test('binvox refuses voxels that are not cubes', () =>
    expect(write(grid, 'out.binvox')).rejects.toThrow('write .nrrd or .nii'));
});
