import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { bytesOf } from '../../compute/core/scalars.ts';
import { getBlob } from '../../compute/core/store.ts';
import { makeMeshCopy } from '../../compute/display/mesh-copy.ts';
import { renderPreview } from '../../compute/display/preview/render-preview.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { loadMesh, storeMesh } from '../../compute/geometry/mesh.ts';
import { vectorAt } from '../../compute/geometry/vector.ts';
import { cube } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

async function copyOfCube(name, type, values, components = 1, cuts = 1) {
  const columns = [{ name, type, components, bytes: bytesOf(values) }];
  const copy = await makeMeshCopy(newJob(), await buildMesh(newJob(), { ...cube(cuts), columns }), { colorBy: name });
  const bytes = await getBlob(store, copy.colors, Uint8Array);
  return { ...copy, colors: Array.from({ length: bytes.length / 3 }, (_, vertex) => vectorAt(bytes, vertex)) };
}

async function twoColorCube() {
  const materials = [
    [1, 0, 0, 1],
    [0, 0, 1, 1],
  ].map((color) => ({ name: `${color}`, color, textures: {} }));
  const triangleMaterials = new Uint16Array(12).map((_, triangle) => Number(triangle % 4 === 1));
  return storeMesh(store, {
    ...(await loadMesh(store, await buildMesh(newJob(), cube()))),
    materials,
    triangleMaterials,
  });
}

test('distances run from blue to red, and their histogram leaves out what is not finite', async () => {
  const { colors, histogram } = await copyOfCube(
    'distance',
    'float32',
    Float32Array.of(0, 48, 0.5, 1.5, 24, 47.5, NaN, Infinity),
  );
  expect(colors.slice(0, 2).map((color) => color.indexOf(Math.max(...color)))).toEqual([2, 0]);
  expect(histogram.flatMap((count, bin) => Array(count).fill(bin))).toEqual([0, 0, 1, 24, 47, 47]);
});

test('patches with nearby numbers get clearly different colours', async () => {
  const { colors } = await copyOfCube(
    'patch',
    'uint32',
    new Uint32Array(56).map((_, vertex) => vertex),
    1,
    3,
  );
  expect(new Set(colors.map(String)).size).toBe(56);
  for (const [patch, color] of colors.slice(1).entries())
    expect(Math.hypot(...color.map((value, c) => value - colors[patch][c]))).toBeGreaterThan(100);
});

test('normals are used unless one has no length', async () => {
  const normals = new Float32Array(24).fill(1);
  expect((await copyOfCube('normal', 'float32', normals, 3)).normals.bytes).toBe(96);
  expect((await copyOfCube('normal', 'float32', normals.fill(0, 3, 6), 3)).normals).toBeUndefined();
});

test('triangles are grouped by material, and a wireframe has each edge once', async () => {
  const { byMaterial, edges } = await makeMeshCopy(newJob(), await twoColorCube(), { hasWireframe: true });
  expect(byMaterial.counts).toEqual([9, 3]);
  expect([...(await getBlob(store, byMaterial.indices, Uint32Array))]).toEqual(
    [0, 2, 3, 4, 6, 7, 8, 10, 11, 1, 5, 9].flatMap((triangle) => vectorAt(cube().indices, triangle)),
  );
  const ends = await getBlob(store, edges, Uint32Array);
  const names = Array.from({ length: ends.length / 2 }, (_, edge) => `${ends.slice(2 * edge, 2 * edge + 2).sort()}`);
  expect([names.length, new Set(names).size]).toEqual([18, 18]);
});

test("a preview has the materials' colours", async () => {
  const { data, channels } = decode(await renderPreview(newJob(), [{ data: await twoColorCube() }], 'z'));
  for (const channel of [0, 2]) {
    const pure = data.filter((value, at) => at % channels === channel && value > 60 && data[at - channel + 1] === 0);
    expect(pure.length).toBeGreaterThan(10_000);
  }
});

test('no-data is grey, unseen points are red, and classes have their usual colours', async () => {
  const values = (...some) => Float32Array.from({ length: 8 }, (_, at) => some[at] ?? 1);
  expect((await copyOfCube('heat', 'float32', values(NaN, 0))).colors[0]).toEqual([128, 128, 128]);
  const [[red, green]] = (await copyOfCube('views', 'float32', values(0, 5))).colors;
  expect(red).toBeGreaterThan(4 * green);
  const { colors, histogram } = await copyOfCube('scalar_Classification', 'float32', values(5, 9, 200));
  expect(colors.slice(0, 2).map((color) => color.indexOf(Math.max(...color)))).toEqual([1, 2]);
  expect([histogram.length, histogram[0], histogram[199]]).toEqual([200, 5, 1]);
});
