import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { fullBrightness } from '../../compute/geometry/attribute.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const POINTS = [500123.25, 4500456.5, -7.125, 500124, 4500457.75, 8];
const ROWS = '500123.25 4500456.5 -7.125\n500124 4500457.75 8\n';
const apart = (separator) => ROWS.replaceAll(' ', separator);
const commas = (text) => text.replaceAll('.', ',');

test.each(
  Object.entries({
    spaces: ROWS,
    'ragged spaces and tabs': '  500123.25\t\t4500456.5 \t-7.125 \n500124\t4500457.75\t8',
    commas: apart(', '),
    'semicolons and decimal commas': commas(apart(';')),
    'tabs and decimal commas': commas(apart('\t')),
    'spaces and decimal commas': commas(ROWS),
    'quoted decimal commas': commas(ROWS).replace(/\S+/g, '"$&"').replaceAll(' ', ','),
    'grouped thousands': '500.123,25;4.500.456,5;-7,125\n500.124;4.500.457,75;8\n',
    'a title, a header, units and empty rows': `Survey of 12 May 2024,,\n,,\nX,Y,Z\nm,m,m\n${apart(',').replace('\n', '\n\n,,\n')}`,
    "CloudCompare's header and count": `//X Y Z\n2\n${ROWS}`,
    'columns in another order': 'Height (m);Northing;EASTING_m\n-7.125;4500456.5;500123.25\n8;4500457.75;500124\n',
    'an empty first column': apart('\t').replace(/^(?=.)/gm, '\t'),
    'trailing separators': apart(';').replaceAll('\n', ';\r'),
    "NumPy's digits": ROWS.replace(/\S+/g, (word) => Number(word).toExponential(18)),
    comments: `# 1 2 3\n${ROWS}# end\n`,
    'UTF-16': Buffer.from(`\ufeffx\ty\tz\r\n${apart('\t')}`, 'utf16le'),
    gzip: gzipSync(ROWS),
  }),
)('reads %s', async (_, content) => {
  const { data, warnings } = await read(file('points.TXT', content));
  expect([await valuesOf(data, 'position'), data.attributes, warnings]).toEqual([POINTS, [], []]);
});

test.each(['points.dat', 'points.las'])('rows of numbers are read under the name %s', async (name) => {
  expect((await read(file(name, ROWS))).data.pointCount).toBe(2);
});

test.each([
  ['0.25', { intensity: [0.25] }],
  ['10 20 30', { color: [10, 20, 30] }],
  ['0 -1 0', { normal: [0, -1, 0] }],
  ['-1035 97 59 38', { color: [97, 59, 38], intensity: [-1035] }],
  ['100 97 59 38', { color: [97, 59, 38], intensity: [100] }],
  ['97 90 88 0.5', { color: [97, 90, 88], intensity: [0.5] }],
  ['10 20 30 0 0 -1', { color: [10, 20, 30], normal: [0, 0, -1] }],
  ['-4.5 6', { column_4: [-4.5], column_5: [6] }],
])('without a header, %s after the coordinates is understood', async (rest, expected) => {
  const { data } = await read(file('bare.xyz', `1.5 2 3 ${rest}\n`));
  const found = await Promise.all(data.attributes.map(async ({ name }) => [name, await valuesOf(data, name)]));
  expect(Object.fromEntries(found)).toEqual(expected);
});

test.each([
  ['0.5,1,0', 'float32', 1],
  ['1,1,0', 'float32', 1],
  ['128,255,0', 'uint8', 255],
  ['32768,65535,0', 'uint16', 65_535],
])('the colour %s has its own scale', async (color, type, full) => {
  const [attribute] = (await read(file('color.csv', `x,y,z,R,G,B\n1,2,3,${color}\n`))).data.attributes;
  expect([attribute.name, attribute.type, fullBrightness(attribute)]).toEqual(['color', type, full]);
});

test("a surveyor's list keeps its numbers and says what it leaves out", async () => {
  const text = '1,10.5,20.5,3.5,"kerb, top"\n2,11.5,21.5,,tree\n3,12.5,22.5,4.5,\nTotal points: 3\n';
  const { data, warnings } = await read(file('list.csv', text));
  expect([await valuesOf(data, 'position'), await valuesOf(data, 'id')]).toEqual([
    [10.5, 20.5, 3.5, 12.5, 22.5, 4.5],
    [1, 3],
  ]);
  expect(warnings).toEqual([
    expect.stringContaining('took column 2, column 3 and column 4 as x, y and z'),
    'not read from the file: the text in column 5',
    'dropped 1 point with NaN or infinite coordinates',
    'passed over 1 line (line 4) with no coordinates',
  ]);
});

test('a fraction or a gap far down a column of whole numbers is kept', async () => {
  const { data } = await read(file('late.csv', `x,y,z,a,b\n${'1,2,3,4,5\n'.repeat(70_000)}1,2,3,0.1,\n`));
  expect([(await valuesOf(data, 'a')).slice(-2), (await valuesOf(data, 'b')).slice(-2)]).toEqual([
    [4, 0.1],
    [5, Number.NaN],
  ]);
});

test("a spreadsheet's error in the first cell is a missing value, not a comment", async () => {
  const { data, warnings } = await read(file('error.csv', 'x,y,z\n#DIV/0!,2,3\n#N/A,2,3\n4,5,6\n'));
  expect([data.pointCount, warnings]).toEqual([1, ['dropped 2 points with NaN or infinite coordinates']]);
});

test.each([ROWS, ROWS.trimEnd()])('PTS may hold several scans, with a last line break or none', async (last) => {
  const { data, warnings } = await read(file('two.pts', `2\n${ROWS}2\n${last}`));
  expect([data.pointCount, warnings]).toEqual([4, []]);
});

test.each([
  ['short.pts', `3\n${ROWS}`, 'it promises 3 points, but holds 2'],
  ['word.xyz', `${ROWS}1 2 x3\n`, 'line 3: "x3" is not a number'],
  ['first.csv', 'x,y,z\nabout 1,2,3\n4,5,6\n', 'line 2: "about 1" is not a number'],
  ['gap.xyz', `${ROWS}1 2\n${ROWS}`, 'line 3: the line ends before all its values'],
  ['cut.xyz', `${ROWS}1 2`, 'line 3: the file is cut short'],
  ['prose.txt', 'Dear all,\nsee the 3 scans.\n', 'no row of x, y and z was found'],
  ['heights.asc', 'ncols 3\nnrows 1\n1 2 3\n', 'this is an Esri height grid'],
])('%s is refused', async (name, text, message) => {
  await expect(read(file(name, text))).rejects.toThrow(message);
});

test.each(['xyz', 'csv'])('%s gives back every value', async (extension) => {
  const random = seededRandom(3);
  const column = (name, type, array, components, scale) => ({
    name,
    type,
    components,
    bytes: bytesOf(array.from({ length: 500 * components }, () => scale * random())),
  });
  const columns = [
    column('=heat', 'float64', Float64Array, 1, -1e-7),
    column('count', 'int32', Int32Array, 1, -2e9),
    column('color', 'uint16', Uint16Array, 3, 65_535),
    column('normal', 'float32', Float32Array, 3, 1),
  ];
  const cloud = await buildCloudFromColumns(
    newJob(),
    Float64Array.from({ length: 1500 }, () => 4.5e6 + random()),
    columns,
  );
  const { path } = await write(cloud, `round.${extension}`);
  expect(readFileSync(path, 'utf8').split('\n')[0]).toBe(
    extension === 'csv' ? "x,y,z,red,green,blue,nx,ny,nz,'=heat,count" : '# x y z red green blue nx ny nz =heat count',
  );
  const { data, warnings } = await read(path);
  expect(warnings).toEqual([]);
  for (const { name } of [cloud.coordinates, ...columns])
    expect(countDifferences(await valuesOf(data, name), await valuesOf(cloud, name)), name).toBe(0);
});

test.each([', ', '; '])('names that %j separates are taken without it', async (mark) => {
  const text = 'Point,Easting,Northing,Elevation,Depth\n1,10.5,20.5,30.5,7\n2,11.5,21.5,31.5,8\n';
  const { data } = await read(file('spaced.csv', text.replaceAll(',', mark)));
  expect(data.attributes.map(({ name }) => name.toLowerCase())).toEqual(['point', 'depth']);
});
