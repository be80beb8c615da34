import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import jpeg from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { loadCoordinates } from '../../compute/geometry/mesh.ts';
import { length, subtract, vectorsIn } from '../../compute/geometry/vector.ts';
import { unpackValues } from '../../compute/geometry/voxel-dense.ts';
import { batchInputs } from '../../compute/hosts/node/batch/inputs.ts';
import { BatchResults } from '../../compute/hosts/node/batch/results.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { openTiles } from '../../compute/hosts/node/open-model.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { importLayers } from '../../electron/workers/import-layers.ts';
import { unzipped } from '../fuzz/containers.ts';
import { jpeg2000, jpegLs, losslessJpeg, RLE } from '../support/dicom-codecs.ts';
import {
  dicomFile,
  dicomSeries,
  gantryTilt,
  PATIENT,
  SYNTAX,
  tablePositions,
  writeDicomFolder,
} from '../support/dicom-file.ts';
import { file, folder, newJob, read, store, write } from '../support/workspace.ts';

/** Linear, so that interpolation between slices is exact too, and below zero as stored in part. */
const ramp = (x, y, z) => 31 * x - 17 * y + 23 * z - 900;
const PLAIN = {
  size: [19, 13],
  pixelSize: [0.7, 0.9],
  positions: tablePositions([-5, 8, -11], 1.25, 9),
  valueAt: ramp,
};

let folders = 0;
const disc = (...series) => writeDicomFolder(join(folder, `disc${folders++}`), series.flat());
const made = (options = {}) => dicomSeries({ ...PLAIN, ...options });
const open = (path, options?) => readModel(newJob(), nodeFiles, path, undefined, options);

/** How far the worst voxel's value is from the truth at the voxel's own place. */
async function worstError(grid, truth = ramp) {
  const [attribute] = grid.attributes;
  const { scale: [scale] = [1], offset: [offset] = [0] } = attribute.scaling ?? {};
  const [dx, dy] = grid.dims;
  return [...(await unpackValues(store, grid, attribute))].reduce((worst, stored, at) => {
    const place = gridToWorld(grid, [
      (at % dx) + 0.5,
      (Math.floor(at / dx) % dy) + 0.5,
      Math.floor(at / dx / dy) + 0.5,
    ]);
    return Math.max(worst, Math.abs(stored * scale + offset - truth(...place)));
  }, 0);
}

const CODINGS = {
  implicit: { syntax: SYNTAX.implicit },
  explicit: {},
  'big-endian': { syntax: SYNTAX.bigEndian },
  deflated: { syntax: SYNTAX.deflated },
  RLE,
  'lossless JPEG': losslessJpeg(),
  'lossless JPEG with restarts': losslessJpeg({ restartRows: 1 }),
  ...Object.fromEntries(
    [2, 3, 4, 5, 6, 7].map((predictor) => [
      `JPEG predictor ${predictor}`,
      losslessJpeg({ predictor, restartRows: predictor === 7 ? 4 : 0 }),
    ]),
  ),
  'JPEG-LS': await jpegLs(),
  'JPEG 2000': await jpeg2000(),
};

describe.each(Object.entries(CODINGS))('%s', (_, coding) => {
  test.each([false, true])('has every value in its place (enhanced: %s)', async (isEnhanced) => {
    const { data, ...model } = await read(disc(made({ ...coding, isEnhanced })));
    expect(model).toMatchObject({ units: 'mm', up: 'z', space: 'LPS' });
    expect(data.dims).toEqual([19, 13, 9]);
    expect(await worstError(data)).toBeLessThan(0.5001);
  });

  test('is refused when it is cut short', async () => {
    const [first, ...rest] = made(coding);
    await expect(read(disc(first.subarray(0, -40), rest))).rejects.toThrow(/slice 1 of 9: .*(cut short|damaged)/);
  });
});

test('baseline JPEG of 8 bits is near its grey values', async () => {
  const grey = (x, y, z) => 128 + 3 * x + z + y - 10;
  const compress = (stored, width, height) => [
    jpeg.encode({ width, height, data: Buffer.from([...stored].flatMap((value) => [value, value, value, 255])) }, 100)
      .data,
  ];
  const extra = () => ({ '00280100': ['US', 8], '00280101': ['US', 8], '00280103': ['US', 0] });
  const files = made({ syntax: '1.2.840.10008.1.2.4.50', compress, extra, valueAt: grey, rescale: () => [1, 0] });
  expect(await worstError((await read(disc(files))).data, grey)).toBeLessThan(2);
});

describe('a series lies in its true place', () => {
  const along = (step, count) => Array.from({ length: count }, (_, at) => step.map((part) => 3 + part * at));
  const heights = (list) => list.map((z) => [-5, 8, z]);

  test.each([
    ['from a tilted gantry', { orientation: gantryTilt(24) }, 9],
    [
      'feet first',
      {
        positions: tablePositions([4, 8, 11], -1.25, 9),
        orientation: [
          [-1, 0, 0],
          [0, 1, 0],
        ],
      },
      9,
    ],
    [
      'prone',
      {
        orientation: [
          [-1, 0, 0],
          [0, -1, 0],
        ],
      },
      9,
    ],
    [
      'sagittal',
      {
        positions: along([2, 0, 0], 40),
        orientation: [
          [0, 1, 0],
          [0, 0, -1],
        ],
      },
      40,
    ],
    [
      'oblique',
      {
        positions: along([0.48, 0.64, -0.6], 40),
        orientation: [
          [0.8, -0.6, 0],
          [-0.36, -0.48, -0.8],
        ],
      },
      40,
    ],
    ['with each slice scaled in its own way', { rescale: (slice) => [0.25 + slice / 16, -1000 + 7 * slice] }, 9],
    ['with each frame scaled in its own way', { rescale: (slice) => [0.5, 9 * slice], isEnhanced: true }, 9],
  ])('%s', async (_, options, slices) => {
    const { data } = await read(disc(made(options)));
    expect(data.voxelCount).toBe(19 * 13 * slices);
    expect(await worstError(data)).toBeLessThan(0.5001);
    for (const name of ['scan.nrrd', 'scan.nii.gz'])
      expect(
        await worstError((await read((await write(data, name, { units: 'mm', space: 'LPS' })).path)).data),
      ).toBeLessThan(0.501);
  });

  test.each([
    [[0, 2, 4, 8, 10, 16, 18, 20], 11, 'filled in 3 missing slices from the neighbours; the widest gap is 6 mm'],
    [[0, 1, 2, 3, 5.5, 8, 10.5, 13], 14, 'the slices are 1 to 2.5 mm apart, and are resampled to 1 mm'],
  ])('with slices at %j', async (list, planes, warning) => {
    const { data, warnings } = await read(disc(made({ positions: heights(list), orientation: gantryTilt(0) })));
    expect([data.dims[2], warnings[0]]).toEqual([planes, warning]);
    expect(await worstError(data)).toBeLessThan(1.0001);
  });

  test('with positions that were rounded to one decimal', async () => {
    const extra = (slice) => ({ '00200032': ['DS', [-5, 8, Number((0.625 * slice).toFixed(1))]] });
    const { data, warnings } = await read(disc(made({ positions: tablePositions([-5, 8, 0], 0.625, 41), extra })));
    expect([data.dims[2], data.voxelSize[2], warnings.length]).toEqual([41, 0.625, 0]);
  });

  test('in the smallest budget, over many batches', async () => {
    const path = disc(
      made({
        size: [400, 300],
        pixelSize: [0.1, 0.1],
        positions: heights([...new Array(30).keys()].filter((z) => z % 7 !== 1).map((z) => -z)),
      }),
    );
    const { data } = await readModel(newJob({ memoryMb: 16 }), nodeFiles, path);
    const values = await unpackValues(store, data, data.attributes[0]);
    for (let z = 0; z < 29; z++) expect(values[z * 120_000] - 1024).toBe(ramp(-5, 8, z - 28));
  });

  test('or is refused, if its slices step aside', async () => {
    const positions = PLAIN.positions.map(([x, y, z], slice) => [x + (slice === 4 ? 3 : 0), y, z]);
    await expect(read(disc(made({ positions })))).rejects.toThrow('one is 3 mm to the side');
  });
});

/** Where Debian's python3-pydicom puts them. */
const PYDICOM_FILES = '/usr/lib/python3/dist-packages/pydicom/data/test_files';

// Each digest begins the SHA-256 of pydicom 2.3's rescaled pixels as float64. The MR files are all one image.
test
  .skipIf(!existsSync(PYDICOM_FILES))
  .each([
    ['CT_small', 'ca969f2f193f5325'],
    ['693_J2KI', '86c60cefb8036e60'],
    ['J2K_pixelrep_mismatch', '80a78a4f3b70fdea'],
    ...['', '_RLE', '_bigendian', '_expb', '_implicit', '_jp2klossless', '_jpeg_ls_lossless', '_padded'].map(
      (coding) => [`MR_small${coding}`, 'e37cddda6b3ad919'],
    ),
  ])("pydicom's %s has the values that pydicom gives it", async (name, digest) => {
  const { data } = await read(join(PYDICOM_FILES, `${name}.dcm`));
  const { scale: [scale] = [1], offset: [offset] = [0] } = data.attributes[0].scaling ?? {};
  const values = Float64Array.from(await unpackValues(store, data, data.attributes[0]), (one) => one * scale + offset);
  expect(createHash('sha256').update(values).digest('hex').slice(0, 16)).toBe(digest);
});

test('a blurred, noisy ball in tilted, shuffled slices comes out in its true place, within 0.12 mm RMS', async () => {
  const [centre, radius, random] = [[-84.3, 131.7, -652.4], 10, seededRandom(5)];
  const gapOf = (point) => length(subtract(point, centre)) - radius;
  const files = dicomSeries({
    size: [48, 48],
    pixelSize: [0.7, 0.7],
    orientation: gantryTilt(22),
    positions: tablePositions([-101, 116, -680], 1.5, 38),
    valueAt: (...point) => 1000 / (1 + Math.exp(gapOf(point) / 0.35)) + 60 * (random() + random() - 1),
  });
  const { data: solid } = await read(disc(files.toSorted(() => random() - 0.5)));
  const { data } = await runTool(newJob(), toolNamed('surface'), { solid }, { level: 500 });
  const gaps = vectorsIn(await loadCoordinates(store, data)).map(gapOf);
  expect(Math.hypot(...gaps) / Math.sqrt(gaps.length)).toBeLessThan(0.12);
});

test('the bits above those that are stored are not part of a value', async () => {
  const stored = Uint16Array.of(0xf005, 0x0fff, 0x1800, 0x07ff);
  for (const [sign, expected] of [
    [0, [5, 4095, 2048, 2047]],
    [1, [5, -1, -2048, 2047]],
  ]) {
    const extra = () => ({
      '00280101': ['US', 12],
      '00280103': ['US', sign],
      '7fe00010': ['OW', new Uint8Array(stored.buffer)],
    });
    const { data } = await read(file('IM1', made({ size: [2, 2], extra })[0]));
    expect([...(await unpackValues(store, data, data.attributes[0]))]).toEqual(expected);
  }
});

describe("a hospital's disc", () => {
  const typed = (type) => () => ({ '00080008': ['CS', type] });
  const clutter = [
    ...made({ number: 1, positions: PLAIN.positions.slice(0, 2), extra: typed('ORIGINAL\\PRIMARY\\LOCALIZER') }),
    ...made({ number: 99, extra: () => ({ '00200032': undefined, '00200037': undefined }) }).slice(0, 2),
    ...made({ number: 98, extra: () => ({ '00280002': ['US', 3] }) }),
    dicomFile({ '00080060': ['CS', 'SR'], '00100010': ['PN', PATIENT.name] }),
    Buffer.from('[autorun]\nopen=viewer.exe\n'),
    Buffer.alloc(0),
  ];
  const thin = made({
    number: 3,
    description: 'Bone QUILLFEATHER 5508172 0.5',
    positions: tablePositions([0, 0, 0], 0.5, 12),
  });

  test('gives its one volume, by its folder, its DICOMDIR or all its files', async () => {
    const path = disc(clutter, made(), made());
    const slices = readdirSync(path, { recursive: true }).filter((name) => name.split(/[/\\]/).length === 3);
    const dicomDir = file(`disc${folders - 1}/DICOMDIR`, dicomFile({ '00041130': ['CS', 'DISC'] }));
    const together = await openTiles(
      newJob(),
      slices.map((name) => join(path, name)),
    );
    for (const { data, scan } of [await read(path), await read(dicomDir), together]) {
      expect([data.dims, scan.name]).toEqual([[19, 13, 9], 'CT series 2']);
      expect(await worstError(data)).toBeLessThan(0.5001);
    }
  });

  test('with several series is refused with their list, until one is chosen', async () => {
    const path = disc(clutter, made(), thin);
    const list = '2: CT "Phantom", 9 axial slices of 19 x 13; 3: CT "Bone 0.5", 12 axial slices of 19 x 13';
    await expect(open(path)).rejects.toThrow(`there are 2 series; choose one with --series. ${list}`);
    await expect(open(path, { series: '4' })).rejects.toThrow(`there is no series "4". ${list}`);
    expect((await open(path, { series: '3' })).data.dims).toEqual([19, 13, 12]);
  });

  test.each([true, false])('has two phases in one series told apart (by a tag: %s)', async (isTagged) => {
    const later = (x, y, z) => ramp(x, y, z) + 300;
    const extra = (slice) => ({
      '00080018': ['UI', `2.25.8.${slice}`],
      '00200013': ['IS', 50 + slice],
      '00200012': isTagged ? ['IS', 2] : undefined,
    });
    const path = disc(made({ valueAt: later, extra }), made());
    await expect(open(path)).rejects.toThrow(/2a: .*; 2b: /);
    expect(await worstError((await open(path, { series: '2a' })).data)).toBeLessThan(0.5001);
    expect(await worstError((await open(path, { series: '2b' })).data, later)).toBeLessThan(0.5001);
  });

  test('is one input of a batch for each series', async () => {
    const [one, two] = [made(), thin].map((files, at) => writeDicomFolder(join(folder, 'ward', `${at}`), files));
    file('ward/0/DICOM/ST000000/extra.dcm', made()[0]);
    const { files } = await batchInputs(newJob(), [join(folder, 'ward')], join(folder, 'out'));
    expect(files).toEqual([join(one, 'DICOM'), join(two, 'DICOM')]);
  });

  test("gives no result of a batch the patient's name or id, and each a path of its own", async () => {
    const ward = join(folder, 'named');
    writeDicomFolder(join(ward, 'quillfeather, o.'), made());
    for (const [at, slice] of thin.entries()) file(`named/March/${PATIENT.id}/${at}`, slice);
    const [enhanced] = made({ number: 7, isEnhanced: true });
    const outDir = join(folder, 'out');
    const inputs = await batchInputs(newJob(), [ward, file('Orsolya.dcm', enhanced)], outDir);
    const results = new BatchResults(inputs, { outDir });
    const stems = new Set();
    for (const input of inputs.files) stems.add((await results.placeOf(input, ['stl'])).stem);
    expect(stems.size).toBe(3);
    expect([...stems].join()).toContain('March');
    expect([...stems].join()).not.toMatch(/quillfeather|orsolya|5508172/i);
  });

  test("leaves no trace of the patient in a project, though its folder has the patient's name", async () => {
    const path = writeDicomFolder(join(folder, 'cases', `${PATIENT.name} ${PATIENT.id}`), thin);
    const [layer] = await importLayers(newJob(), [path]);
    const project = join(folder, 'cases', 'case.mwproj');
    await saveProjectFile(newJob(), { layers: [{ ...layer, id: 'a', visible: true }], settings: {} }, project);
    const saved = Object.values(await unzipped(readFileSync(project))).map((part) =>
      Buffer.from(part).toString('latin1'),
    );
    expect(saved.join()).toContain('CT series 3');
    expect(saved.join()).not.toMatch(/quillfeather|orsolya|5508172/i);
    expect((await openProjectFile(newJob(), project)).layers[0].made).toMatchObject({ path, series: '3' });
  });
});
