import { MeshoptSimplifier } from 'meshoptimizer';
import { Euler, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { compactMesh, loadMesh, storeMesh } from '../../compute/geometry/mesh.ts';
import { VertexWelder } from '../../compute/geometry/weld.ts';
import { compare } from '../../compute/tools/compare/declaration.ts';
import { decimate } from '../../compute/tools/decimate/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { valuesOf } from '../support/contents.ts';
import { crossingsOf } from '../support/crossings.ts';
import { facesOf, largestDistance, latticeOn, topologyOf } from '../support/mesh-checks.ts';
import { dragon } from '../support/real-files.ts';
import { ball, sheet, soup, torus } from '../support/shapes.ts';
import { newJob, read, store } from '../support/workspace.ts';

const TURN = new Euler(0.3, 0.7, 1.1);
const TURN_BACK = new Euler(-0.3, -0.7, -1.1, 'ZYX');
const meshOf = (source) =>
  source.kind
    ? source
    : buildMesh(newJob(), { ...source, points: source.points.slice(), indices: source.indices.slice() });
const volumeOf = (faces) => faces.reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
const inverted = (raw) => ({ ...raw, indices: raw.indices.toReversed() });

function moved(raw, move) {
  const points = raw.points.slice();
  for (let at = 0; at < points.length; at += 3) move(new Vector3().fromArray(points, at)).toArray(points, at);
  return { ...raw, points };
}

function joined(...raws) {
  let first = 0;
  const indices = raws.flatMap((raw) => {
    first += raw.points.length / 3;
    return [...raw.indices].map((vertex) => vertex + first - raw.points.length / 3);
  });
  return { points: Float64Array.from(raws.flatMap(({ points }) => [...points])), indices: Uint32Array.from(indices) };
}

/** A 40 mm cube about the origin, of 2 mm cells, less those that `isCut` names. */
function block(isCut) {
  const welder = new VertexWelder();
  const indices = [];
  const isSolid = (cell) => cell.every((at) => at >= 0 && at < 20) && !isCut(...cell);
  for (let index = 0; index < 8000 * 6; index++) {
    const cell = [index % 20, Math.floor(index / 20) % 20, Math.floor(index / 400) % 20];
    const [axis, level] = [Math.floor(index / 16_000), Math.floor(index / 8000) % 2];
    if (!isSolid(cell) || isSolid(cell.with(axis, cell[axis] + 2 * level - 1))) continue;
    const vertex = (u, v) => {
      const step = [level, level, level].with((axis + 2 - level) % 3, u).with((axis + 1 + level) % 3, v);
      return welder.indexOf(...(cell.map((at, along) => 2 * (at + step[along]) - 20) as [number, number, number]));
    };
    indices.push(vertex(0, 0), vertex(1, 0), vertex(1, 1), vertex(0, 0), vertex(1, 1), vertex(0, 1));
  }
  return { points: Float64Array.from(welder.points), indices: Uint32Array.from(indices) };
}

const pocketBlock = () => block((x, y, z) => (z < 2 || z > 17) && x % 6 === 3 && y % 6 === 3);
const shell = (wall) => joined(ball(10, 20), inverted(moved(ball(9, 20 - wall), (point) => point.applyEuler(TURN))));

describe.each([BACKENDS[0], BACKENDS.at(-1)])('decimate on $name', ({ gpu }) => {
  async function run(source, parameters, options = {}) {
    const job = newJob(options);
    const mesh = await meshOf(source);
    const { data, extras, report } = await runTool(job, decimate, { mesh }, parameters, gpu);
    const [faces, input] = [await facesOf(data), await facesOf(mesh)];
    const error = () => Math.max(largestDistance(input, faces, 1), largestDistance(faces, input, 6));
    return { data, extras, faces, input, error, stoppedBy: report.facts.stoppedBy, warnings: job.warnings };
  }

  test.each([
    ['as it is', 120, 0, {}],
    ['at a lower count', 40, 0, {}],
    ['by swept volume', 120, 0, { cost: 'volume' }],
    ['scanned with noise', 120, 0.01, {}],
  ])('a turned block with pockets keeps its faces in their planes, %s', async (_, triangles, noise, options) => {
    const random = seededRandom(2);
    const jitter = () => noise * (random() + random() + random() - 1.5);
    const raw = moved(pocketBlock(), (point) => point.add(new Vector3(jitter(), jitter(), jitter())).applyEuler(TURN));
    const { faces } = await run(raw, { triangles, ...options });
    expect(faces.length).toBe(triangles);
    const tolerance = 1e-4 + 2 * noise;
    for (const face of faces) for (const corner of [face.a, face.b, face.c]) corner.applyEuler(TURN_BACK);
    for (const axis of [0, 1, 2]) {
      for (const side of [-20, 20]) {
        const heights = ({ a, b, c }) =>
          [a, b, c].map((corner) => (corner.getComponent(axis) - side) * Math.sign(side));
        expect(Math.max(...faces.flatMap(heights))).toBeLessThan(tolerance);
        const inPlane = faces.filter((face) => Math.min(...heights(face)) > -tolerance);
        expect(inPlane.reduce((sum, face) => sum + face.getArea(), 0)).toBeGreaterThan(
          ('cost' in options ? 0.8 : 0.9) * 1600,
        );
      }
    }
  });

  test.each([
    ['whole', {}],
    ['in batches', { memoryMb: 0.1 }],
  ])('a thin shell reduced %s keeps its skins apart, and its volume', async (_, options) => {
    const extra =
      'memoryMb' in options
        ? [
            moved(
              block(() => false),
              (point) => point.addScalar(50).multiplyScalar(0.5),
            ),
          ]
        : [];
    const { faces, input } = await run(joined(shell(0.4), ...extra), { triangles: 300 }, options);
    expect([faces.length, crossingsOf(faces)]).toEqual([300, []]);
    expect(Math.abs(volumeOf(faces) - volumeOf(input))).toBeLessThan(0.1 * 4 * Math.PI * 400 * 0.4);
  });

  test('a largest error wider than a wall does not let its skins cross', async () => {
    const { faces, error } = await run(shell(0.4), { maxError: 0.8 });
    expect([faces.length < 1000, crossingsOf(faces), error() <= 0.8]).toEqual([true, [], true]);
  });

  test('bodies that overlap reach their count, and cross only where they did', async () => {
    const { faces } = await run(
      joined(
        ball(12),
        moved(ball(11), (point) => point.applyEuler(TURN).add(new Vector3(1, 0, 0))),
      ),
      { triangles: 400 },
    );
    expect(faces.length).toBe(400);
    for (const index of crossingsOf(faces).flat())
      expect(Math.abs(faces[index].getMidpoint(new Vector3()).x - 0.5)).toBeLessThan(0.4);
  });

  test.each([
    ['mirrored', (x) => Math.abs(x)],
    ['stretched on one side', (x) => (x < 0 ? x : 3 * x)],
  ])('a texture that is %s keeps its fold as an edge', async (_, along) => {
    const raw = sheet(30, (u, v) => [2 * u - 1, 2 * v - 1, 0]);
    const uvs = Float32Array.from({ length: 2 * 31 * 31 }, (_, at) =>
      at % 2 ? raw.points[3 * (at >> 1) + 1] : along(raw.points[3 * (at >> 1)]),
    );
    const { data, faces } = await run(
      { ...raw, columns: [{ name: 'uv', type: 'float32', components: 2, bytes: bytesOf(uvs) }] },
      { triangles: 30 },
    );
    const [{ indices }, uv] = [await loadMesh(store, data), await valuesOf(data, 'uv')];
    expect(faces.length).toBeLessThanOrEqual(30);
    for (const [index, face] of faces.entries()) {
      const u = [0, 1, 2].reduce((sum, corner) => sum + uv[2 * indices[3 * index + corner]], 0) / 3;
      expect(u).toBeCloseTo(along(face.getMidpoint(new Vector3()).x), 3);
    }
  });

  test.each([150, 168])('specks that take all of %i triangles do not wreck the ball beside them', async (triangles) => {
    const specks = Array.from({ length: 40 }, (_, at) =>
      moved(ball(1, 0.2), (point) => point.add(new Vector3(12, 0, 0).applyEuler(new Euler(0, at, 0.15 * at)))),
    );
    const { faces, error, stoppedBy, warnings } = await run(joined(ball(10, 10), ...specks), { triangles });
    expect(error()).toBeLessThan(0.65);
    expect(faces.length).toBeLessThan(400);
    expect([stoppedBy, warnings]).toEqual([expect.stringContaining('parts'), [expect.stringContaining('wrecking')]]);
  });

  test('a block with four holes stops before they wreck it', async () => {
    const isHole = (at) => at % 10 >= 4 && at % 10 < 7;
    const { faces, error, stoppedBy } = await run(
      block((x, y) => isHole(x) && isHole(y)),
      { triangles: 30 },
    );
    expect([error() < 1.4, faces.length <= 120, topologyOf(faces).euler]).toEqual([true, true, -6]);
    expect(stoppedBy).toContain('handles');
  });

  test('hard but sensible counts are reached, with no crossing', async () => {
    for (const [source, triangles] of [
      [ball(10), 20],
      [torus(40, 20), 40],
    ]) {
      const { faces, stoppedBy } = await run(source, { triangles });
      expect([faces.length, stoppedBy, crossingsOf(faces)]).toEqual([triangles, 'the target', []]);
    }
  });

  test('flipped faces, repeated faces and the first corner of each make no difference', async () => {
    const random = seededRandom(3);
    const raw = torus(40, 20);
    const triangles = Array.from({ length: 1600 }, (_, at) => [...raw.indices.subarray(3 * at, 3 * at + 3)]);
    const untidy = triangles.map(([a, b, c]) => (random() < 0.4 ? [c, b, a] : [b, c, a]));
    const { faces } = await run(
      { ...raw, indices: Uint32Array.from([...untidy, ...untidy.slice(0, 500)].flat()) },
      { triangles: 200 },
    );
    expect(faces).toEqual((await run(raw, { triangles: 200 })).faces);
  });

  test('a stray triangle a million radii away does not weld or coarsen the rest', async () => {
    const loose = soup((await facesOf(await meshOf(ball(12)))).flatMap(({ a, b, c }) => [...a, ...b, ...c]));
    const stray = soup([1e6, 0, 0, 1e6, 0.1, 0, 1e6, 0, 0.1]);
    const faces = (await run(joined(loose, stray), { triangles: 301 })).faces.filter(({ a }) => a.x < 2);
    expect([faces.length, topologyOf(faces).euler]).toEqual([300, 2]);
    expect(Math.max(...latticeOn(faces, 3).map((point) => Math.abs(point.length() - 1)))).toBeLessThan(0.025);
  });

  // The last is too large to be polished.
  test.each([
    [1100, 4],
    [400, 4],
    [87_141, 1],
  ])("the dragon's largest error at %i triangles is under meshoptimizer's", async (triangles, level) => {
    const reference = (await read(dragon(level))).data;
    const mesh = await loadMesh(store, reference);
    await MeshoptSimplifier.ready;
    const [plain] = MeshoptSimplifier.simplify(mesh.indices, mesh.positions, 3, 3 * triangles, 1);
    const [indices, positions] = [mesh.indices.slice(), mesh.positions.slice()];
    const [count] = MeshoptSimplifier.simplifyWithUpdate(
      indices,
      positions,
      3,
      new Float32Array(0),
      0,
      [],
      null,
      3 * triangles,
      1,
    );
    const largest = async (measured) =>
      (await runTool(newJob(), compare, { measured, reference }, { samples: 5000 }, undefined)).report.facts.hausdorff;
    const { data } = await run(reference, { triangles });
    expect(data.triangleCount).toBeLessThanOrEqual(triangles);
    for (const peer of [{ indices: plain }, { positions, indices: indices.subarray(0, count) }])
      expect(await largest(data)).toBeLessThan(
        await largest(await storeMesh(store, compactMesh({ ...mesh, ...peer }))),
      );
  });
});
