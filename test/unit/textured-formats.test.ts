import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decode, encode } from 'fast-png';
import jpeg from 'jpeg-js';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { describe, expect, test } from 'vitest';
import { getBlob } from '../../compute/core/store.ts';
import { decodeImage } from '../../compute/formats/images/codecs.ts';
import { shrinkImageFile } from '../../compute/formats/images/shrink.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import {
  cornerValuesOf,
  EVERY_FACTOR,
  imageOf,
  near,
  png,
  QUARTERS,
  SQUARE_LINES,
  TWO_MATERIAL_CORNERS,
  TWO_MATERIAL_UVS,
  triangleMaterialsOf,
  twoMaterialObj,
} from '../support/textured.ts';
import { file, folder, read, store, write } from '../support/workspace.ts';

const square = (await read(twoMaterialObj('square'))).data;
const ELL = [
  [2, 1],
  [1, 1],
  [1, 2],
  [0, 2],
  [0, 0],
  [2, 0],
];

function readWithMtl(mtl, statement = 'mtllib one.mtl') {
  file('model/one.mtl', mtl);
  return read(file('model/mesh.obj', `${statement}\n${SQUARE_LINES}usemtl a\nf 1/1 2/2 3/3 4/4\n`));
}

/** For a mesh whose texture coordinates were written equal to x and y. */
async function expectUvsToFollowCorners(data) {
  expect(await cornerValuesOf(data, 'uv')).toEqual((await trianglesOf(data)).filter((_, at) => at % 3 < 2));
}

describe('reading OBJ', () => {
  test('splits only the vertex on a seam, and keeps the others in place', async () => {
    expect([...(await getBlob(store, square.indices, Uint32Array))]).toEqual([0, 1, 2, 4, 2, 3]);
    expect(await trianglesOf(square)).toEqual(TWO_MATERIAL_CORNERS);
    expect(await cornerValuesOf(square, 'uv')).toEqual(TWO_MATERIAL_UVS);
    expect(await triangleMaterialsOf(square)).toEqual([0, 1]);
    expect(square.materials).toMatchObject([
      { name: 'photo', textures: { color: { name: 'quarters.png', mediaType: 'image/png' } } },
      { name: 'paint', color: [0.2, 0.4, 0.6, 1] },
    ]);
  });

  test('does not split where equal values are written twice', async () => {
    const { data } = await read(
      file('twice.obj', `${SQUARE_LINES}vt -0 0\nvt 1 1 0\nf 1/1 2/2 3/3\nf 1/-2 3/-1 4/4\n`),
    );
    expect(data.vertexCount).toBe(4);
    await expectUvsToFollowCorners(data);
  });

  test('gives the tip of a fan a vertex for each of its distinct values', async () => {
    const lines = Array.from({ length: 6000 }, (_, i) => `vt ${i % 3000} 0\nf 1/-1 2/1 3/1\n`);
    const { data } = await read(file('fan.obj', `v 0 0 0\nv 1 0 0\nv 0 1 0\n${lines.join('')}`));
    expect(data.vertexCount).toBe(3002);
    expect((await cornerValuesOf(data, 'uv')).filter((_, at) => at % 6 === 0)).toEqual(lines.map((_, i) => i % 3000));
  });

  test("keeps a concave polygon's texture coordinates with their corners", async () => {
    const lines = [...ELL.map(([x, y]) => `v ${x} ${y} 0\n`), ...ELL.map(([x, y]) => `vt ${x} ${y}\n`).reverse()];
    await expectUvsToFollowCorners((await read(file('ell.obj', `${lines.join('')}f 1/6 2/5 3/4 4/3 5/2 6/1\n`))).data);
  });

  test('scales normals to unit length, and takes missing ones from the triangles', async () => {
    const { data } = await read(file('normals.obj', `${SQUARE_LINES}vn 0 2 0\nf 1 3 2\nf 1//1 3//1 4//1\n`));
    expect(await cornerValuesOf(data, 'normal')).toEqual(
      near([0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 1, 0, 0, 1, 0, 0, 1, 0]),
    );
  });

  test('leaves out texture coordinates that the file does not have', async () => {
    const { data, warnings } = await read(file('short.obj', `${SQUARE_LINES}f 1/1 2/2 3/5\n`));
    expect([data.attributes, warnings]).toEqual([
      [],
      ['left out the texture coordinates: faces use some that the file does not have'],
    ]);
  });

  test("keeps each triangle's material when others are dropped", async () => {
    const faces = 'usemtl photo\nf 1 2 5\nusemtl paint\nf 1 2 3\nusemtl photo\nf 1 3 4\n';
    const { data } = await read(file('square/nan.obj', `mtllib square.mtl\n${SQUARE_LINES}v nan 0 0\n${faces}`));
    expect(await triangleMaterialsOf(data)).toEqual([1, 0]);
  });
});

describe('reading MTL', () => {
  file('model/Maps/My Photo #1.PNG', QUARTERS);
  file('above.png', QUARTERS);
  file('model/notes.png', 'not for export');

  test.each([
    'Maps/My Photo #1.PNG',
    '.\\maps\\my photo #1.png',
    'C:\\Users\\Ann\\scan\\Maps\\My Photo #1.PNG',
    '\\\\server\\share\\Maps\\My Photo #1.PNG',
    '"Maps/My Photo #1.PNG" # quoted',
    '-bm 0.5 -s 1 1 1 -o 0 0 -blendu off Maps/My Photo #1.PNG',
    '../above.png',
  ])('finds the texture %s', async (name) => {
    const { data, warnings } = await readWithMtl(`newmtl a\r\n\tMAP_KD ${name}\r\n`);
    expect([await imageOf(data.materials[0].textures.color), warnings]).toEqual([Buffer.from(QUARTERS), []]);
  });

  test.each([
    ['map_Kd gone.png', 'left out the texture "gone.png": the file is missing'],
    [`map_Kd ${join(folder, 'above.png')}`, 'left out the texture "above.png": the file is missing'],
    ['map_Kd notes.png', 'left out the texture "notes.png": it is not a PNG, JPEG'],
    ['map_Kd Maps', 'left out the texture "Maps": is a folder'],
    ['map_Ks ../above.png', '"map_ks" textures are not read'],
    ['bump ../above.png', 'left out the bump map "above.png"'],
  ])('warns and goes on (%#)', async (line, warning) => {
    const { data, warnings } = await readWithMtl(`newmtl a\n${line}\n`);
    expect([data.materials[0].textures, warnings]).toEqual([{}, [expect.stringContaining(warning)]]);
  });

  test.each([
    ['newmtl a', 'mtllib gone.mtl', 'the material file "gone.mtl" is missing'],
    ['newmtl a\nKd 1 x 1\n', 'mtllib one.mtl', 'the material file "one.mtl" is not read: line 2: "x" is not a number'],
    ['newmtl b', 'mtllib one.mtl', 'no material file defines "a"'],
  ])('opens the mesh without materials for %j and %j', async (mtl, statement, warning) => {
    const { data, warnings } = await readWithMtl(mtl, statement);
    expect([data.triangleCount, data.materials, warnings]).toEqual([2, undefined, [warning]]);
  });

  test.each([
    ['Kd 0,5\nTr 0.25', { color: [0.5, 0.5, 0.5, 0.75], alphaMode: 'blend' }],
    ['Tr 1', { color: [1, 1, 1, 1] }],
    [
      'd 0.5\nTr 0.1\nKe 1 0 0\nPm 1\nPr 0.5',
      { color: [1, 1, 1, 0.5], emissive: [1, 0, 0], metallic: 1, roughness: 0.5 },
    ],
    [
      'Kd 0 0 0\nmap_Kd -clamp on ../above.png',
      { color: [1, 1, 1, 1], textures: { color: { wrap: ['clamp', 'clamp'] } } },
    ],
    ['map_Bump flat.png -bm 2', { normalScale: 2, textures: { normal: { name: 'flat.png' } } }],
  ])('understands %j', async (lines, expected) => {
    file(
      'model/flat.png',
      png(2, 2, () => [128, 128, 255]),
    );
    file('model/other one.mtl', 'newmtl b\n');
    const { data, warnings } = await readWithMtl(`newmtl a\n${lines}\n`, 'mtllib other one.mtl ONE.mtl');
    expect([data.materials, warnings]).toMatchObject([[expected], []]);
  });
});

describe('writing OBJ', () => {
  test('shares positions across seams, and gives three.js the same corners and materials', async () => {
    const { path, warnings } = await write(square, 'out/my scan#2.obj');
    expect([readdirSync(dirname(path)).sort(), warnings]).toEqual([
      ['my scan#2.obj', 'my_scan_2.mtl', 'my_scan_2_obj_1.png'],
      [],
    ]);
    const text = readFileSync(path, 'utf8');
    expect(text.match(/^v /gm)).toHaveLength(4);
    const { geometry, material } = new OBJLoader().parse(text).children[0];
    expect([...geometry.attributes.position.array]).toEqual(TWO_MATERIAL_CORNERS);
    expect([...geometry.attributes.uv.array]).toEqual(TWO_MATERIAL_UVS);
    expect(material.map(({ name }) => name)).toEqual(['photo', 'paint']);
    expect(
      new MTLLoader().parse(readFileSync(join(folder, 'out/my_scan_2.mtl'), 'utf8'), '').materialsInfo,
    ).toMatchObject({
      photo: { map_kd: 'my_scan_2_obj_1.png' },
      paint: { kd: [0.2, 0.4, 0.6] },
    });
    expect(readFileSync(join(folder, 'out/my_scan_2_obj_1.png'))).toEqual(Buffer.from(QUARTERS));
  });

  test('keeps materials of one name apart', async () => {
    const materials = square.materials.map((material) => ({ ...material, name: 'same\nname' }));
    const { data } = await read((await write({ ...square, materials }, 'same.obj')).path);
    expect(data.materials.map(({ color }) => color[0])).toEqual([1, 0.2]);
  });
});

describe('PLY', () => {
  const header = (comments, vertexLines, faceLines) =>
    `ply\nformat ascii 1.0\n${comments}element vertex 6\nproperty float x\nproperty float y\nproperty float z\n${vertexLines}element face 1\nproperty list uchar int vertex_indices\n${faceLines}end_header\n`;
  const withList = (list) =>
    `${header('comment TextureFile  quarters.png \n', '', 'property list uchar float texcoord\n')}${ELL.map(([x, y]) => `${x} ${y} 0\n`).join('')}6 0 1 2 3 4 5 ${list}\n`;

  test("reads a face's texture coordinates and the header's texture", async () => {
    const { data, warnings } = await read(file('square/ell.ply', withList(`12 ${ELL.flat().join(' ')}`)));
    await expectUvsToFollowCorners(data);
    expect([await imageOf(data.materials[0].textures.color), warnings]).toEqual([Buffer.from(QUARTERS), []]);
  });

  test('refuses a list of the wrong length', async () => {
    await expect(read(file('square/bad.ply', withList('2 0 0')))).rejects.toThrow(
      'line 18: face 0 has 6 vertices, but 2 "texcoord" values',
    );
  });

  test.each([
    ['float', 's', 't'],
    ['double', 'u', 'v'],
    ['float', 'texture_u', 'texture_v'],
  ])('reads %s %s and %s on vertices', async (type, u, v) => {
    const rows = ELL.map(([x, y]) => `${x} ${y} 0 ${x} ${y}\n`).join('');
    const { data } = await read(
      file('vertex.ply', `${header('', `property ${type} ${u}\nproperty ${type} ${v}\n`, '')}${rows}6 0 1 2 3 4 5\n`),
    );
    expect(data.attributes).toMatchObject([{ name: 'uv', type: 'float32' }]);
    expect(await valuesOf((await read((await write(data, 'again.ply')).path)).data, 'uv')).toEqual(ELL.flat());
  });

  test.each([{}, { text: true }])(
    'is written with shared positions and corners that three.js reads (%j)',
    async (options) => {
      const { path } = await write(square, 'ply/square.ply', options);
      const bytes = readFileSync(path);
      expect(bytes.toString('latin1')).toMatch(
        /comment TextureFile square_ply_1.png\nelement vertex 4\n.*list uchar float texcoord\nproperty int texnumber\n/s,
      );
      const { attributes } = new PLYLoader().parse(new Uint8Array(bytes).buffer);
      expect([[...attributes.position.array], [...attributes.uv.array]]).toEqual([
        TWO_MATERIAL_CORNERS,
        TWO_MATERIAL_UVS,
      ]);
      const { data } = await read(path);
      expect(await cornerValuesOf(data, 'uv')).toEqual(TWO_MATERIAL_UVS);
      expect([await triangleMaterialsOf(data), data.materials.map(({ textures }) => 'color' in textures)]).toEqual([
        [0, 1],
        [true, false],
      ]);
    },
  );
});

test.each([
  [
    'obj',
    {},
    [
      "OBJ cannot hold the materials' occlusion maps, texture transparency, double-sidedness and unlit shading; GLB can",
    ],
  ],
  [
    'ply',
    {},
    [
      expect.stringMatching(
        /^PLY cannot hold the materials' occlusion maps, colours, metallic and roughness values, emission/,
      ),
    ],
  ],
  [
    'stl',
    { compress: true },
    [
      'STL is written without compression; GLB has it',
      'STL cannot hold uv and normal; PLY can',
      'STL cannot hold materials or textures; GLB and OBJ can',
    ],
  ],
])('%s %j says what it leaves out', async (extension, options, expected) => {
  const [photo, paint] = square.materials;
  const materials = [photo, { ...paint, ...EVERY_FACTOR, textures: { occlusion: photo.textures.color } }];
  expect((await write({ ...square, materials }, `lossy.${extension}`, options)).warnings).toEqual(expected);
});

describe('shrinking textures', () => {
  const shrunk = async (image, side, holdsColors) => [...decode(await shrinkImageFile(image, side, holdsColors)).data];

  test('weighs each pixel by the area that it covers', async () => {
    expect(
      await shrunk(
        png(3, 1, (x) => [[30, 90, 240][x]]),
        2,
        false,
      ),
    ).toEqual([50, 50, 50, 190, 190, 190]);
  });

  test('averages colours as light, and ignores the colour of clear pixels', async () => {
    expect(
      await shrunk(
        png(4, 4, (x, y) => [255 * ((x + y) % 2)]),
        1,
        true,
      ),
    ).toEqual([188, 188, 188]);
    expect(
      await shrunk(
        png(2, 1, (x) => (x ? [255, 0, 0, 200] : [0, 255, 0, 0])),
        1,
        true,
      ),
    ).toEqual([255, 0, 0, 100]);
  });

  test('keeps a JPEG a JPEG of the same shape, and leaves a small image alone', async () => {
    const image = jpeg.encode(
      { width: 64, height: 32, data: Buffer.alloc(4 * 64 * 32, Buffer.from([200, 100, 50, 255])) },
      95,
    ).data;
    const { width, height, data } = jpeg.decode(await shrinkImageFile(image, 16, true));
    expect([width, height, ...data.subarray(0, 3)]).toEqual([16, 8, ...near([200, 100, 50], -1)]);
    expect(await shrinkImageFile(image, 64, true)).toBe(image);
  });

  test.each([
    [{ depth: 16, channels: 2, data: Uint16Array.of(65_535, 0, 257, 514) }, [255, 255, 255, 0, 1, 1, 1, 2]],
    [{ depth: 1, channels: 1, data: Uint8Array.of(0b0100_0000) }, [0, 0, 0, 255, 255, 255, 255, 255]],
    [
      {
        channels: 1,
        data: Uint8Array.of(1, 0),
        palette: [
          [1, 2, 3],
          [4, 5, 6],
        ],
      },
      [4, 5, 6, 255, 1, 2, 3, 255],
    ],
  ])('decodes other kinds of PNG (%#)', async (image, expected) => {
    expect([...(await decodeImage(encode({ width: 2, height: 1, ...image }))).data]).toEqual(expected);
  });

  test('keeps an image that claims a huge size as it is, and says so', async () => {
    const path = twoMaterialObj('huge');
    const image = Buffer.from(QUARTERS);
    image.writeUInt32BE(2e9, 16);
    file('huge/quarters.png', image);
    const { warnings } = await write((await read(path)).data, 'huge/out.obj', { maxTextureSize: 8 });
    expect(warnings).toEqual([
      expect.stringMatching(/"quarters.png" keeps its size: it has more than 268,435,456 pixels/),
    ]);
    expect(readFileSync(join(folder, 'huge/out_obj_1.png'))).toEqual(image);
  });
});
