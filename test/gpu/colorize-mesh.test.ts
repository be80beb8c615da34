import { readFileSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';
import { describe, expect, test } from 'vitest';
import { getBlob } from '../../compute/core/store.ts';
import { readPhoto } from '../../compute/formats/photos/read-photo.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { loadCoordinates } from '../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { GPUS } from '../support/backends.ts';
import { shadeGlb } from '../support/baked.ts';
import { camerasAt, colorized, FOCAL, HEIGHT, WIDTH } from '../support/colorized.ts';
import { valuesOf } from '../support/contents.ts';
import { paint, pngOf, tiffOf } from '../support/photos.ts';
import { joined, sheet } from '../support/shapes.ts';
import { file, newJob, store, write } from '../support/workspace.ts';

const [EAST, NORTH] = [500_000, 5_400_000];
const cameras = camerasAt({ a: [EAST, NORTH, 10] });
const floor = (cuts) => sheet(cuts, (u, v) => [EAST + 12 * u - 6, NORTH + 8 * v - 4, 0]);
/** Halfway up, so that it hides a square twice its size. */
const canopy = sheet(1, (u, v) => [EAST + 2 * u - 1, NORTH + 2 * v - 1, 5]);
const placeOf = ([x, y, z]) => [
  WIDTH / 2 + (FOCAL * (x - EAST)) / (10 - z),
  HEIGHT / 2 - (FOCAL * (y - NORTH)) / (10 - z),
];
const ramp = (u, v) => [2 * u + 20, 2 * v + 50, 77];
const picture = { 'a.png': pngOf(WIDTH, HEIGHT, ramp) };
const heat = {
  'a.tif': tiffOf(
    WIDTH,
    HEIGHT,
    paint(Float32Array, WIDTH, HEIGHT, (u) => [u / 2]),
  ),
};
/** Undefined beside the shadow's edge. */
const isHidden = ([x, y, z]) => {
  const reach = Math.max(Math.abs(x - EAST), Math.abs(y - NORTH));
  return z < 1 && (Math.abs(reach - 2) < 0.3 ? undefined : reach < 2);
};
const triples = (values) => Array.from({ length: values.length / 3 }, (_, at) => [...values.slice(3 * at, 3 * at + 3)]);

function expectColors(points, colors, hiddenColor, bound) {
  const errors = points.map((point, at) => {
    const truth = { true: hiddenColor, false: ramp(...placeOf(point)), undefined: colors[at] }[isHidden(point)];
    return Math.max(...truth.map((value, c) => Math.abs(value - colors[at][c])));
  });
  expect(points.filter(isHidden).length).toBeGreaterThan(20);
  expect(Math.max(...errors)).toBeLessThan(bound);
}

const texelsOf = async (data) => {
  const { path } = await write(data, 'textured.glb');
  expect((await validateBytes(new Uint8Array(readFileSync(path)))).issues.numErrors).toBe(0);
  const shaded = await shadeGlb(path, 1000);
  return [shaded.map(({ point }) => point.toArray()), shaded.map(({ color }) => color)];
};

describe.each([GPUS[1], { name: 'the CPU', gpu: undefined }])('on $name', ({ gpu }) => {
  test("a mesh's vertices take colours, except where the mesh hides them", async () => {
    const mesh = await buildMesh(newJob(), joined(floor(24), canopy));
    const { data } = await colorized({ cloud: mesh, cameras }, picture, {}, { gpu });
    expectColors(triples(await loadCoordinates(store, data)), triples(await valuesOf(data, 'color')), [0, 0, 0], 0.51);
  });

  test('a mesh hides the points of a cloud', async () => {
    const { points } = floor(40);
    const cloud = await buildCloudFromColumns(newJob(), Float64Array.from(points));
    const { data } = await colorized(
      { cloud, cameras, occluder: await buildMesh(newJob(), canopy) },
      picture,
      {},
      { gpu },
    );
    expectColors(triples(points), triples(await valuesOf(data, 'color')), [0, 0, 0], 0.51);
  });
});

describe('a texture', () => {
  const textured = async (raw, images, parameters = {}) =>
    colorized({ cloud: await buildMesh(newJob(), raw), cameras }, images, { textureSize: 128, ...parameters });

  test('holds the photo on four triangles, and is grey where they are hidden', async () => {
    const { data, facts } = await textured(joined(floor(1), canopy), picture);
    expectColors(...(await texelsOf(data)), [128, 128, 128], 1.5);
    expect(Math.abs(facts.texturedShare - 0.84)).toBeLessThan(0.02);
  });

  test('keeps the colours that the mesh had where it is hidden', async () => {
    const raw = joined(floor(1), canopy);
    const bytes = new Uint8Array(raw.points.length).map((_, at) => [10, 200, 30][at % 3]);
    const { data } = await textured(
      { ...raw, columns: [{ name: 'color', type: 'uint8', components: 3, bytes }] },
      picture,
    );
    expectColors(...(await texelsOf(data)), [10, 200, 30], 1.5);
  });

  test('of temperatures has them at its vertices, and in a TIFF of its layout', async () => {
    const { data, files, facts } = await textured(floor(4), heat, { fields: 'heat', maps: '/maps' });
    const [points, values] = [triples(await loadCoordinates(store, data)), await valuesOf(data, 'heat')];
    expect(Math.max(...points.map((point, at) => Math.abs(values[at] - placeOf(point)[0] / 2)))).toBeLessThan(1e-3);
    expect(facts.textureRange.map(Math.round)).toEqual([5, 35]);
    const { raster } = await readPhoto(
      nodeFiles,
      file(files[0].name, await getBlob(store, files[0].content, Uint8Array)),
    );
    const uvs = await valuesOf(data, 'uv');
    const texelAt = (at) => 128 * Math.floor(128 * (1 - uvs[2 * at + 1])) + Math.floor(128 * uvs[2 * at]);
    expect(Math.max(...values.map((value, at) => Math.abs(raster.samples[texelAt(at)] - value)))).toBeLessThan(0.3);
    const [places, colors] = await texelsOf(data);
    const greensAt = (side) => colors.filter((_, at) => side * (places[at][0] - EAST) > 5).map(([, green]) => green);
    expect(Math.min(...greensAt(1)) - Math.max(...greensAt(-1))).toBeGreaterThan(150);
  });

  test('is refused for a cloud', async () => {
    const cloud = await buildCloudFromColumns(newJob(), Float64Array.from(floor(2).points));
    await expect(colorized({ cloud, cameras }, picture, { texture: true })).rejects.toThrow(/needs a mesh/);
  });
});
