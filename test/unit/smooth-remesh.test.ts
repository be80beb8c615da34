import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { vectorAt } from '../../compute/geometry/vector.ts';
import { box, flipped, joined, shattered } from '../support/damage.ts';
import { facesOf, largestDistance, topologyOf } from '../support/mesh-checks.ts';
import { contactsOf, faultsOf, NO_FAULTS, volumeOf } from '../support/printable.ts';
import { dragon } from '../support/real-files.ts';
import { ball, sheet, torus } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { cornerValuesOf } from '../support/textured.ts';
import { mapped, revolved, toSurvey, turn } from '../support/turned-parts.ts';
import { newJob, read } from '../support/workspace.ts';

const meshOf = (raw: RawMesh) => buildMesh(newJob(), raw);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const floats = (name, components, values) =>
  ({ name, type: 'float32', components, bytes: bytesOf(Float32Array.from(values)) }) as const;
const sidesOf = ({ a, b, c }) => [a.distanceTo(b), b.distanceTo(c), c.distanceTo(a)];

function noisy(mesh: RawMesh, reach: number, seed = 1): RawMesh {
  const random = seededRandom(seed);
  return { ...mesh, points: mesh.points.map((value) => value + reach * (random() + random() - 1)) };
}

async function made(tool, raw, parameters = {}) {
  const result = await edit(tool, [await meshOf(raw)], parameters);
  return { ...result, faces: await facesOf(result.data) };
}

describe('Smooth', () => {
  test('takes the noise off a ring, and does not shrink it even in thirty rounds', async () => {
    const [sound, rough] = [torus(80, 32), noisy(torus(80, 32), 0.03)];
    const errorOf = (faces) => mean(faces.map(({ a }) => Math.abs(Math.hypot(Math.hypot(a.x, a.y) - 2, a.z) - 0.7)));
    const { faces } = await made('smooth', rough);
    expect(errorOf(faces)).toBeLessThan(0.6 * errorOf(await facesOf(await meshOf(rough))));
    const volume = volumeOf(await facesOf(await meshOf(sound)));
    for (const result of [faces, (await made('smooth', rough, { rounds: 30 })).faces])
      expect(Math.abs(volumeOf(result) / volume - 1)).toBeLessThan(0.005);
  });

  test("keeps a noisy box's edges sharp, far from the origin, unless the crease angle says otherwise", async () => {
    const sound = box([0, 0, 0], [1, 1, 1], 16);
    const truth = await facesOf(await meshOf(mapped(sound, toSurvey)));
    const worstTilt = async (parameters) => {
      const { faces } = await made('smooth', mapped(noisy(sound, 0.01), toSurvey), parameters);
      return Math.max(
        ...faces.map((face, at) => face.getNormal(new Vector3()).angleTo(truth[at].getNormal(new Vector3()))),
      );
    };
    expect(await worstTilt({})).toBeLessThan(0.07);
    expect(await worstTilt({ crease: 180 })).toBeGreaterThan(0.3);
  });

  test('leaves a drawn part where it is', async () => {
    for (const part of [
      box([0, 0, 0], [1, 2, 3]),
      revolved(
        [
          [0, 0],
          [1, 0],
          [1, 3],
          [0, 3],
        ],
        48,
      ),
    ])
      expect((await made('smooth', mapped(part, turn))).facts.largestMove).toBeLessThan(1e-3);
  });

  test('keeps seams shut, and renews the normals', async () => {
    const loose = shattered(noisy(ball(12), 0.02), 0);
    const columns = [
      floats(
        'normal',
        3,
        loose.points.map((_, at) => Number(at % 3 === 2)),
      ),
    ];
    const { data, faces } = await made('smooth', { ...loose, columns });
    expect(topologyOf(faces)).toEqual({ borders: [], repeatedEdges: 0, euler: 2 });
    const normals = await cornerValuesOf(data, 'normal');
    for (const [at, { a }] of faces.entries())
      expect(a.angleTo(new Vector3(...vectorAt(normals, 3 * at)))).toBeLessThan(0.15);
  });

  test('does not push a rough wall through the smooth one behind it', async () => {
    const random = seededRandom(1);
    const bumps = Array.from({ length: 17 * 17 }, () => 0.02 * random());
    const heightAt = (u, v) => bumps[Math.round(16 * u) + 17 * Math.round(16 * v)];
    const front = sheet(16, (u, v) => [u, v, heightAt(u, v) + 1e-4]);
    const back = sheet(16, (u, v) => [u, v, Math.min(heightAt(u, v), 0.012)]);
    const wall = joined(front, flipped(back));
    expect(contactsOf(await facesOf(await meshOf(wall)))).toEqual([]);
    const { faces, facts } = await made('smooth', wall);
    expect(contactsOf(faces)).toEqual([]);
    expect(facts.meanMove).toBeGreaterThan(1e-3);
  });
});

describe('Remesh', () => {
  test("gives a repaired scan's pinches no self-intersection", async () => {
    const { data: solid } = await edit('repair', [(await read(dragon(4))).data]);
    expect(faultsOf(await facesOf((await edit('remesh', [solid], { edge: 0.009 })).data))).toEqual(NO_FAULTS);
  });

  test("makes a tilted pipe's slivers even, and keeps its rims and its bore", async () => {
    const pipe = mapped(
      revolved(
        [
          [1, 0],
          [2, 0],
          [2, 5],
          [1, 5],
          [1, 0],
        ],
        100,
      ),
      turn,
    );
    const given = await facesOf(await meshOf(pipe));
    const { faces } = await made('remesh', pipe, { edge: 0.3 });
    expect(faultsOf(faces)).toEqual(NO_FAULTS);
    expect(topologyOf(faces).euler).toBe(0);
    const sides = faces.flatMap(sidesOf);
    expect(sides.filter((side) => side > 0.7 * 0.3 && side < 1.4 * 0.3).length).toBeGreaterThan(0.97 * sides.length);
    // An equilateral triangle has 0.43.
    expect(mean(faces.map((face) => face.getArea() / Math.max(...sidesOf(face)) ** 2))).toBeGreaterThan(0.33);
    expect(Math.max(largestDistance(given, faces, 2), largestDistance(faces, given, 2))).toBeLessThan(0.04);
  });

  test('keeps a box exactly, whichever way its faces run', async () => {
    const { faces } = await made('remesh', flipped(shattered(box([0, 0, 0], [4, 2, 1]), 0), 0.3), { edge: 0.25 });
    expect(faultsOf(faces)).toEqual(NO_FAULTS);
    expect(volumeOf(faces)).toBeCloseTo(8, 5);
  });

  test.each([1, 2])('coarsens a noisy scan, and keeps its border (%i)', async (seed) => {
    const scan = noisy(
      sheet(50, (u, v) => [u, v, 0.1 * Math.sin(5 * u) * Math.cos(4 * v)]),
      0.002,
      seed,
    );
    const { faces, facts } = await made('remesh', scan, { edge: 0.06 });
    expect(topologyOf(faces)).toMatchObject({ repeatedEdges: 0, euler: 1 });
    expect(Math.abs(facts.meanEdge / 0.06 - 1)).toBeLessThan(0.15);
    expect(largestDistance(await facesOf(await meshOf(scan)), faces, 1)).toBeLessThan(0.012);
  });

  test('keeps the walls of a thin shell apart', async () => {
    const { faces } = await made('remesh', joined(ball(12, 20), flipped(ball(12, 19.8))), { edge: 8 });
    expect(faultsOf(faces)).toEqual(NO_FAULTS);
  });

  test('keeps a texture that wraps round a tube, up to its seam', async () => {
    const place = (u, v) =>
      [Math.cos(2 * Math.PI * (u % 1)), Math.sin(2 * Math.PI * (u % 1)), 2 * v] as [number, number, number];
    const uv = sheet(24, (u, v) => [u, v, 0]).points.filter((_, at) => at % 3 < 2);
    const { data, faces } = await made(
      'remesh',
      { ...sheet(24, place), columns: [floats('uv', 2, uv)] },
      { edge: 0.2 },
    );
    const values = await cornerValuesOf(data, 'uv');
    for (const [at, face] of faces.entries()) {
      const [u, v] = [0, 1].map((c) => mean([0, 1, 2].map((k) => values[6 * at + 2 * k + c])));
      expect(face.getMidpoint(new Vector3()).distanceTo(new Vector3(...place(u, v)))).toBeLessThan(0.02);
    }
  });

  test('refuses an edge that would not fit in memory, and names one that would', async () => {
    await expect(made('remesh', ball(2), { edge: 1e-5 })).rejects.toThrow(/edge must be at least 0\.00\d/);
  });
});
