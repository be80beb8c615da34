import { readFileSync } from 'node:fs';
import { validateBytes } from 'gltf-validator';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { getBlob } from '../../compute/core/store.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { loadCoordinates } from '../../compute/geometry/mesh.ts';
import { bake } from '../../compute/tools/bake/declaration.ts';
import { decimate } from '../../compute/tools/decimate/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { GPUS } from '../support/backends.ts';
import { degreesBetween, normalErrors, shadeGlb } from '../support/baked.ts';
import { dragon } from '../support/real-files.ts';
import { ball, cube, joined, sheet } from '../support/shapes.ts';
import { cornerValuesOf } from '../support/textured.ts';
import { newJob, read, store, write } from '../support/workspace.ts';

const BACKENDS = [GPUS[1], { name: 'the CPU', gpu: undefined }];

function painted(raw, colorAt) {
  const colors = Array.from({ length: raw.points.length / 3 }, (_, at) =>
    colorAt(raw.points.slice(3 * at, 3 * at + 3)),
  );
  return { ...raw, columns: [{ name: 'color', type: 'uint8', components: 3, bytes: Uint8Array.from(colors.flat()) }] };
}

async function baked(low, high, gpu, textureSize = 128) {
  const job = newJob();
  const inputs = { low: await buildMesh(job, low), high: await buildMesh(job, high) };
  const { data } = await runTool(job, bake, inputs, { textureSize }, gpu);
  const { path } = await write(data, 'baked.glb');
  return { data, path, shaded: await shadeGlb(path, 1500) };
}

async function problemsIn(path) {
  return (await validateBytes(new Uint8Array(readFileSync(path)))).issues.messages.filter(
    ({ severity }) => severity < 2,
  );
}

const worst = (shaded, errorOf) => Math.max(...shaded.map(errorOf));

describe.each(BACKENDS)('bake on $name', ({ gpu }) => {
  test('a plane takes the slopes and colours of ripples, at survey coordinates', async () => {
    const [east, north] = [500_000, 5_400_000];
    const heightAt = (x, y) => 0.02 * Math.sin(12 * x) * Math.cos(9 * y);
    const high = sheet(100, (x, y) => [east + x, north + y, heightAt(x, y)]);
    const { shaded, path } = await baked(
      sheet(2, (x, y) => [east + x, north + y, 0]),
      painted(high, ([x, y]) => [250 * (x - east), 250 * (y - north), 40]),
      gpu,
    );
    const inner = shaded.filter(
      ({ point }) => Math.max(Math.abs(point.x - east - 0.5), Math.abs(point.y - north - 0.5)) < 0.48,
    );
    const slopeError = ({ point, mapped }) => {
      const [x, y] = [point.x - east, point.y - north];
      const [alongX, alongY] = [0.24 * Math.cos(12 * x) * Math.cos(9 * y), -0.18 * Math.sin(12 * x) * Math.sin(9 * y)];
      return degreesBetween(mapped, new Vector3(-alongX, -alongY, 1));
    };
    expect(worst(inner, slopeError)).toBeLessThan(0.6);
    const colorError = ({ point, color }) =>
      Math.hypot(color[0] - 250 * (point.x - east), color[1] - 250 * (point.y - north));
    expect(worst(inner, colorError)).toBeLessThan(2);
    expect(await problemsIn(path)).toEqual([]);
  });

  test('each side of a plate keeps its own colour, though the other side is nearer', async () => {
    const plate = (cuts, lift) => cube(cuts, ([x, y, z]) => [x, y, 0.004 * z + lift]);
    const high = painted(plate(4, 0), ([, , z]) => (z > 0.002 ? [255, 0, 0] : [0, 0, 255]));
    const { shaded } = await baked(plate(1, 0.005), high, gpu);
    const faces = shaded.filter(({ plain }) => Math.abs(plain.z) > 0.9);
    expect(worst(faces, ({ plain, color }) => 255 - color[plain.z > 0 ? 0 : 2])).toBeLessThan(1);
    expect(worst(faces, ({ plain, mapped }) => degreesBetween(plain, mapped))).toBeLessThan(0.5);
  });

  test('a floor beside a wall is as occluded as the closed form says', async () => {
    const corner = (cuts) =>
      joined(
        sheet(cuts, (x, y) => [x, y, 0]),
        sheet(cuts, (y, z) => [0, y, z]),
      );
    const { shaded } = await baked(corner(1), corner(8), gpu, 512);
    const reach = 0.2 * Math.sqrt(3);
    // The rays that meet the wall within reach project to a segment of the unit disc.
    const openAt = (x) =>
      x > reach ? 1 : 1 - (Math.acos(x / reach) - (x / reach) * Math.sqrt(1 - (x / reach) ** 2)) / Math.PI;
    const floor = shaded.filter(({ point }) => point.z === 0 && point.x > 0.01 && Math.abs(point.y - 0.5) < 0.15);
    expect(floor.length).toBeGreaterThan(100);
    expect(worst(floor, ({ point, occlusion }) => Math.abs(occlusion / 255 - openAt(point.x)))).toBeLessThan(0.05);
  });
});

describe('bake', () => {
  const radialError = ({ point, mapped }) => degreesBetween(mapped, point);

  test('a rough ball is shaded as a round one, even if that is inside out', async () => {
    const high = ball(24);
    high.indices.reverse();
    const { shaded } = await baked(ball(2), high, undefined, 256);
    expect(
      worst(shaded, ({ point, mapped, plain }) => degreesBetween(mapped, point) - 0.5 * degreesBetween(plain, point)),
    ).toBeLessThan(3);
    expect(Math.min(...shaded.map(({ occlusion }) => occlusion))).toBeGreaterThan(254);
    expect(worst(shaded, radialError)).toBeLessThan(6);
  });

  test('a hole in a scan shows nothing of the layer beneath it', async () => {
    const top = sheet(40, (x, y) => [x, y, 0]);
    const isKept = (at) =>
      Math.hypot(top.points[3 * top.indices[at]] - 0.5, top.points[3 * top.indices[at] + 1] - 0.5) > 0.03;
    const holed = { ...top, indices: top.indices.filter((_, at) => isKept(at - (at % 3))) };
    const beneath = sheet(1, (x, y) => [x, y, -0.1 + 0.06 * x]);
    const high = painted(joined(holed, beneath), ([, , z]) => (z === 0 ? [0, 200, 0] : [255, 0, 0]));
    const near = sheet(1, (x, y) => [0.1 + 0.8 * x, 0.1 + 0.8 * y, 0]);
    const { shaded } = await baked(near, high, undefined);
    expect(worst(shaded, ({ color }) => color[0])).toBe(0);
    expect(worst(shaded, ({ plain, mapped }) => degreesBetween(plain, mapped))).toBeLessThan(0.5);
  });

  test('no two triangles share a texel, in a mesh that is unwrapped in pieces', async () => {
    const random = seededRandom(5);
    const rough = ball(22);
    rough.points = rough.points.map((value) => value + 0.02 * random());
    const size = 512;
    const { data } = await baked(rough, ball(4), undefined, size);
    const uvs = (await cornerValuesOf(data, 'uv')).map((value) => size * value);
    const covers = new Uint8Array(size * size);
    for (let at = 0; at < uvs.length; at += 6) {
      const [xs, ys] = [0, 1].map((axis) => [0, 2, 4].map((corner) => uvs[at + corner + axis]));
      for (let y = Math.floor(Math.min(...ys)); y < Math.max(...ys); y++) {
        for (let x = Math.floor(Math.min(...xs)); x < Math.max(...xs); x++) {
          const sides = [1, 2, 0].map(
            (to, from) => (xs[to] - xs[from]) * (y + 0.5 - ys[from]) - (ys[to] - ys[from]) * (x + 0.5 - xs[from]),
          );
          if (sides.every((side) => side > 0) || sides.every((side) => side < 0)) covers[y * size + x]++;
        }
      }
    }
    expect(uvs.every((value) => value >= 0 && value <= size)).toBe(true);
    expect(covers.includes(2)).toBe(false);
    expect(covers.reduce((sum, count) => sum + count, 0)).toBeGreaterThan(0.35 * size * size);
  });

  test('meshes in different places, and a texture that is too small, are refused', async () => {
    await expect(baked(ball(2), ball(4, 5))).rejects.toThrow(/not in the same place/);
    await expect(baked(ball(8), ball(8), undefined, 16)).rejects.toThrow(/too small for 768 triangles/);
  });

  test("Decimate's tick box gives a valid dragon whose normals are three times nearer the scan's", async () => {
    const { data: mesh } = await read(dragon(3));
    const { data } = await runTool(newJob(), decimate, { mesh }, { triangles: 1500, bake: true, textureSize: 512 });
    const { path } = await write(data, 'dragon.glb');
    expect(await problemsIn(path)).toEqual([]);
    const indices = await getBlob(store, mesh.indices, Uint32Array);
    const [plain, mapped] = normalErrors(await shadeGlb(path, 3000), await loadCoordinates(store, mesh), indices);
    expect(plain / mapped).toBeGreaterThan(3);
    for (const name of ['dragon.glb', 'dragon.obj']) {
      const [{ textures }] = (await read((await write(data, name)).path)).data.materials;
      expect(Object.keys(textures)).toEqual(name.endsWith('glb') ? ['normal', 'occlusion'] : ['normal']);
    }
  });
});
