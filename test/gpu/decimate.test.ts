import { MeshoptSimplifier } from 'meshoptimizer';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { compactMesh, loadMesh, storeMesh } from '../../compute/geometry/mesh.ts';
import { firstAtSamePosition } from '../../compute/geometry/weld.ts';
import { compare } from '../../compute/tools/compare/declaration.ts';
import { decimate } from '../../compute/tools/decimate/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS, GPUS } from '../support/backends.ts';
import { countDifferences, trianglesOf, valuesOf } from '../support/contents.ts';
import { closestOn, facesOf, largestDistance, latticeOn, topologyOf } from '../support/mesh-checks.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { ball, cube, sheet, soup, torus } from '../support/shapes.ts';
import { newJob, read, store } from '../support/workspace.ts';

const meshOf = (source) => (source.kind ? source : buildMesh(newJob(), source));
const hills = (u, v) => [u, v, 0.05 * Math.sin(7 * u) * Math.cos(5 * v)];
const normalOf = (face) => face.getNormal(new Vector3());
const centreOf = (face) => face.getMidpoint(new Vector3());
const floats = (name, components, values) => ({
  name,
  type: 'float32',
  components,
  bytes: bytesOf(Float32Array.from(values)),
});
const pointsOf = ({ points }) =>
  Array.from({ length: points.length / 3 }, (_, vertex) => [...points.subarray(3 * vertex, 3 * vertex + 3)]);

async function decimateOn(gpu, source, parameters, options = {}) {
  const job = newJob(options);
  const { data, extras, report } = await runTool(job, decimate, { mesh: await meshOf(source) }, parameters, gpu);
  return { data, extras, facts: report.facts, warnings: job.warnings, faces: await facesOf(data) };
}

function expectCount({ data }, target) {
  expect(data.triangleCount).toBeLessThanOrEqual(target);
  expect(data.triangleCount).toBeGreaterThanOrEqual(Math.min(0.99 * target, target - 1));
}

describe.each(BACKENDS)('decimate on $name', ({ gpu }) => {
  const run = (source, parameters, options) => decimateOn(gpu, source, parameters, options);

  test.each([
    ['by quadrics', { triangles: 1000 }, {}],
    ['by swept volume', { triangles: 1000, cost: 'volume' }, {}],
    ['in batches', { triangles: 1000 }, { memoryMb: 0.1 }],
    ['in batches to the end', { triangles: 9000 }, { memoryMb: 0.1 }],
  ])('a torus reduced %s stays a closed torus, with no flipped or flat triangle', async (_, parameters, options) => {
    const result = await run(torus(160, 60), parameters, options);
    expectCount(result, parameters.triangles);
    expect(result.facts.batches > 3).toBe('memoryMb' in options);
    expect(topologyOf(result.faces)).toEqual({ borders: [], repeatedEdges: 0, euler: 0 });
    for (const face of result.faces) {
      const fromAxis = centreOf(face).sub(centreOf(face).setZ(0).setLength(2));
      // Collapses may leave a triangle some 40° off the surface and the fit may add 26°; a flip is past 90°.
      expect(normalOf(face).dot(fromAxis) / fromAxis.length()).toBeGreaterThan(0.25);
      expect(Math.abs(fromAxis.length() - 0.7)).toBeLessThan(0.03);
    }
  });

  test('a finely cut cube at survey coordinates comes back as its 12 triangles', async () => {
    const { data, faces } = await run(
      cube(16, ([x, y, z]) => [500_000 + x, 4_500_000.001 + y, z]),
      { triangles: 12 },
    );
    expect([data.triangleCount, data.vertexCount]).toEqual([12, 8]);
    expect(faces.reduce((sum, face) => sum + face.getArea(), 0)).toBeCloseTo(6, 2);
    expect(data.bounds.min).toEqual([500_000, 4_500_000.001, 0].map((value) => expect.closeTo(value, 3)));
  });

  test('the same input gives the same output', async () => {
    const scan = (await read(dragon(4))).data;
    const [first, second] = [await run(scan, { ratio: 0.2 }), await run(scan, { ratio: 0.2 })];
    expectCount(first, 2220);
    expect(countDifferences(await trianglesOf(first.data), await trianglesOf(second.data))).toBe(0);
  });

  test('kept borders hold their outline, and locked ones every vertex', async () => {
    const outline = topologyOf((await run(sheet(40, hills), { triangles: 300 })).faces);
    expect(outline.euler).toBe(1);
    expect(outline.borders.length).toBeLessThan(80);
    for (const [{ x, y }] of outline.borders) expect(Math.min(x, y, 1 - x, 1 - y)).toBeCloseTo(0, 2);
    const edges = (faces) =>
      topologyOf(faces)
        .borders.map((ends) => ends.map((end) => end.toArray()).join())
        .sort();
    const locked = await run(sheet(40, hills), { triangles: 300, borders: 'lock' });
    expect(edges(locked.faces)).toEqual(edges(await facesOf(await meshOf(sheet(40, hills)))));
  });

  test('texture coordinates, their seam, normals and two materials are kept', async () => {
    // A tube whose first and last columns of vertices coincide. Its lower half has the first material.
    const raw = sheet(48, (u, v) => [Math.cos(2 * Math.PI * (u % 1)), Math.sin(2 * Math.PI * (u % 1)), 4 * v]);
    const uvs = pointsOf(sheet(48, (u, v) => [u, v, 0])).flatMap((point) => point.slice(0, 2));
    const columns = [
      floats('uv', 2, uvs),
      floats(
        'normal',
        3,
        pointsOf(raw).flatMap(([x, y]) => [x, y, 0]),
      ),
    ];
    const materials = ['low', 'high'].map((name) => ({ name, color: [1, 1, 1, 1], textures: {} }));
    const triangleMaterials = Uint16Array.from({ length: 2 * 48 * 48 }, (_, triangle) => Number(triangle >= 48 * 48));
    const tube = await storeMesh(store, {
      ...(await loadMesh(store, await meshOf({ ...raw, columns }))),
      materials,
      triangleMaterials,
    });

    const result = await run(tube, { triangles: 240 });
    expectCount(result, 240);
    const topology = topologyOf(result.faces);
    expect([topology.euler, topology.borders.filter(([{ z }]) => Math.abs(Math.abs(z - 2) - 2) > 0.01)]).toEqual([
      0,
      [],
    ]);
    const { indices, triangleMaterials: kept, positions, origin } = await loadMesh(store, result.data);
    const [uv, normal] = [await valuesOf(result.data, 'uv'), await valuesOf(result.data, 'normal')];
    for (const [index, face] of result.faces.entries()) {
      const { x, y, z } = centreOf(face);
      const mean = (c) =>
        (uv[2 * indices[3 * index] + c] + uv[2 * indices[3 * index + 1] + c] + uv[2 * indices[3 * index + 2] + c]) / 3;
      expect([mean(0), mean(1)]).toEqual(
        [(Math.atan2(-y, -x) + Math.PI) / (2 * Math.PI), z / 4].map((value) => expect.closeTo(value, 2)),
      );
      for (const corner of [face.a, face.b, face.c])
        expect((corner.z - 2) * (kept[index] ? 1 : -1)).toBeGreaterThan(-0.01);
    }
    expect(normal).toEqual(
      [...positions].map((value, at) => expect.closeTo(at % 3 === 2 ? 0 : value + origin[at % 3], 1)),
    );
    expect(result.data.materials).toEqual(materials);
  });
});

// These add no kernel to those above, so one adapter is enough.
describe.each([BACKENDS[0], BACKENDS.at(-1)])('options on $name', ({ gpu }) => {
  const run = (source, parameters, options) => decimateOn(gpu, source, parameters, options);

  test('a count under the least of its genus stops at a sound mesh, and says so', async () => {
    const { faces, facts, warnings } = await run(ball(4), { triangles: 1 });
    expect([faces.length < 160, topologyOf(faces).euler]).toEqual([true, 2]);
    expect(Math.max(...latticeOn(faces, 4).map((point) => Math.abs(point.length() - 1)))).toBeLessThan(0.1);
    expect([facts.stoppedBy, warnings[0]]).toEqual([
      expect.stringContaining('handles'),
      expect.stringContaining(`stopped at ${faces.length} triangles`),
    ]);
  });

  test('no edge grows past the longest allowed', async () => {
    const { faces, facts } = await run(sheet(40, hills), { triangles: 20, maxEdge: 0.15 });
    expect(
      Math.max(...faces.flatMap(({ a, b, c }) => [a.distanceTo(b), b.distanceTo(c), c.distanceTo(a)])),
    ).toBeLessThan(0.150001);
    expect(faces.length).toBeLessThan(500);
    expect(facts.stoppedBy).toContain('the longest edge');
  });

  test('a tiny sharp step is kept only when asked', async () => {
    const stepped = () =>
      sheet(40, (u, v) => [u > 0.51 ? u - 0.025 : u, v, 0.2 * Math.sin(6 * v) + (u > 0.51 ? 0.001 : 0)]);
    const riserArea = ({ faces }) => faces.filter((face) => Math.abs(normalOf(face).x) > 0.5).length;
    expect(riserArea(await run(stepped(), { triangles: 30 }))).toBe(0);
    expect(riserArea(await run(stepped(), { triangles: 60, sharpAngle: 60 }))).toBeGreaterThan(6);
  });

  test('a largest error bounds the distance both ways, and each level doubles it', async () => {
    const original = await facesOf(await meshOf(sheet(40, hills)));
    const { data, extras } = await run(sheet(40, hills), { maxError: 0.002, levels: 2 });
    for (const [level, limit] of [
      [data, 0.002],
      [extras[0].data, 0.004],
    ]) {
      const faces = await facesOf(level);
      const distance = Math.max(largestDistance(original, faces, 2), largestDistance(faces, original, 10));
      expect(distance).toBeLessThanOrEqual(limit);
      expect(distance).toBeGreaterThan(limit / 2);
    }
  });

  test('levels of detail halve the count', async () => {
    const result = await run(ball(16), { triangles: 1200, levels: 3 });
    expect(result.extras.map(({ suffix }) => suffix)).toEqual(['lod1', 'lod2']);
    for (const [index, level] of [result, ...result.extras].entries()) expectCount(level, 1200 >> index);
  });

  test('a painted disc on a flat sheet keeps its outline', async () => {
    const raw = sheet(60, (u, v) => [u, v, 0]);
    const radius = (x, y) => Math.hypot(x - 0.5, y - 0.5);
    const bytes = Uint8Array.from(pointsOf(raw).flatMap(([x, y]) => [radius(x, y) < 0.3 ? 255 : 0, 0, 0]));
    const { data, faces } = await run(
      { ...raw, columns: [{ name: 'color', type: 'uint8', components: 3, bytes }] },
      { triangles: 700 },
    );
    const [{ indices }, colors] = [await loadMesh(store, data), await valuesOf(data, 'color')];
    let wrongArea = 0;
    for (const [index, face] of faces.entries()) {
      const red = [0, 1, 2].reduce((sum, corner) => sum + colors[3 * indices[3 * index + corner]], 0) / 765;
      const { x, y } = centreOf(face);
      if (Math.abs(radius(x, y) - 0.3) > 0.02) wrongArea += face.getArea() * Math.abs(red - Number(radius(x, y) < 0.3));
    }
    expect(wrongArea).toBeLessThan(0.01);
  });

  test('loose triangles with a normal for each face are welded, and the normals left out', async () => {
    const faces = await facesOf(await meshOf(ball(10)));
    const normals = floats(
      'normal',
      3,
      faces.flatMap((face) => Array(3).fill(normalOf(face).toArray()).flat()),
    );
    const result = await run(
      { ...soup(faces.flatMap(({ a, b, c }) => [...a, ...b, ...c])), columns: [normals] },
      { triangles: 100 },
    );
    expect([result.data.vertexCount, result.data.attributes, result.warnings.length]).toEqual([52, [], 1]);
  });

  test('a chart for each face stops it if there is a texture, unless only the shape is asked for', async () => {
    const raw = soup(await trianglesOf(await meshOf(ball(6))));
    const plain = await meshOf({
      ...raw,
      columns: [
        floats(
          'uv',
          2,
          pointsOf(raw).flatMap((_, vertex) => [vertex, vertex % 3]),
        ),
      ],
    });
    const image = { name: 'a.png', mediaType: 'image/png', image: plain.indices };
    const textured = { ...plain, materials: [{ name: 'a', color: [1, 1, 1, 1], textures: { color: image } }] };
    const stopped = await run(textured, { triangles: 100 });
    expect([stopped.faces.length, stopped.facts.stoppedBy]).toEqual([432, expect.stringContaining('seams')]);
    expectCount(await run(textured, { triangles: 100, shapeOnly: true }), 100);
    expectCount(await run(plain, { triangles: 100 }), 100);
  });

  test('a hub of 600 triangles, and a non-manifold tangle, reach their targets', async () => {
    const rim = (at) => [Math.cos((at * Math.PI) / 300), Math.sin((at * Math.PI) / 300), 0];
    const cone = soup(Array.from({ length: 600 }, (_, at) => [0, 0, 1, ...rim(at), ...rim((at + 1) % 600)]).flat());
    expectCount(await run(cone, { triangles: 40 }), 40);

    const random = seededRandom(4);
    const { points, indices } = sheet(30, hills);
    const strays = Array.from({ length: 60 }, () => Math.floor(890 * random())).flatMap((a) => [
      a,
      a + 1,
      a + 62,
      a,
      a,
      a + 1,
      a + 1,
      a,
      a + 32,
    ]);
    const { data, faces } = await run({ points, indices: Uint32Array.of(...indices, ...strays) }, { triangles: 600 });
    expect(Math.abs(data.triangleCount - 600)).toBeLessThanOrEqual(6);
    expect(largestDistance(faces, await facesOf(await meshOf(sheet(30, hills))), 2)).toBeLessThan(0.1);
  });

  test('it stops when cancelled', async () => {
    const abort = new AbortController();
    const onProgress = ({ stage }) => stage === 'Collapsing' && abort.abort();
    await expect(run(torus(80, 30), {}, { signal: abort.signal, onProgress })).rejects.toThrow('cancelled');
  });

  test.skipIf(!hasRealFiles)('an STL whose corners nearly meet comes out closed (featuretype.STL)', async () => {
    const result = await run((await read(realFile('meshes/featuretype.STL'))).data, { ratio: 0.3 });
    expectCount(result, 1043);
    expect(topologyOf(result.faces)).toMatchObject({ borders: [], repeatedEdges: 0 });
  });
});

describe.each([BACKENDS[0], BACKENDS.at(-1)])('on $name, against meshoptimizer', ({ gpu }) => {
  const cases = [
    ['a small dragon', dragon(3)],
    ...(hasRealFiles ? ['bunny.ply', 'fandisk.obj'].map((name) => [name, realFile(`meshes/${name}`)]) : []),
  ];
  test.each(cases)('%s at 10%% has a lower mean distance, and a lower maximum', async (_, path) => {
    const { positions, indices, origin } = await loadMesh(store, (await read(path)).data);
    const first = firstAtSamePosition(positions);
    const bare = compactMesh({ origin, positions, indices: indices.map((vertex) => first[vertex]), columns: [] });
    const reference = await storeMesh(store, bare);
    await MeshoptSimplifier.ready;
    const [count] = MeshoptSimplifier.simplifyWithUpdate(
      bare.indices,
      bare.positions,
      3,
      new Float32Array(0),
      0,
      [],
      null,
      3 * Math.round(indices.length / 30),
      1,
    );
    const results = [
      (await decimateOn(gpu, reference, {})).data,
      await storeMesh(store, compactMesh({ ...bare, indices: bare.indices.subarray(0, count) })),
    ];
    const facts = [];
    for (const measured of results)
      facts.push((await runTool(newJob(), compare, { measured, reference }, { samples: 50_000 }, gpu)).report.facts);
    expect(facts[0].mean / facts[1].mean).toBeLessThan(0.9);
    expect(facts[0].hausdorff / facts[1].hausdorff).toBeLessThan(1);
  });
});

test.each([BACKENDS[0], BACKENDS.at(-1)])(
  'patch borders on $name leave no trace in the density of triangles',
  async ({ gpu }) => {
    const { data, faces } = await decimateOn(gpu, ball(100), { ratio: 0.1, showPatches: true });
    const [{ indices }, patches] = [await loadMesh(store, data), await valuesOf(data, 'patch')];
    expect(new Set(patches).size).toBeGreaterThan(gpu ? 20 : 10);
    // A larger triangle is likelier to straddle a border, so density is counted in bands round them instead.
    const closest = closestOn(
      faces.filter((_, at) => new Set([0, 1, 2].map((corner) => patches[indices[3 * at + corner]])).size > 1),
    );
    const [near, far] = [true, false].map((isNear) =>
      faces.filter((face) => closest(centreOf(face)).distance < 0.03 === isNear),
    );
    const density = (some) => some.length / some.reduce((sum, face) => sum + face.getArea(), 0);
    expect(Math.min(near.length, far.length)).toBeGreaterThan(3000);
    expect(Math.abs(density(near) / density(far) - 1)).toBeLessThan(0.15);
  },
);

test('a far-off triangle does not squeeze the rest into one patch', async () => {
  const { points, indices } = ball(50);
  const far = points.length / 3;
  const raw = {
    points: Float64Array.from([...points, 900, 0, 0, 901, 0, 0, 900, 1, 0]),
    indices: Uint32Array.from([...indices, far, far + 1, far + 2]),
  };
  const result = await decimateOn(GPUS[0].gpu, raw, { triangles: 3000, showPatches: true });
  expectCount(result, 3000);
  expect(new Set(await valuesOf(result.data, 'patch')).size).toBeGreaterThan(5);
});

describe.each([BACKENDS[0], BACKENDS.at(-1)])('on $name, random input', ({ gpu }) => {
  test.each([1, 2, 3, 4, 5, 6])(
    'a rough ball of any size keeps its topology and meets its count (seed %i)',
    async (seed) => {
      const random = seededRandom(seed);
      const size = 10 ** (16 * random() - 8);
      const raw = ball(6 + Math.floor(20 * random()), size);
      raw.points.set(raw.points.map((value) => value + 0.02 * size * random()));
      const triangles = 8 + Math.floor(random() ** 2 * (raw.indices.length / 3 - 8));
      const result = await decimateOn(gpu, raw, { triangles });
      expectCount(result, triangles);
      expect(topologyOf(result.faces)).toEqual({ borders: [], repeatedEdges: 0, euler: 2 });
      expect(result.faces.filter((face) => !(normalOf(face).dot(centreOf(face)) > 0))).toEqual([]);
    },
  );

  test.each([1, 2, 3])(
    'a jumble of repeated, flat and crossing triangles gives finite output (seed %i)',
    async (seed) => {
      const random = seededRandom(seed);
      const points = Float64Array.from({ length: 120 }, () => Math.floor(4 * random()));
      const indices = Uint32Array.from({ length: 150 * seed }, () => 40 * random());
      for (const parameters of [{ ratio: 0.3 }, { maxError: 0.5 }, { ratio: 1 }]) {
        const { data, faces } = await decimateOn(gpu, { points: points.slice(), indices }, parameters);
        expect(faces.length).toBeGreaterThan(0);
        expect(faces.length).toBeLessThanOrEqual(50 * seed);
        expect((await trianglesOf(data)).filter((value) => !(Math.abs(value) < 10))).toEqual([]);
      }
    },
  );
});

test('clustering gives about the count, near the surface', async () => {
  const { faces } = await decimateOn(undefined, ball(40), { triangles: 2000, method: 'cluster' });
  expect(Math.abs(faces.length / 2000 - 1)).toBeLessThan(0.15);
  expect(Math.max(...latticeOn(faces, 2).map((point) => Math.abs(point.length() - 1)))).toBeLessThan(0.02);
});
