import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { cross, subtract, vectorAt } from '../../compute/geometry/vector.ts';
import { countDifferences, trianglesOf, valuesOf } from '../support/contents.ts';
import { cube, rotatedBox, soup } from '../support/shapes.ts';
import { cornerValuesOf } from '../support/textured.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const SQUARE = [0, 0, 0, 1.5, 0, 0, 1.5, 2, 0, 0, 0, 0, 1.5, 2, 0, 0, 2, 0];
const TEXTS = {
  obj: 'v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\nf 1 2 3 4\n',
  off: 'OFF\n4 1 0\n0 0 0\n1.5 0 0\n1.5 2 0\n0 2 0\n4 0 1 2 3\n',
  ply: 'ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0\n1.5 2 0\n0 2 0\n4 0 1 2 3\n',
  stl: `solid a b\n${['0 0 0|1.5 0 0|1.5 2 0', '0 0 0|1.5 2 0|0 2 0'].map((facet) => `facet normal 0 0 1\nouter loop\nvertex ${facet.replaceAll('|', '\nvertex ')}\nendloop\nendfacet\n`).join('')}endsolid\n`,
};
const OUTPUTS = [
  ['obj', {}],
  ['ply', {}],
  ['ply', { text: true }],
  ['stl', {}],
  ['stl', { text: true }],
];

async function trianglesIn(name, content) {
  return trianglesOf((await read(file(name, content))).data);
}

describe.each(Object.entries(TEXTS))('text %s', (extension, text) => {
  test.each(
    Object.entries({
      'as it is': text,
      'with CRLF': text.replaceAll('\n', '\r\n'),
      'with CR': text.replaceAll('\n', '\r'),
      'with no last line break': text.trimEnd(),
      'with blank lines': text.replaceAll('\n', '\n\n'),
      'with tabs and padding': text.replaceAll(' ', ' \t').replaceAll('\n', ' \n'),
      'in capitals': text.toUpperCase(),
      'with decimal commas': text.replaceAll('1.5', '1,5'),
      'with exponents': text.replaceAll('1.5', '+15.0E-001'),
      'with a byte-order mark': `\ufeff${text}`,
      'in UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'in big-endian UTF-16': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
      gzipped: gzipSync(text),
    }),
  )('reads %s', async (_, content) => {
    expect(await trianglesIn(`Ünï cödé.${extension.toUpperCase()}`, content)).toEqual(SQUARE);
  });

  test('reads under a wrong extension', async () => {
    expect(await trianglesIn('wrong.las', text)).toEqual(SQUARE);
  });

  test('names the line of a value that is not a number', async () => {
    const line = text.split('\n').findIndex((words) => words.includes('1.5')) + 1;
    await expect(read(file(`bad.${extension}`, text.replace('1.5', '1.5x')))).rejects.toThrow(
      `bad.${extension}: line ${line}: "1.5x" is not a number`,
    );
  });

  test('drops and counts triangles with NaN', async () => {
    const { data, warnings } = await read(file(`nan.${extension}`, text.replace('1.5 0 0', 'nan 0 0')));
    expect(await trianglesOf(data)).toEqual(SQUARE.slice(9));
    expect(warnings).toEqual(['dropped 1 triangle with NaN or infinite coordinates']);
  });
});

describe.each(OUTPUTS)('%s %j', (extension, options) => {
  test.each([1e-6, 1, 3e4])('gives back a random mesh of size %f bit for bit', async (size) => {
    const random = seededRandom(3);
    const mesh = await buildMesh(
      newJob(),
      soup(Float32Array.from({ length: 9 * 12_000 }, () => size * (random() - 0.5))),
    );
    const { path, warnings } = await write(mesh, `random.${extension}`, options);
    expect(countDifferences(await trianglesOf((await read(path)).data), await trianglesOf(mesh))).toBe(0);
    expect(warnings).toEqual([]);
  });

  test("opens in three.js's loader", async () => {
    const mesh = await buildMesh(newJob(), rotatedBox(3));
    const bytes = new Uint8Array(readFileSync((await write(mesh, `box.${extension}`, options)).path));
    const geometry =
      extension === 'obj'
        ? new OBJLoader().parse(new TextDecoder().decode(bytes)).children[0].geometry
        : new (extension === 'ply' ? PLYLoader : STLLoader)().parse(bytes.buffer);
    const corners = (geometry.index ? geometry.toNonIndexed() : geometry).attributes.position.array;
    expect([...corners]).toEqual(await trianglesOf(mesh));
  });

  test('keeps survey coordinates, or says that it cannot', async () => {
    const mesh = await buildMesh(
      newJob(),
      cube(1, ([x, y, z]) => [500_000.123 + 10 * x, 4_500_000.001 + 10 * y, z]),
    );
    const { path, warnings } = await write(mesh, `far.${extension}`, options);
    if (extension === 'stl' && !options.text)
      expect(warnings).toEqual([expect.stringMatching(/rounds these coordinates by up to 0.002/)]);
    else
      expect((await read(path)).data.bounds.min).toEqual([
        expect.closeTo(500_000.123, 5),
        expect.closeTo(4_500_000.001, 5),
        0,
      ]);
  });
});

// OBJ has no counts and no end mark, so a cut between lines cannot be seen.
test.each(OUTPUTS.slice(1))('%s %j is refused when cut short at any point', async (extension, options) => {
  const bytes = readFileSync((await write(await buildMesh(newJob(), cube()), `whole.${extension}`, options)).path);
  for (let length = 1; length < bytes.length - 20; length += 7) {
    // A binary STL that ends between triangles has, for all one can tell, a wrong count.
    if (extension === 'stl' && !options.text && length > 84 && length % 50 === 34) continue;
    await expect(read(file(`cut.${extension}`, bytes.subarray(0, length))), `${length} bytes`).rejects.toThrow(
      /^\S+cut\.\w+: (line \d+: |not a|the file )/,
    );
  }
});

describe('OBJ', () => {
  test('takes negative indices, slashes, comments and continued lines', async () => {
    const text =
      '# made up\nv 0 0 0\nv 1.5 \\\n0 0 1 # weight\nv 1.5 2 0\nv 0 2 0\nf -4/1/1 -3//2 \\\r\n-2/3 4//#done\n';
    expect(await trianglesIn('odd.obj', text)).toEqual(SQUARE);
  });

  test.each([1, -1])('cuts a concave polygon inside its outline, keeping its side (%i)', async (side) => {
    const outline = [
      [2, 1],
      [1, 1],
      [1, 2],
      [0, 2],
      [0, 0],
      [2, 0],
    ].map(([x, z]) => `v ${side * x} 5 ${z}\n`);
    const corners = await trianglesIn('ell.obj', `${outline.join('')}f 1 2 3 4 5 6\n`);
    const areas = [0, 3, 6, 9].map(
      (at) =>
        cross(
          subtract(vectorAt(corners, at + 1), vectorAt(corners, at)),
          subtract(vectorAt(corners, at + 2), vectorAt(corners, at)),
        )[1] /
        (-2 * side),
    );
    expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
    expect(areas.reduce((sum, area) => sum + area)).toBe(3);
  });

  test('keeps vertex colours through an export', async () => {
    const { data } = await read(file('colour.obj', 'v 0 0 0 1 0 0.2\nv 1 0 0 0 1 0\nv 0 1 0 0.4 0.4 1\nf 1 2 3\n'));
    for (const name of ['colour.ply', 'again.obj']) {
      expect(await valuesOf((await read((await write(data, name)).path)).data, 'color')).toEqual([
        255, 0, 51, 0, 255, 0, 102, 102, 255,
      ]);
    }
    expect((await write(data, 'colour.stl')).warnings).toEqual(['STL cannot hold color; PLY can']);
  });

  test('with no faces is a cloud', async () => {
    const { data } = await read(file('points.obj', 'v 1 2 3\nv 4 5 6.25\n'));
    expect(await valuesOf(data, 'position')).toEqual([1, 2, 3, 4, 5, 6.25]);
  });

  test.each([
    ['v 0 0 0\nf 1 1 9\nf 1 1 1', 'line 2: a face uses vertex 9, but the file has 1 vertex'],
    ['v 0 0 0\nf 0 1 1', 'line 2: a face uses vertex 0, which does not exist'],
    ['v 0 0 0\nv 1 1', 'line 2: the file is cut short'],
    ['v 0 0 0\nf 1 1', 'line 2: a face has only 2 vertices'],
    ['Dear reader,\n', 'not an OBJ model'],
  ])('refuses %j', async (text, message) => {
    await expect(read(file('bad.obj', text))).rejects.toThrow(message);
  });
});

describe('binary STL', async () => {
  const whole = readFileSync((await write(await buildMesh(newJob(), cube()), 'cube.stl')).path);
  const edited = (change) => {
    const bytes = Buffer.from(whole);
    change(bytes);
    return bytes;
  };

  test.each([
    ['a header that begins with "solid"', edited((bytes) => bytes.write('solid cube')), 0],
    ['a header that begins like UTF-16', edited((bytes) => bytes.writeUInt16LE(0xfeff)), 0],
    ['a count of zero', edited((bytes) => bytes.writeUInt32LE(0, 80)), 1],
    ['too low a count', edited((bytes) => bytes.writeUInt32LE(5, 80)), 1],
    ['too high a count', edited((bytes) => bytes.writeUInt32LE(36, 80)), 1],
    ['padding as long as two triangles', Buffer.concat([whole, Buffer.alloc(100)]), 1],
    ['bytes after the end', Buffer.concat([edited((bytes) => bytes.write('solid')), Buffer.from('\r\n')]), 1],
  ])('reads with %s', async (_, bytes, warningCount) => {
    const { data, warnings } = await read(file('odd.stl', bytes));
    expect([data.triangleCount, data.vertexCount, warnings.length]).toEqual([12, 8, warningCount]);
  });

  test('refuses four billion triangles in a small file', async () => {
    await expect(
      read(
        file(
          'huge.stl',
          edited((bytes) => bytes.writeUInt32LE(4e9, 80)),
        ),
      ),
    ).rejects.toThrow('promises 4,000,000,000 triangles, but it holds 12');
  });
});

test('a text STL may hold several solids', async () => {
  expect(await trianglesIn('two.stl', TEXTS.stl + TEXTS.stl)).toEqual([...SQUARE, ...SQUARE]);
});

describe('OFF', () => {
  const rows = (...extras) =>
    ['0 0 0', '1.5 0 0', '1.5 2 0', '0 2 0'].map((row, at) => `${row} ${extras[at] ?? extras[0]}\n`).join('');

  test.each([
    ['comments', TEXTS.off.replace('OFF\n', '# a square\nOFF # so\n# counts\n').replace('2 0\n', '2 0 # corner\n')],
    ['counts on the first line', TEXTS.off.replace('OFF\n', 'OFF ')],
    ['counts joined to the keyword', TEXTS.off.replace('OFF\n', 'OFF')],
    ['no count of edges', TEXTS.off.replace('4 1 0', '4 1')],
  ])('reads with %s', async (_, text) => {
    expect(await trianglesIn('odd.off', text)).toEqual(SQUARE);
  });

  test.each([
    ['255 0 51 255', [255, 0, 51]],
    ['1.0 0.0 0.2 1.0', [255, 0, 51]],
    ['255 0 51', [255, 0, 51]],
    ['1 0 1 128', [1, 0, 1, 128]],
  ])('reads and writes normals and the colour %s', async (words, color) => {
    const { data } = await read(file('c.off', `CNOFF\n4 1 0\n${rows(`0 0.6 0.8 ${words}`)}4 0 1 2 3\n`));
    for (const mesh of [data, (await read((await write(data, 'again.off')).path)).data]) {
      expect(await valuesOf(mesh, 'color')).toEqual(Array(4).fill(color).flat());
      expect((await valuesOf(mesh, 'normal')).slice(0, 3)).toEqual([0, 0.6, 0.8].map(Math.fround));
    }
  });

  test("makes materials of a few faces' colours, and writes them back", async () => {
    const { data } = await read(file('f.off', `OFF\n4 2 0\n${rows('')}3 0 1 2 255 0 0\n3 0 2 3 0 0 255 51\n`));
    for (const { materials } of [data, (await read((await write(data, 'again.off')).path)).data])
      expect(materials.map(({ color }) => color)).toEqual([
        [1, 0, 0, 1],
        [0, 0, 1, 0.2],
      ]);
  });

  test("makes an attribute of many faces' colours", async () => {
    const faces = Array.from({ length: 300 }, (_, face) => `3 0 1 2 ${face % 256} ${face >> 8} 9\n`);
    const { data } = await read(file('many.off', `OFF\n4 300 0\n${rows('')}${faces.join('')}`));
    expect((await cornerValuesOf(data, 'color')).slice(-9)).toEqual([43, 1, 9, 43, 1, 9, 43, 1, 9]);
  });

  test('gives back a random mesh bit for bit', async () => {
    const random = seededRandom(3);
    const mesh = await buildMesh(newJob(), soup(Float32Array.from({ length: 9 * 12_000 }, () => random() - 0.5)));
    const { data } = await read((await write(mesh, 'random.off')).path);
    expect(countDifferences(await trianglesOf(data), await trianglesOf(mesh))).toBe(0);
  });

  test.each([
    ['4 0 1 2 3', '4 0 1 2 4', 'line 7: a face uses vertex 4, but the file has 4 vertices'],
    ['4 1 0', '4000000000 1 0', 'promises 4,000,000,000 vertices and 1 face'],
    ['4 1 0', '4 2 0', 'promises 2 faces, but it holds 1'],
    ['OFF', 'OFF BINARY', 'binary OFF is not supported'],
  ])('refuses %j changed to %j', async (from, to, message) => {
    await expect(read(file('bad.off', TEXTS.off.replace(from, to)))).rejects.toThrow(message);
  });
});

describe('PLY', () => {
  test('takes big-endian data, other orders and types, and extra elements', async () => {
    const header = `ply\nformat binary_big_endian 1.0\nelement note 1\nproperty list uchar short words\nelement face 1\nproperty uchar flag\nproperty list ushort uint vertex_index\nelement vertex 4\nproperty short z\nproperty float heat\nproperty double x\nproperty uint8 y\nend_header\n`;
    const rows = [
      [0, 0],
      [1.5, 0],
      [1.5, 2],
      [0, 2],
    ].map(([x, y], index) => {
      const row = Buffer.alloc(15);
      row.writeFloatBE(index / 4, 2);
      row.writeDoubleBE(x, 6);
      row[14] = y;
      return row;
    });
    const face = Buffer.from([9, 0, 4, ...[0, 1, 2, 3].flatMap((index) => [0, 0, 0, index])]);
    const { data, warnings } = await read(
      file('big.ply', Buffer.concat([Buffer.from(header), Buffer.from([1, 0, 7]), face, ...rows])),
    );
    expect(await trianglesOf(data)).toEqual(SQUARE);
    expect(await valuesOf(data, 'heat')).toEqual([0, 0.25, 0.5, 0.75]);
    expect(warnings).toEqual(['not read from the file: "note" rows and face "flag"']);
  });

  test('takes triangle strips', async () => {
    const text = TEXTS.ply.replace('element face', 'element tristrips').replace('4 0 1 2 3', '5 1 2 0 3 -1');
    expect(await trianglesIn('strips.ply', text)).toEqual([1.5, 0, 0, 1.5, 2, 0, 0, 0, 0, 0, 0, 0, 1.5, 2, 0, 0, 2, 0]);
  });

  test.each([
    ['4 0 1 2 3', '4 0 1 2 4', 'line 14: face 0 uses vertex 4, but the file has 4 vertices'],
    ['vertex 4', 'vertex 4000000000', 'promises 4,000,000,000 "vertex" rows'],
    ['1.5 2 0', '1.5 2 0 7', 'line 12: the line has more values than the header lists'],
    ['float z', 'float w', 'no "z" property'],
    ['float z', 'quad z', 'line 6: "property quad z" is not a PLY property'],
  ])('refuses %j changed to %j', async (from, to, message) => {
    await expect(read(file('bad.ply', TEXTS.ply.replace(from, to)))).rejects.toThrow(message);
  });
});

test.each([
  ['empty.stl', '', 'the file is empty'],
  ['photo.ply', '\xff\xd8\xff\xe0 and so on', 'this is a JPEG image'],
  ['notes.doc', 'hello', 'this is not a known format'],
  ['notes.stl', 'hello', 'not an STL file'],
  ['notes.las', 'hello', 'not a LAS file'],
  ['cut.ply.gz', gzipSync(TEXTS.ply).subarray(0, 60).toString('latin1'), 'the gzip data is damaged or cut short'],
  ['bomb.obj.gz', gzipSync(Buffer.alloc(100e6, 32)).toString('latin1'), 'the gzip data expands more than 250 times'],
])('%s is refused by name and cause', async (name, content, cause) => {
  await expect(read(file(name, Buffer.from(content, 'latin1')))).rejects.toThrow(`${name}: ${cause}`);
});
