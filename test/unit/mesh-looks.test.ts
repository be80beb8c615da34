import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Document, NodeIO } from '@gltf-transform/core';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test, vi } from 'vitest';
import { lookUp } from '../../compute/algorithms/sampling/texture-lookup.ts';
import { readGltf } from '../../compute/formats/gltf/read-gltf.ts';
import { openModel } from '../../compute/hosts/node/open-model.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { near, triangleMaterialsOf, twoMaterialObj } from '../support/textured.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const ply = (faceProperties, faces, vertexColors = []) =>
  file(
    'faces.ply',
    `ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z
${vertexColors.length > 0 ? 'property uchar red\nproperty uchar green\nproperty uchar blue\n' : ''}element face 2
property list uchar int vertex_indices\n${faceProperties.map((line) => `property ${line}\n`).join('')}end_header
${['0 0 0', '1 0 0', '1 1 0', '0 1 0', '2 0 0'].map((row, at) => `${row} ${vertexColors[at] ?? ''}\n`).join('')}4 0 1 2 3 ${faces[0]}
3 1 4 2 ${faces[1]}\n`,
  );
const typed = (type, names) => names.split(' ').map((name) => `${type} ${name}`);

describe('PLY face colours', () => {
  const RGB = typed('uchar', 'red green blue');
  const [RED, BLUE] = [
    [1, 0, 0, 1],
    [0, 0, 1, 1],
  ];
  const colorsOf = async (data) => (await triangleMaterialsOf(data)).map((at) => data.materials[at].color);

  test.each([
    ['bytes', RGB, ['255 0 0', '0 0 255']],
    ['floats', typed('float', 'diffuse_red diffuse_green diffuse_blue'), ['1 0 0', '0 0 1']],
    ['16 bits', typed('ushort', 'blue green red'), ['0 0 65535', '65535 0 0']],
    ['an alpha that was never set', typed('uchar', 'r g b a'), ['255 0 0 0', '0 0 255 0']],
    ['white vertices', RGB, ['255 0 0', '0 0 255'], Array(5).fill('255 255 255')],
  ])('are read with %s', async (_, properties, faces, vertexColors) => {
    const { data, warnings } = await read(ply(properties, faces, vertexColors));
    expect([await colorsOf(data), data.attributes, warnings]).toEqual([[RED, RED, BLUE], [], []]);
  });

  test.each([
    ['out.off', {}],
    ['out.ply', {}],
    ['out.ply', { text: true }],
  ])('are written to %s %o', async (name, options) => {
    const { data } = await read(ply(RGB, ['255 0 0', '0 0 255']));
    const { path, warnings } = await write(data, name, options);
    expect([await colorsOf((await read(path)).data), warnings]).toEqual([[RED, RED, BLUE], []]);
  });

  test('give way to painted vertices, and white ones make no material', async () => {
    const { data, warnings } = await read(ply(RGB, ['255 0 0', '0 0 255'], ['1 2 3', ...Array(4).fill('4 5 6')]));
    expect([(await valuesOf(data, 'color')).slice(0, 4), data.materials]).toEqual([[1, 2, 3, 4], undefined]);
    expect(warnings).toEqual([expect.stringContaining("faces' colours are not read")]);
    expect((await read(ply(RGB, ['255 255 255', '255 255 255']))).data.materials).toBeUndefined();
  });
});

describe('ZBrush polypaint', () => {
  const part = (z) => `v 0 0 ${z}\nv 1 0 ${z}\nv 0 1 ${z}\n`;
  const [PAINT, FACE] = ['# a note\n#MRGB ffff000000008000\r\n#MRGB ff0102FE\n# End of MRGB block\n', 'f -3 -2 -1\n'];
  const COLORS = [255, 0, 0, 0, 128, 0, 1, 2, 254];

  test.each([
    ['after the vertices', part(0) + PAINT + FACE, COLORS],
    ['at the end', part(0) + FACE + PAINT, COLORS],
    ['on the second part alone', part(0) + FACE + part(1) + PAINT + FACE, [...Array(9).fill(204), ...COLORS]],
  ])('is read %s', async (_, text, colors) => {
    const { data, warnings } = await read(file('paint.obj', text));
    expect([await valuesOf(data, 'color'), warnings]).toEqual([colors, []]);
  });

  test('is left out if it does not fit the vertices', async () => {
    const { data, warnings } = await read(file('paint.obj', `${part(0)}#MRGB ffff0000\n${FACE}`));
    expect([data.attributes, warnings]).toEqual([[], [expect.stringContaining('#MRGB')]]);
  });
});

describe('glTF', () => {
  const jsonOf = (path) => JSON.parse(readFileSync(path, 'utf8'));

  test('a mesh with no material is written as not metal, and comes back with none', async () => {
    const { data } = await read(file('c.obj', 'v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n'));
    const { path } = await write(data, 'c.gltf');
    const { meshes, materials } = jsonOf(path);
    expect(materials[meshes[0].primitives[0].material].pbrMetallicRoughness).toEqual({ metallicFactor: 0 });
    expect((await read(path)).data.materials).toBeUndefined();
  });

  test('a skinned, morphed mesh is where three.js puts it', async () => {
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)))
      .setAttribute('JOINTS_0', accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0)))
      .setAttribute('WEIGHTS_0', accessor('VEC4', Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.75, 0, 0)))
      .addTarget(
        document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', new Float32Array(9).fill(2))),
      );
    const knee = document.createNode().setTranslation([0, 2, 0]).setRotation([0, 0, 0.6, 0.8]);
    const hip = document.createNode().setTranslation([5, 0, 1]).setScale([2, 2, 2]).addChild(knee);
    const shifted = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
    const skin = document.createSkin().addJoint(hip).addJoint(knee);
    skin.setInverseBindMatrices(accessor('MAT4', Float32Array.from([...shifted(0), ...shifted(-2)])));
    const mesh = document.createMesh().addPrimitive(primitive).setWeights([0.25]);
    const body = document.createNode().setMesh(mesh).setSkin(skin).setScale([0.01, 0.01, 0.01]);
    document.createScene().addChild(body).addChild(hip);
    const bytes = await new NodeIO().writeBinary(document);

    const { scene } = await new GLTFLoader().parseAsync(bytes.slice().buffer, '');
    scene.updateMatrixWorld();
    const seen = scene.getObjectByProperty('isSkinnedMesh', true);
    const truth = [0, 1, 2].flatMap((vertex) =>
      seen.localToWorld(seen.getVertexPosition(vertex, new Vector3())).toArray(),
    );
    expect(await trianglesOf((await read(file('skin.glb', bytes))).data)).toEqual(near(truth));
  });

  test('a NEAREST sampler goes through 3MF and back, and is not blended', async () => {
    const { path } = await write((await read(twoMaterialObj('nearest'))).data, 'nearest/a.gltf');
    const json = jsonOf(path);
    for (const sampler of json.samplers) sampler.magFilter = 9728;
    const { data } = await read(file('nearest/a.gltf', JSON.stringify(json)));
    const again = (await read((await write(data, 'nearest/b.3mf')).path)).data;
    expect(jsonOf((await write(again, 'nearest/c.gltf')).path).samplers).toMatchObject([
      { magFilter: 9728, minFilter: 9728 },
    ]);

    const [pixels, color] = [Uint8Array.of(10, 20, 30, 255, 200, 200, 200, 255), new Float64Array(3)];
    lookUp({ width: 2, height: 1, data: pixels, wrap: ['repeat', 'repeat'], isNearest: true }, 0.45, 0.5, color);
    expect([...color]).toEqual([10, 20, 30]);
  });

  test('a GLB of 3 GB is refused before it is loaded', async () => {
    const head = Buffer.alloc(56);
    head.write('glTF\x02');
    head.write('\x1c\0\0\0JSON{"asset":{"version":"2.0"}} \0\0\0\xc0BIN', 12, 'latin1');
    const source = { size: 56 + 3 * 2 ** 30, read: async (at, into) => into.set(head.subarray(at, at + into.length)) };
    await expect(readGltf(newJob(), source, { path: 'big.glb' })).rejects.toThrow('a buffer is over 2,000 MB');
  });
});

test('a STEP file that runs OpenCascade out of memory is refused', async () => {
  const path = createRequire(import.meta.url).resolve('occt-import-js/test/testfiles/cax-if/as1_pe_203.stp');
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(() => {
    throw new RangeError('no room');
  });
  const opening = openModel(newJob(), path, undefined, { tolerance: 1e-3 }).finally(() => grow.mockRestore());
  await expect(opening).rejects.toThrow('needs more memory');
});
