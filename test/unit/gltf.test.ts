import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { createEncoderModule } from 'draco3dgltf';
import { validateBytes } from 'gltf-validator';
import { Texture, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { dragon } from '../support/real-files.ts';
import { cube, soup } from '../support/shapes.ts';
import {
  cornerValuesOf,
  EVERY_FACTOR,
  imageOf,
  near,
  QUARTERS,
  TWO_MATERIAL_CORNERS,
  TWO_MATERIAL_UVS,
  triangleMaterialsOf,
  twoMaterialObj,
} from '../support/textured.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const square = (await read(twoMaterialObj('square'))).data;
const dataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
const BUFFER = new Uint8Array(
  Float32Array.of(...[0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0], ...Array(4).fill([0.6, 0, 0.8]).flat()).buffer,
);

/** A strip of two triangles. Accessor 1 is normals, and 2 is the x and y of the positions. */
function strip(change = () => undefined) {
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5 }] }],
    accessors: [
      ['VEC3', 0],
      ['VEC3', 48],
      ['VEC2', 0],
    ].map(([type, byteOffset]) => ({ bufferView: 0, componentType: 5126, count: 4, type, byteOffset })),
    bufferViews: [{ buffer: 0, byteLength: 96, byteStride: 12 }],
    buffers: [{ byteLength: 96, uri: dataUri(BUFFER) }],
  };
  change(json, json.meshes[0].primitives[0]);
  return file('made/strip.gltf', JSON.stringify(json));
}

async function problemsIn(path) {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(path)), {
    externalResourceFunction: async (uri) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
  });
  return issues.messages.filter(({ severity }) => severity < 2);
}

/** Each corner as three.js sees it. Node cannot decode images, so textures are blank. */
async function cornersInThree(path) {
  const loader = new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  const { scene } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  scene.updateMatrixWorld();
  return scene
    .getObjectsByProperty('isMesh', true)
    .flatMap(({ geometry: { index, attributes }, matrixWorld, material }) =>
      [...index.array].map((vertex) => ({
        position: new Vector3().fromBufferAttribute(attributes.position, vertex).applyMatrix4(matrixWorld).toArray(),
        uv: attributes.uv && [attributes.uv.getX(vertex), 1 - attributes.uv.getY(vertex)],
        color: attributes.color && new Vector3().fromBufferAttribute(attributes.color, vertex).toArray(),
        material,
      })),
    );
}

describe('reading', () => {
  test.each([
    [5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]],
    [6, [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0]],
    [4, [0, 0, 0, 1, 0, 0, 0, 1, 0]],
  ])('takes mode %i without indices', async (mode, expected) => {
    const { data, units, up } = await read(strip((_, primitive) => Object.assign(primitive, { mode })));
    expect([await trianglesOf(data), units, up]).toEqual([expected, 'm', 'y']);
  });

  test('applies nested transforms to each instance, and turns mirrored triangles over', async () => {
    const { data } = await read(
      strip((json, primitive) => {
        Object.assign(primitive, { mode: 4, attributes: { POSITION: 0, NORMAL: 1 } });
        json.nodes = [
          { translation: [10, 0, 0], children: [1, 2] },
          { mesh: 0, rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
          { mesh: 0, scale: [-0.75, 2, 1] },
        ];
      }),
    );
    expect(await trianglesOf(data)).toEqual(near([10, 0, 0, 10, 1, 0, 9, 0, 0, 10, 0, 0, 10, 2, 0, 9.25, 0, 0]));
    expect((await cornerValuesOf(data, 'normal')).slice(6, 12)).toEqual(
      near([0, 0.6, 0.8, -Math.SQRT1_2, 0, Math.SQRT1_2]),
    );
  });

  test('places each copy of an instanced node', async () => {
    const { data } = await read(
      strip((json) => {
        json.extensionsUsed = ['EXT_mesh_gpu_instancing'];
        json.nodes = [
          { mesh: 0, scale: [2, 2, 2], extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 0 } } } },
        ];
      }),
    );
    expect([data.triangleCount, data.bounds.max]).toEqual([8, [4, 4, 0]]);
  });

  test('works a texture transform into the coordinates, and finds escaped names', async () => {
    file('made/a b.png', QUARTERS);
    file('made/a b.bin', BUFFER);
    const { data, warnings } = await read(
      strip((json, primitive) => {
        Object.assign(primitive, { material: 0, attributes: { POSITION: 0, TEXCOORD_0: 2 } });
        const extensions = { KHR_texture_transform: { offset: [0.25, 0], scale: [0.5, 0.25] } };
        json.extensionsUsed = Object.keys(extensions);
        json.materials = [
          {
            pbrMetallicRoughness: { baseColorTexture: { index: 0, extensions } },
            normalTexture: { index: 1, extensions },
          },
        ];
        json.textures = [{ source: 0 }, { source: 1 }];
        json.images = [{ uri: 'a%20b.png' }, { uri: 'gone.png' }];
        json.buffers[0].uri = 'a%20b.bin';
      }),
    );
    expect(await valuesOf(data, 'uv')).toEqual([0.25, 1, 0.75, 1, 0.25, 0.75, 0.75, 0.75]);
    expect(await imageOf(data.materials[0].textures.color)).toEqual(Buffer.from(QUARTERS));
    expect(warnings).toEqual(['left out the texture "gone.png": the file is missing']);
  });

  test('opens points alone as a cloud, and warns of lines', async () => {
    const { data, warnings } = await read(
      strip((json, primitive) =>
        Object.assign(json.meshes[0], { primitives: [0, 1].map((mode) => ({ ...primitive, mode })) }),
      ),
    );
    expect([data.pointCount, warnings]).toEqual([4, ["the file's lines are not read"]]);
  });

  file('outside.bin', BUFFER);
  test.each([
    [(json) => Object.assign(json.accessors[0], { count: 4e9 }), 'accessor 0 promises 4,000,000,000 elements'],
    [
      (json) => Object.assign(json.accessors[0], { count: 7e7, bufferView: undefined }),
      'accessor 0 promises 840,000,000 bytes',
    ],
    [(json) => Object.assign(json.bufferViews[0], { byteLength: 1e9 }), 'buffer view 0 lies outside its buffer'],
    [
      (json) => Object.assign(json.buffers[0], { uri: '../outside.bin' }),
      `the buffer "../outside.bin" is not in the model's folder`,
    ],
    [(json) => Object.assign(json.asset, { version: '1.0' }), 'glTF version "1.0" is not supported'],
    [(json) => Object.assign(json, { extensionsRequired: ['ACME_shapes'] }), 'needs the glTF extension ACME_shapes'],
    [(json) => Object.assign(json.nodes[0], { children: [0] }), 'do not form a tree'],
    [(json) => Object.assign(json.nodes[0], { children: [7] }), 'a part that it refers to is missing'],
    [(json) => Object.assign(json, { scenes: [{ nodes: [] }] }), 'the scene holds no triangles or points'],
    [
      (json, primitive) =>
        Object.assign(primitive, {
          indices: json.accessors.push({ bufferView: 0, componentType: 5125, count: 3, type: 'SCALAR' }) - 1,
        }),
      'a triangle uses vertex 1,065,353,216, but its mesh has 4 vertices',
    ],
  ])('refuses a bad file (%#)', async (change, message) => {
    await expect(read(strip(change))).rejects.toThrow(message);
  });

  test('takes Draco compression, and refuses it when damaged', async () => {
    const io = new NodeIO()
      .registerExtensions([KHRDracoMeshCompression])
      .registerDependencies({ 'draco3d.encoder': await createEncoderModule() });
    const document = await io.read((await write(square, 'plain.glb')).path);
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    const bytes = Buffer.from(await io.writeBinary(document));
    const { data, warnings } = await read(file('draco.glb', bytes));
    const corners = async (mesh) => {
      const [points, uvs] = [await trianglesOf(mesh), await cornerValuesOf(mesh, 'uv')];
      const corner = (at) => [...points.slice(3 * at, 3 * at + 3), ...uvs.slice(2 * at, 2 * at + 2)];
      return Array.from({ length: 6 }, (_, at) =>
        corner(at)
          .map((value) => Math.round(64 * value))
          .join(),
      ).sort();
    };
    expect(await corners(data)).toEqual(await corners(square));
    expect([data.materials.length, warnings]).toEqual([2, []]);
    bytes.fill(255, bytes.indexOf('DRACO') + 11, bytes.indexOf('DRACO') + 30);
    await expect(read(file('bad-draco.glb', bytes))).rejects.toThrow('the glTF data is damaged');
  });

  test('refuses a GLB that is cut short at any point', async () => {
    const bytes = readFileSync((await write(square, 'whole.glb')).path);
    for (let length = 4; length < bytes.length; length += 53) {
      await expect(read(file('cut.glb', bytes.subarray(0, length)))).rejects.toThrow('cut.glb: the file is cut short');
    }
  });
});

describe('writing', () => {
  test.each(['my é.glb', 'my é.gltf'])('%s is valid, and gives back every part of a material', async (name) => {
    const [photo, paint] = square.materials;
    const { color } = photo.textures;
    const textures = {
      color: { ...color, wrap: ['clamp', 'mirror'] },
      occlusion: color,
      emissive: color,
      metallicRoughness: color,
    };
    const { path, warnings } = await write(
      { ...square, materials: [{ ...photo, ...EVERY_FACTOR, textures }, paint] },
      name,
    );
    expect([await problemsIn(path), warnings]).toEqual([[], []]);
    const { data } = await read(path);
    expect(await trianglesOf(data)).toEqual(TWO_MATERIAL_CORNERS);
    expect(await cornerValuesOf(data, 'uv')).toEqual(TWO_MATERIAL_UVS);
    expect(await triangleMaterialsOf(data)).toEqual([0, 1]);
    expect(data.materials).toMatchObject([
      { name: 'photo', ...EVERY_FACTOR, textures: { color: { wrap: ['clamp', 'mirror'] } } },
      { name: 'paint', color: near([0.2, 0.4, 0.6, 1]) },
    ]);
    expect(await Promise.all(Object.values(data.materials[0].textures).map(imageOf))).toEqual(
      Array(4).fill(Buffer.from(QUARTERS)),
    );
  });

  test.each([{}, { compress: true }])('gives three.js the same corners and colours (%j)', async (options) => {
    const { path } = await write(square, 'three.glb', options);
    const corners = await cornersInThree(path);
    const expected = [0, 1, 2, 3, 4, 5].map((at) => ({
      position: near(TWO_MATERIAL_CORNERS.slice(3 * at, 3 * at + 3)),
      uv: near(TWO_MATERIAL_UVS.slice(2 * at, 2 * at + 2), 4),
      material: expect.objectContaining({ name: at < 3 ? 'photo' : 'paint' }),
    }));
    expect(corners).toHaveLength(6);
    expect(corners).toEqual(expect.arrayContaining(expected));
    expect([corners[0].material.map?.isTexture, corners[5].material.color.getHexString()]).toEqual([true, '336699']);
    expect(await problemsIn(path)).toEqual([]);
  });

  test.each([{}, { compress: true }])('keeps every shade of vertex colour, as linear light (%j)', async (options) => {
    const shades = Array.from({ length: 258 }, (_, at) => (at + 128) % 256);
    const bytes = Uint8Array.from(shades.flatMap((shade) => [shade, shade, shade]));
    const raw = soup(shades.flatMap((shade, at) => [shade, at % 3, 0]));
    const mesh = await buildMesh(newJob(), {
      ...raw,
      columns: [{ name: 'color', type: 'uint8', components: 3, bytes }],
    });
    const { path } = await write(mesh, 'shades.glb', options);
    expect((await valuesOf((await read(path)).data, 'color')).sort()).toEqual([...bytes].sort());
    expect((await cornersInThree(path)).find(({ position }) => Math.round(position[0]) === 128).color).toEqual(
      near(Array(3).fill(0.21586), 4),
    );
    expect(await problemsIn(path)).toEqual([]);
  });

  test.each([{}, { compress: true }])('keeps survey coordinates (%j)', async (options) => {
    const mesh = await buildMesh(
      newJob(),
      cube(1, ([x, y, z]) => [500_000.123 + 10 * x, 4_500_000.001 + 10 * y, z]),
    );
    const { path } = await write(mesh, 'far.glb', options);
    expect((await read(path)).data.bounds.min).toEqual(near([500_000.123, 4_500_000.001, 0], 5));
    expect(Math.min(...(await cornersInThree(path)).map(({ position }) => position[1]))).toBeCloseTo(4_500_000.001, 5);
  });

  test('compresses a scan to under half, within the rounding that it states', async () => {
    const { data } = await read(dragon(4));
    const plain = await write(data, 'plain.glb');
    const { path, warnings } = await write(data, 'packed.glb', { compress: true });
    expect(readFileSync(path).length).toBeLessThan(readFileSync(plain.path).length / 2);
    expect(warnings).toEqual(['compression rounds the coordinates by up to 0.0000015']);
    const [before, after] = await Promise.all(
      [data, (await read(path)).data].map(async (mesh) => Float64Array.from(await trianglesOf(mesh)).sort()),
    );
    expect(after).toHaveLength(before.length);
    expect(before.reduce((most, value, at) => Math.max(most, Math.abs(value - after[at])), 0)).toBeLessThan(1.55e-6);
  });

  test('keeps exact positions where rounding would join two', async () => {
    const corners = [0, 0, 0, 2 ** -20, 0, 0, 0, 1, 0];
    const { path, warnings } = await write(await buildMesh(newJob(), soup(corners)), 'fine.glb', { compress: true });
    expect([(await trianglesOf((await read(path)).data)).sort(), warnings]).toEqual([corners.sort(), []]);
  });
});
