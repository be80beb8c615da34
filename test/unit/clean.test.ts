import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { loadMesh, storeMesh } from '../../compute/geometry/mesh.ts';
import { cross, dot, normalize, subtract, vectorAt } from '../../compute/geometry/vector.ts';
import { clean } from '../../compute/tools/clean/declaration.ts';
import { health } from '../../compute/tools/health/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { cube, soup } from '../support/shapes.ts';
import { newJob, read, store } from '../support/workspace.ts';

const SOUND = { closed: true, manifold: true, oriented: true, degenerateFaces: 0 };
const UNCHANGED = {
  weldedVertices: 0,
  degenerateRemoved: 0,
  duplicatesRemoved: 0,
  partsRemoved: 0,
  facesFlipped: 0,
  holesFilled: 0,
};
const near = (value) => expect.closeTo(value, 5);

// A face is a list of three points, which makes damage easy to write.
const facesOf = ({ points, indices }) =>
  Array.from({ length: indices.length / 3 }, (_, face) => vectorAt(indices, face).map((at) => vectorAt(points, at)));
const box = (cuts = 1, size = 1, shift = [0, 0, 0]) =>
  facesOf(cube(cuts, (point) => point.map((value, axis) => size * value + shift[axis])));
const reversed = (faces) => faces.map((face) => face.toReversed());
const meshOf = (faces, columns = []) => buildMesh(newJob(), { ...soup(faces.flat(2)), columns });
const floats = (name, components, values) => ({
  name,
  type: 'float32',
  components,
  bytes: bytesOf(Float32Array.from(values)),
});

function grid(columns, rows, place) {
  return Array.from({ length: columns * rows }, (_, cell) => {
    const at = (right, up) => place((cell % columns) + right, Math.floor(cell / columns) + up);
    return [
      [at(0, 0), at(1, 0), at(1, 1)],
      [at(0, 0), at(1, 1), at(0, 1)],
    ];
  }).flat();
}

const torus = (steps) =>
  grid(steps, steps, (i, j) => {
    const [u, v] = [i, j].map((step) => (2 * Math.PI * (step % steps)) / steps);
    return [(3 + Math.cos(v)) * Math.cos(u), (3 + Math.cos(v)) * Math.sin(u), Math.sin(v)];
  });

async function run(tool, mesh, parameters = {}) {
  const { data, report } = await runTool(
    newJob(),
    tool,
    { mesh: Array.isArray(mesh) ? await meshOf(mesh) : mesh },
    parameters,
  );
  return { data, facts: report.facts };
}
const factsFrom = async (...call) => (await run(...call)).facts;

describe('health', () => {
  test('a box at survey coordinates has the area and volume of its sides', async () => {
    expect(await factsFrom(health, box(4, 2, [500_000, 4_500_000, 100]))).toMatchObject({
      ...SOUND,
      parts: 1,
      genus: 0,
      euler: 2,
      area: near(24),
      volume: near(8),
    });
    expect(await factsFrom(health, reversed(box()))).toMatchObject({ ...SOUND, volume: near(-1) });
  });

  test("a torus has genus 1, with or without a hole, and Pappus's area and volume", async () => {
    const facts = await factsFrom(health, torus(100));
    expect(facts).toMatchObject({ ...SOUND, genus: 1, euler: 0 });
    expect(facts.area / (12 * Math.PI ** 2)).toBeCloseTo(1, 2);
    expect(facts.volume / (6 * Math.PI ** 2)).toBeCloseTo(1, 2);
    expect(await factsFrom(health, torus(8).slice(2))).toMatchObject({
      closed: false,
      genus: 1,
      volume: null,
      borderEdges: 4,
    });
  });

  test.each([
    ['a missing face', box().slice(1), { borderEdges: 3, manifold: true }, 1, 3],
    [
      'a flipped face',
      [...reversed(box().slice(0, 1)), ...box().slice(1)],
      { misorientedEdges: 3, volume: null },
      2,
      3,
    ],
    [
      'a collapsed face',
      [
        ...box(),
        [
          [0, 0, 0],
          [0, 0, 0],
          [1, 1, 1],
        ],
      ],
      { degenerateFaces: 1, closed: true },
      3,
      2,
    ],
    ['boxes that share an edge', [...box(), ...box(1, 1, [1, 1, 0])], { nonManifoldEdges: 1, volume: near(2) }, 4, 2],
    ['boxes that share a corner', [...box(), ...box(1, 1, [1, 1, 1])], { nonManifoldVertices: 1, genus: null }, 4, 1],
  ])('the defect of %s is counted and marked', async (_, faces, facts, defect, places) => {
    const result = await run(health, faces);
    expect(result.facts).toMatchObject(facts);
    const defects = await valuesOf(result.data, 'defects');
    const marked = faces.flat().filter((_, vertex) => defects[vertex] === defect);
    expect(new Set(marked.map(String)).size).toBe(places);
    expect(defects.filter(Boolean)).toHaveLength(marked.length);
  });
});

describe('clean', () => {
  test('a sound mesh keeps its triangles, and shares its vertices', async () => {
    const { data, facts } = await run(clean, box(4));
    expect(facts).toMatchObject({ ...UNCHANGED, ...SOUND });
    expect(await trianglesOf(data)).toEqual(box(4).flat(2));
    expect(data.vertexCount).toBe(5 ** 3 - 3 ** 3);
  });

  test.each([1, 2, 3, 4])('every kind of damage at once is undone (seed %i)', async (seed) => {
    const random = seededRandom(seed);
    const faces = box(8).filter((_, face) => face % 97 !== seed);
    const isFlipped = faces.map(() => random() < 0.6);
    const damaged = [
      ...faces.map((face, at) => (isFlipped[at] ? face.toReversed() : face)),
      ...faces.map((face, at) => (isFlipped[at] ? face.toReversed() : face)).slice(100, 105),
      ...box(1, 0.005, [2, 0, 0]),
      [faces[0][0], faces[0][0], faces[0][1]],
    ].map((face) => face.map((point) => point.map((value) => value + 1e-5 * random())));
    const { data, facts } = await run(clean, damaged, { tolerance: 1e-4 });
    expect(facts).toMatchObject({
      ...SOUND,
      degenerateRemoved: 1,
      duplicatesRemoved: 5,
      partsRemoved: 1,
      facesFlipped: isFlipped.filter(Boolean).length,
      holesFilled: 8,
      genus: 0,
      volume: expect.closeTo(1, 3),
    });
    expect([data.triangleCount, data.vertexCount]).toEqual([768, 386]);
  });

  test.each([1, 2, 3, 4])(
    'holes that touch each other are filled without changing the genus (seed %i)',
    async (seed) => {
      const random = seededRandom(seed);
      const damaged = torus(30).filter(() => random() > 0.08);
      expect((await factsFrom(health, damaged)).nonManifoldVertices).toBeGreaterThan(10);
      expect(await factsFrom(clean, damaged)).toMatchObject({ ...SOUND, genus: 1 });
    },
  );

  test('the tolerance decides what is welded, and sound surfaces are left alone unless asked', async () => {
    const cracked = box().map((face, at) => face.map(([x, y, z]) => [at < 2 ? x - 0.01 : x, y, z]));
    expect(await factsFrom(clean, cracked, { tolerance: 0.009, maxHole: 0 })).toMatchObject({ borderEdges: 8 });
    expect(await factsFrom(clean, cracked, { tolerance: 0.011 })).toMatchObject({ ...SOUND, weldedVertices: 4 });
    const pair = [...box(), ...box(1, 1, [1.001, 1, 1])];
    expect(await factsFrom(clean, pair, { tolerance: 0.01 })).toMatchObject({ parts: 2 });
    expect(await factsFrom(clean, pair, { tolerance: 0.01, weld: 'all' })).toMatchObject({ parts: 1 });
    await expect(run(clean, pair, { tolerance: 9, weld: 'all' })).rejects.toThrow('nothing is left of the mesh');
    await expect(run(clean, pair, { tolerance: 1, weld: 'exact' })).rejects.toThrow('does not apply');
  });

  test('a concave hole is filled up to the limit, and the outline of a sheet is not', async () => {
    const isInHole = (face) =>
      face.every(([x, y, z]) => z === 1 && x <= 0.75 && y <= 0.75) &&
      (face.every(([x]) => x <= 0.25) || face.every(([, y]) => y <= 0.25));
    const holed = box(4).filter((face) => !isInHole(face));
    expect(await factsFrom(clean, holed, { maxHole: 11 })).toMatchObject({ ...UNCHANGED, borderEdges: 12 });
    expect(await factsFrom(clean, holed, { maxHole: 12 })).toMatchObject({ ...SOUND, area: near(6), volume: near(1) });
    const bowl = grid(4, 4, (x, y) => [x, y, ((x - 2) ** 2 + (y - 2) ** 2) / 8]);
    expect(await factsFrom(clean, bowl)).toMatchObject({ ...UNCHANGED, borderEdges: 16 });
  });

  test('a cavity stays a cavity, while an inverted part in the hole of a ring is turned', async () => {
    const hollow = [...box(2, 3), ...reversed(box(1, 1, [1, 1, 1]))];
    expect(await factsFrom(clean, hollow)).toMatchObject({ ...UNCHANGED, volume: near(26) });
    expect(await factsFrom(clean, reversed(hollow))).toMatchObject({ facesFlipped: 60, volume: near(26) });
    expect(await factsFrom(clean, reversed(hollow), { orient: false })).toMatchObject({ volume: near(-26) });
    expect(await factsFrom(clean, [...torus(12), ...reversed(box(1, 0.5))])).toMatchObject({ facesFlipped: 12 });
  });

  test('a Möbius strip is reported as not oriented', async () => {
    const strip = grid(20, 1, (i, j) => {
      const [angle, across] = [(Math.PI * (i % 20)) / 10, (i === 20 ? 1 - j : j) - 0.5];
      const radius = 3 + across * Math.cos(angle / 2);
      return [radius * Math.cos(angle), radius * Math.sin(angle), across * Math.sin(angle / 2)];
    });
    expect(await factsFrom(clean, strip)).toMatchObject({ manifold: true, oriented: false, genus: null, euler: 0 });
  });

  test('seams, colours and materials survive, normals end up outwards, and a flat face leaves no crack', async () => {
    const [[a, b, c], ...rest] = box();
    const middle = a.map((value, axis) => (3 * value + b[axis]) / 4);
    const faces = [[a, middle, c], [middle, b, c], [a, b, middle], ...rest];
    const sides = [0, 0, 0, ...rest.map((_, face) => (face + 1) >> 1)];
    const outwards = (side) => [0, 1, 2].map((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0));
    const uvAt = ([x, y, z], side) => [side + x + 2 * y, z];
    // The mesh is inside out, and so are the normals of its odd sides.
    const perCorner = (value) =>
      reversed(faces).flatMap((face, at) => face.flatMap((point) => value(point, sides[at])));
    const shape = await meshOf(reversed(faces), [
      floats('uv', 2, perCorner(uvAt)),
      floats(
        'color',
        3,
        perCorner((point) => point),
      ),
      floats(
        'normal',
        3,
        perCorner((_, side) => outwards(side & ~1)),
      ),
    ]);
    const materials = [0, 1, 2, 3, 4, 5].map((side) => ({ name: `${side}`, color: [1, 1, 1, 1], textures: {} }));
    const source = await storeMesh(store, {
      ...(await loadMesh(store, shape)),
      materials,
      triangleMaterials: Uint16Array.from(sides),
    });

    const { data, facts } = await run(clean, source);
    expect(facts).toMatchObject({ ...SOUND, degenerateRemoved: 1, holesFilled: 0, volume: near(1) });
    expect([data.vertexCount, data.materials]).toEqual([26, materials]);
    const { positions, indices, triangleMaterials } = await loadMesh(store, data);
    const [uvs, colors, normals] = await Promise.all(['uv', 'color', 'normal'].map((name) => valuesOf(data, name)));
    for (const [face, [p, q, r]] of facesOf({ points: positions, indices }).entries()) {
      const side = triangleMaterials[face];
      expect(dot(normalize(cross(subtract(q, p), subtract(r, p))), outwards(side))).toBe(1);
      for (const vertex of vectorAt(indices, face)) {
        expect(uvs.slice(2 * vertex, 2 * vertex + 2)).toEqual(uvAt(vectorAt(positions, vertex), side));
        expect(vectorAt(colors, vertex)).toEqual(vectorAt(positions, vertex));
        expect(dot(vectorAt(normals, vertex), outwards(side))).toBe(1);
      }
    }
  });

  test("a lid gets its own normals and its rim's material", async () => {
    const normalOf = ([a, b, c]) => normalize(cross(subtract(b, a), subtract(c, a)));
    const walls = box().slice(0, 10);
    const shape = await meshOf(walls, [
      floats(
        'normal',
        3,
        walls.flatMap((face) => face.flatMap(() => normalOf(face))),
      ),
    ]);
    const materials = ['floor', 'wall'].map((name) => ({ name, color: [1, 1, 1, 1], textures: {} }));
    const triangleMaterials = new Uint16Array(10).fill(1, 0, 8);
    const { data } = await run(
      clean,
      await storeMesh(store, { ...(await loadMesh(store, shape)), materials, triangleMaterials }),
    );
    const mesh = await loadMesh(store, data);
    const normals = await valuesOf(data, 'normal');
    expect([...mesh.indices.subarray(30)].map((vertex) => normals[3 * vertex + 2])).toEqual([1, 1, 1, 1, 1, 1]);
    expect([...mesh.triangleMaterials]).toEqual([...triangleMaterials, 1, 1]);
  });

  test('faces back to back both go from a fin, but one stays where the surface needs it', async () => {
    const twoSided = (faces) => [...faces, ...reversed(faces)];
    const fin = twoSided([
      [
        [0, 0, 0],
        [0.25, 0, 0],
        [0, -1, -1],
      ],
    ]);
    const whole = { ...SOUND, holesFilled: 0, volume: near(1) };
    expect(await factsFrom(clean, [...box(4), ...fin])).toMatchObject({ ...whole, duplicatesRemoved: 2 });
    expect(await factsFrom(clean, [...reversed(box(4).slice(0, 32)), ...box(4)])).toMatchObject({
      ...whole,
      duplicatesRemoved: 32,
    });
    expect(await factsFrom(clean, twoSided(box(4)))).toMatchObject({ ...whole, duplicatesRemoved: 192 });
  });

  test('a closed scan with fins stays closed, and keeps its volume', async () => {
    const { data } = await read(dragon(4));
    const [before, after] = [await factsFrom(health, data), await factsFrom(clean, data)];
    expect([before.closed, after.closed]).toEqual([true, true]);
    expect(after.nonManifoldEdges).toBeLessThan(before.nonManifoldEdges);
    expect(after.volume / before.volume).toBeCloseTo(1, 3);
  });

  test.each([clean, health])('$name can be cancelled part of the way through', async (tool) => {
    const abort = new AbortController();
    const job = newJob({ signal: abort.signal, onProgress: ({ stage }) => stage === 'Finding parts' && abort.abort() });
    await expect(runTool(job, tool, { mesh: await meshOf(box()) }, {})).rejects.toThrow('cancelled');
  });
});

describe.skipIf(!hasRealFiles)('real meshes in ../shared/data', () => {
  const real = async (name) => (await read(realFile(`meshes/${name}`))).data;

  test.each([
    ['bunny.ply', 1, 123, 150],
    ['suzanne.ply', 1, 42, 0],
    ['cycloidal.ply', 100, 0, 242],
    ['featuretype.STL', 1, 576, 0],
    ['soup.stl', 100, 300, 0],
    ['multibody.stl', 2, 0, 0],
  ])('%s has its known parts and bad edges', async (name, parts, borderEdges, nonManifoldEdges) => {
    expect(await factsFrom(health, await real(name))).toMatchObject({ parts, borderEdges, nonManifoldEdges });
  });

  test.each([
    ['fandisk.obj', 2, 0.679353],
    ['fuze.obj', 2, 0.000606689],
    ['quadknot.obj', 0, 1.05731e6],
    ['torus.STL', 0, 4.91755],
    ['groups.obj', 2, 118.504],
  ])('%s has its known Euler number and volume, before and after cleaning', async (name, euler, volume) => {
    for (const tool of [health, clean]) {
      const facts = await factsFrom(tool, await real(name));
      expect(facts).toMatchObject({ closed: true, manifold: true, euler, genus: 1 - euler / 2 });
      expect(facts.volume / volume).toBeCloseTo(1, 4);
    }
  });

  test('the default weld alone closes featuretype.STL, and an exact one does not', async () => {
    const data = await real('featuretype.STL');
    expect(await factsFrom(clean, data)).toMatchObject({ ...SOUND, parts: 1, holesFilled: 0 });
    expect(await factsFrom(clean, data, { weld: 'exact', maxHole: 0 })).toMatchObject({ borderEdges: 576 });
  });
});
