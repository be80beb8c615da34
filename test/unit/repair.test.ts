import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { DEFECT } from '../../compute/geometry/topology/defects.ts';
import { add, vectorAt } from '../../compute/geometry/vector.ts';
import { valuesOf } from '../support/contents.ts';
import { box, flipped, holed, joined, shattered } from '../support/damage.ts';
import { facesOf } from '../support/mesh-checks.ts';
import { contactsOf, facesOfStl, faultsOf, NO_FAULTS, volumeOf } from '../support/printable.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { ball, sheet, soup, torus } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { cornerValuesOf } from '../support/textured.ts';
import { mapped, moved, toSurvey, turn } from '../support/turned-parts.ts';
import { newJob, read, write } from '../support/workspace.ts';

const meshOf = (raw: RawMesh) => buildMesh(newJob(), raw);

/** Repairs a mesh, and checks the STL file that a slicer would get. */
async function printed(data, parameters = {}) {
  const result = await edit('repair', [data], parameters);
  const faces = facesOfStl((await write(result.data, 'printed.stl')).path);
  expect(faultsOf(faces)).toEqual(NO_FAULTS);
  expect(result.facts).toMatchObject({ closed: true, manifold: true, oriented: true, crossings: 0 });
  return { ...result, faces, volume: volumeOf(faces) };
}

function without({ points, indices }: RawMesh, isGone: (point: number[]) => boolean): RawMesh {
  const cornersAt = (at) => vectorAt(indices, Math.floor(at / 3)).map((vertex) => vectorAt(points, vertex));
  return { points, indices: indices.filter((_, at) => !cornersAt(at).every(isGone)) };
}

describe('Health', () => {
  test.each([1, 2, 3])('counts and marks the pairs that brute force finds, on a lattice of ties (%i)', async (seed) => {
    const random = seededRandom(seed);
    const lattice = await facesOf(await meshOf(soup(Array.from({ length: 540 }, () => Math.floor(5 * random())))));
    const faces = lattice.filter((face) => face.getArea() > 0);
    const data = await meshOf(soup(faces.flatMap(({ a, b, c }) => [...a, ...b, ...c])));
    expect((await edit('health', [data])).facts.crossings).toBe(contactsOf(faces).length);
  });

  test('marks just the triangles where two balls pass through each other', async () => {
    const data = await meshOf(joined(ball(6), moved(ball(6), [1.1, 0.2, 0.1])));
    const [{ facts, data: marked }, pairs] = [await edit('health', [data]), contactsOf(await facesOf(data))];
    expect(facts).toMatchObject({ closed: true, crossings: pairs.length });
    const marks = await cornerValuesOf(marked, 'defects');
    for (const face of pairs.flat()) expect(vectorAt(marks, face)).toEqual(Array(3).fill(DEFECT.crossing));
    expect((await valuesOf(marked, 'defects')).filter(Boolean).length).toBeLessThan(data.vertexCount / 4);
  });
});

describe('Repair', () => {
  test('returns a sound mesh as it is, with its void', async () => {
    const data = await meshOf(joined(ball(4, 2), flipped(ball(3))));
    expect(await edit('repair', [data])).toMatchObject({ data, facts: { changed: false, parts: 2 } });
  });

  describe.each([
    ['along the axes', (point) => point],
    ['tilted', (point) => add(turn(point), [30, -20, 10])],
    ['at survey coordinates', toSurvey],
  ])('%s', (_, place) => {
    test.each([
      ['that overlap', box([1, 0.5, 0.25], [3, 1.5, 1.25]), 9, 1],
      ['with faces in one plane', box([1, 0, 0], [3, 2, 2]), 12, 1],
      ['that stand flush', box([0.5, 0.5, 2], [1.5, 1.5, 3]), 9, 1],
      ['of which one is within the other', box([0.5, 0.5, 0.5], [1, 1, 1]), 8, 1],
      ['that share only an edge', box([2, 2, 0], [3, 3, 2]), 10, 2],
      ['that share only a corner', box([2, 2, 2], [3, 3, 3]), 9, 2],
    ])('joins boxes %s', async (_, other, volume, parts) => {
      const result = await printed(await meshOf(mapped(joined(box([0, 0, 0], [2, 2, 2]), other), place)));
      expect(result.volume).toBeCloseTo(volume, 2);
      expect(result.facts.parts).toBe(parts);
    });
  });

  test('continues a ball over a wide hole, and keeps every other triangle and its colour', async () => {
    const open = without(ball(12), ([x, y, z]) => 0.3 * x + 0.2 * y + z > 0.85);
    const color = Uint8Array.from(open.points, (value) => 128 + 100 * value);
    const data = await meshOf({
      ...open,
      columns: [{ name: 'color', type: 'uint8', components: 3, bytes: bytesOf(color) }],
    });
    const { faces, facts, data: result } = await printed(data);
    expect(facts.holesFilled).toBe(1);
    // A flat lid would lie 0.2 below the ball.
    for (const { a } of faces) expect(Math.abs(a.length() - 1)).toBeLessThan(0.04);
    expect((await facesOf(result)).slice(0, data.triangleCount)).toEqual(await facesOf(data));
    const colors = [...(await cornerValuesOf(data, 'color'))];
    expect([...(await cornerValuesOf(result, 'color'))].slice(0, colors.length)).toEqual(colors);
  });

  test("puts a flat lid on a box's missing side", async () => {
    const { volume } = await printed(await meshOf(without(box([0, 0, 0], [1, 2, 3], 4), ([, , z]) => z === 3)));
    expect(volume).toBeCloseTo(6, 6);
  });

  test('closes T-junctions with no new vertex', async () => {
    const [coarse, fine] = [1, 3].map((cuts) => box([0, 0, 0], [3, 3, 3], cuts));
    const top = { ...fine, indices: fine.indices.slice(-54) };
    const { faces, volume } = await printed(
      await meshOf(
        joined(
          without(coarse, ([, , z]) => z === 3),
          top,
        ),
      ),
    );
    expect([volume, faces.length]).toEqual([expect.closeTo(27, 6), 36]);
  });

  test('thickens a sheet into one plate, and says by how much', async () => {
    const data = await meshOf(sheet(6, (u, v) => [4 * u, 3 * v, 0]));
    const { volume, facts } = await printed(data, { thickness: 0.25 });
    expect([volume, facts.parts, facts.sheetsThickened]).toEqual([expect.closeTo(3, 5), 1, 1]);
    expect((await edit('repair', [data])).warnings).toEqual([expect.stringContaining('a thickness of 0.05')]);
  });

  const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, seed) => seed + 1);
  test.each(SEEDS)('mends seeded holes, flipped faces, spikes, cracks and overlaps (%i)', async (seed) => {
    const random = seededRandom(seed);
    const sound = seed % 2 ? torus(28, 12) : ball(8, 2);
    const points = sound.points.slice();
    for (let spike = 0; spike < 4; spike++) {
      const vertex = Math.floor((random() * points.length) / 3);
      for (let axis = 0; axis < 3; axis++) points[3 * vertex + axis] += 1.5 * (random() - 0.5);
    }
    let damaged = flipped(holed({ ...sound, points }, 0.08, 4, seed), 0.2, seed);
    if (seed % 4 > 1) damaged = shattered(damaged, 0.002);
    const knob = moved(ball(3, 0.5), [seed % 2 ? 2.6 : 1.9, random() / 4, random() / 4]);
    const size = 10 ** (6 * random() - 3);
    const data = await meshOf(moved(mapped(joined(damaged, knob), turn), [0, 0, 0], size));
    const { volume } = await printed(data);
    const truth = volumeOf(await facesOf(await meshOf(sound)));
    expect(Math.abs(volume / size ** 3 / truth - 1.01)).toBeLessThan(0.06);
  });

  test
    .skipIf(!hasRealFiles)
    .each([
      ...['bunny.ply', 'suzanne.ply', 'metadata.ply', 'polygonfaces.obj', 'multibody.stl', 'featuretype.STL'],
      ...['featuretype.3MF', 'TestScene.gltf', 'simple_pole.glb', 'no_indices_3storybuilding.glb'],
    ])('makes %s printable', async (name) => {
    expect((await printed((await read(realFile(`meshes/${name}`))).data)).facts.changed).toBe(true);
  });
});
