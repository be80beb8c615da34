import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { previewFile } from '../../compute/formats/read-model.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { e57File } from '../support/e57-file.ts';
import { near } from '../support/textured.ts';
import { file, newJob, read } from '../support/workspace.ts';

const floats = (values) => Object.entries(values).map(([name, values]) => ({ name, values }));
const numbers = (values) =>
  Object.entries(values)
    .map(([name, value]) => `<${name} type="Float">${value}</${name}>`)
    .join('');

test('integers of every width are unpacked across packets, and keep their scale', async () => {
  const random = seededRandom(1);
  const channel = (name, bits) => ({
    name,
    range: [-5, 2 ** bits - 6],
    values: Array.from({ length: 9000 }, () => Math.floor(random() * 2 ** bits) - 5),
  });
  const axes = [...'XYZ'].map((axis, index) => ({
    ...channel(`cartesian${axis}`, 19 + index),
    scale: 0.5,
    offset: 4e6,
  }));
  const others = [0, 1, 3, 8, 13, 25, 31, 32, 33, 47].map((bits) => channel(`bits${bits}`, bits));
  const { data, units } = await read(file('packed.e57', e57File([{ channels: [...axes, ...others] }])));
  expect([units, data.coordinates.type]).toEqual(['m', 'int32']);
  const positions = axes[0].values.flatMap((_, i) => axes.map(({ values }) => 4e6 + values[i] / 2));
  expect(countDifferences(await valuesOf(data, 'position'), positions)).toBe(0);
  for (const { name, values } of others) expect(countDifferences(await valuesOf(data, name), values), name).toBe(0);
});

test('scans of different kinds are posed and joined, without their invalid points', async () => {
  const turned = {
    // A quarter turn about z.
    xml: `<pose type="Structure"><rotation type="Structure">${numbers({ w: Math.SQRT1_2, x: '', y: '', z: Math.SQRT1_2 })}</rotation><translation type="Structure">${numbers({ x: 500_000, y: 4_500_000, z: 1 })}</translation></pose>`,
    channels: [
      ...floats({ cartesianX: [1, 9], cartesianY: [2, 9], cartesianZ: [3, 9], intensity: [0.25, 1] }),
      ...floats({ 'nor:normalX': [1, 0], 'nor:normalY': [0, 0], 'nor:normalZ': [0, 1] }),
      ...['Red', 'Green', 'Blue'].map((band, c) => ({ name: `color${band}`, range: [0, 255], values: [c, 0] })),
      { name: 'cartesianInvalidState', range: [0, 2], values: [0, 2] },
    ],
  };
  const spherical = {
    xml: `<colorLimits type="Structure">${numbers({ colorRedMinimum: 0, colorRedMaximum: 1 })}</colorLimits>`,
    channels: [
      ...floats({ sphericalRange: [0, 2], sphericalAzimuth: [0, Math.PI / 2], sphericalElevation: [0, Math.PI / 6] }),
      ...floats({ colorRed: [0, 1], colorGreen: [0, 0.2], colorBlue: [0, 0] }),
      { name: 'sphericalInvalidState', range: [0, 2], values: [1, 0] },
      { name: 'rowIndex', range: [0, 999], values: [6, 7] },
    ],
  };
  const root = '<coordinateMetadata type="String"><![CDATA[EPSG:32617]]></coordinateMetadata>';
  const { data, crs, warnings } = await read(file('two.e57', e57File([turned, spherical], root)));
  expect(warnings).toEqual(['dropped 2 points that the scanner marked as invalid']);
  expect(crs.epsg).toBe(32617);
  expect(await valuesOf(data, 'position')).toEqual(near([499_998, 4_500_001, 4, 0, Math.sqrt(3), 1], 8));
  expect(await valuesOf(data, 'normal')).toEqual(near([0, 1, 0, 0, 0, 0], 6));
  expect(await valuesOf(data, 'color')).toEqual([0, 257, 514, 65_535, 13_107, 0]);
  expect(await valuesOf(data, 'intensity')).toEqual([0.25, Number.NaN]);
  expect(await valuesOf(data, 'row_index')).toEqual([0, 7]);
  expect(await valuesOf(data, 'scan')).toEqual([1, 2]);
});

const along = Array.from({ length: 90_000 }, (_, i) => i);
const long = e57File([
  {
    channels: [
      { name: 'cartesianX', range: [0, 2 ** 17 - 1], values: along },
      { name: 'cartesianY', values: along.map((i) => i / 2) },
      { name: 'cartesianZ', range: [0, 6], values: along.map((i) => i % 7) },
      { name: 'intensity', isSingle: true, values: along },
    ],
  },
]);
const isOnLine = (points) =>
  points.every((value, at) => value === [value, points[at - 1] / 2, points[at - 2] % 7][at % 3]);

test('a scan of several blocks is read whole, and previewed from end to end', async () => {
  const path = file('long.e57', long);
  const points = await valuesOf((await read(path)).data, 'position');
  expect([points.length, points.at(-3), isOnLine(points)]).toEqual([270_000, 89_999, true]);
  const { data } = await previewFile(newJob(), nodeFiles, path, 2000);
  expect(data.pointCount).toBeGreaterThanOrEqual(2000);
  expect(data.bounds.max[0]).toBeGreaterThan(75_000);
  expect(isOnLine(await valuesOf(data, 'position'))).toBe(true);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 5000), 'the file is cut short'],
  ['with a changed byte', (bytes) => bytes.fill(0xaa, 3000, 3001), 'the page at byte 2,048 fails its checksum'],
])('a file %s is refused', async (_, damage, message) => {
  await expect(read(file('bad.e57', damage(Buffer.from(long))))).rejects.toThrow(message);
});

test('a count that the file is too small for is refused', async () => {
  const claim = '<points type="CompressedVector" fileOffset="48" recordCount="4000000000"/>';
  const bytes = e57File([{ xml: claim, channels: floats({ cartesianX: [0] }) }]);
  await expect(read(file('huge.e57', bytes))).rejects.toThrow(
    'promises 4,000,000,000 points, too many for 1,024 bytes',
  );
});
