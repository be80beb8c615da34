import { readFileSync } from 'node:fs';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { describe, expect, test } from 'vitest';
import { reportOf } from '../../compute/geometry/layer.ts';
import { pixelOf } from '../../compute/geometry/lens.ts';
import { dot, subtract } from '../../compute/geometry/vector.ts';
import { facesOf, topologyOf } from '../support/mesh-checks.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { cornerValuesOf, imageOf, near } from '../support/textured.ts';
import { read, write } from '../support/workspace.ts';

const facts = hasRealFiles ? Object.entries(JSON.parse(readFileSync(realFile('facts.json'), 'utf8'))) : [];

describe.skipIf(!hasRealFiles)('real files in ../shared/data', () => {
  test.each(facts.filter(([name]) => /^(clouds|meshes)\/|\.(ply|las)$|images\.txt$/i.test(name)))(
    '%s gives its known facts',
    async (name, { min, max, ...counts }) => {
      const found = reportOf((await read(realFile(name))).data);
      expect(found).toMatchObject(counts);
      for (const [axis, low] of (min ?? []).entries()) {
        const tolerance = 1e-6 * (max[axis] - low) + 1e-6;
        expect(Math.abs(found.min[axis] - low)).toBeLessThan(tolerance);
        expect(Math.abs(found.max[axis] - max[axis])).toBeLessThan(tolerance);
      }
    },
  );

  test.each(['fuze.obj', 'fuze.ply'].flatMap((name) => ['obj', 'ply', 'glb'].map((extension) => [name, extension])))(
    "the bottle in %s keeps its texture, and three.js's texture coordinates, as %s",
    async (name, extension) => {
      const expected = new OBJLoader().parse(readFileSync(realFile('meshes/fuze.obj'), 'utf8')).children[0].geometry
        .attributes.uv.array;
      const { data } = await read(
        (await write((await read(realFile(`meshes/${name}`))).data, `bottle.${extension}`)).path,
      );
      expect(data.materials).toMatchObject([{ color: [1, 1, 1, 1] }]);
      expect(
        (await imageOf(data.materials[0].textures.color)).equals(readFileSync(realFile('meshes/fuze uv.jpg'))),
      ).toBe(true);
      expect(await cornerValuesOf(data, 'uv')).toEqual(near(expected, 5));
    },
  );

  test('the STEP part is closed, in inches, and has the volume of its STL', async () => {
    const { data, units } = await read(realFile('meshes/featuretype.STEP'));
    const faces = await facesOf(data);
    const guide = await facesOf((await read(realFile('meshes/featuretype.STL'))).data);
    const volumeOf = (all) => all.reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
    expect(units).toBe('in');
    expect(topologyOf(faces)).toMatchObject({ borders: [], repeatedEdges: 0 });
    expect(volumeOf(faces) / volumeOf(guide)).toBeCloseTo(1, 3);
  });

  test.each(facts.filter(([name]) => name.endsWith('.las')))(
    '%s is exported with the same point bytes',
    async (name) => {
      const pointBytes = (path) => {
        const bytes = readFileSync(path);
        return bytes.subarray(bytes.readUInt32LE(96));
      };
      const { path } = await write((await read(realFile(name))).data, 'again.las');
      expect(pointBytes(path).equals(pointBytes(realFile(name)))).toBe(true);
    },
  );

  test("the Sceaux model's points reproject to its keypoints with COLMAP's own mean error", async () => {
    const rows = (name) =>
      readFileSync(realFile(`cameras/colmap_sceaux_txt/sparse/${name}`), 'utf8')
        .split('\n')
        .filter((line) => /^\d/.test(line))
        .map((line) => line.trim().split(' ').map(Number));
    const points = new Map(rows('points3D.txt').map(([id, x, y, z]) => [id, [x, y, z]]));
    const images = rows('images.txt');
    const { cameras, lenses } = (await read(realFile('cameras/colmap_sceaux_txt'))).data;
    const errors = cameras.flatMap(({ centre, rotation, lens }, index) =>
      images[2 * index + 1].flatMap((id, at, keypoints) => {
        if (at % 3 !== 2 || !points.has(id)) return [];
        const [x, y, z] = rotation.map((row) => dot(row, subtract(points.get(id), centre)));
        const [u, v] = pixelOf(lenses[lens], x / z, y / z);
        return [Math.hypot(u - keypoints[at - 2], v - keypoints[at - 1])];
      }),
    );
    expect(errors).toHaveLength(38_419);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeCloseTo(0.616, 2);
  });
});
