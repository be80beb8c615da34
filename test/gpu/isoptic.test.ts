import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { ParameterValues } from '../../compute/geometry/layer.ts';
import { loadMeshShape, type MeshData } from '../../compute/geometry/mesh.ts';
import { add, length, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { isoptic } from '../../compute/tools/isoptic/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { facesOf, topologyOf } from '../support/mesh-checks.ts';
import { boxAngle, clippedAngle, rectangleAngle } from '../support/reference-angles.ts';
import { ball, cube, sheet, soup, torus } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

const TOLERANCE = 2e-3;
const built = (raw: RawMesh) => buildMesh(newJob(), raw);
const loose = ({ points, indices }: RawMesh) => [...indices].flatMap((index) => vectorAt(points, index));

async function verticesOf(mesh: MeshData) {
  const { positions, origin } = await loadMeshShape(store, mesh);
  return Array.from({ length: mesh.vertexCount }, (_, vertex) => add(vectorAt(positions, vertex), origin));
}

async function found(mesh: MeshData, parameters: ParameterValues, gpu?: Gpu) {
  const job = newJob();
  const { data, extras, report } = await runTool(job, isoptic, { mesh }, parameters, gpu);
  const surface = data as MeshData;
  return { surface, extras, facts: report.facts, warnings: job.warnings, vertices: await verticesOf(surface) };
}

/** Checks that it is closed and faces outwards, and returns its Euler number. */
async function eulerOf(surface: MeshData) {
  const faces = await facesOf(surface);
  const { borders, repeatedEdges, euler } = topologyOf(faces);
  const from = faces[0].a;
  const volume = faces.reduce(
    (sum, face) => sum + face.getArea() * face.getNormal(new Vector3()).dot(face.a.clone().sub(from)),
    0,
  );
  expect([borders.length, repeatedEdges, volume > 0]).toEqual([0, 0, true]);
  return euler;
}

function worstMiss(vertices: Vec3[], angleAt: (eye: Vec3) => number, angle: number) {
  expect(vertices.length).toBeGreaterThan(50);
  return vertices.reduce((most, vertex) => Math.max(most, Math.abs(angleAt(vertex) - angle)), 0);
}

describe.each(BACKENDS)('on $name', ({ gpu }) => {
  test.each(['auto', 'grid', 'flood', 'rays'])(
    '%s gives a closed surface round a cube, within the tolerance',
    async (search) => {
      const { surface, vertices, warnings } = await found(
        await built(cube()),
        { angle: [0.8], step: 0.15, search },
        gpu,
      );
      expect(await eulerOf(surface)).toBe(2);
      expect(worstMiss(vertices, boxAngle, 0.8)).toBeLessThan(TOLERANCE);
      expect(warnings).toEqual([]);
    },
  );

  test("a ball's surface is a sphere of radius r / sin θ", async () => {
    const { vertices } = await found(await built(ball(12, 2)), { angle: [1], step: 0.9 }, gpu);
    const radius = 2 / Math.sin(Math.acos(1 - 1 / (2 * Math.PI)));
    // The facets lie up to 0.4% inside the true ball.
    for (const vertex of vertices) expect(Math.abs(length(vertex) / radius - 0.998)).toBeLessThan(0.003);
  });

  test("a rectangle's surface is pinched to its rim, and is still closed and within the tolerance", async () => {
    const mesh = await built(sheet(1, (u, v) => [2 * u, v, 0]));
    const { surface, vertices, warnings } = await found(mesh, { angle: [1], step: 0.15 }, gpu);
    await eulerOf(surface);
    expect(worstMiss(vertices, ([x, y, z]) => rectangleAngle(-x, -y, 2 - x, 1 - y, Math.abs(z)), 1)).toBeLessThan(
      TOLERANCE,
    );
    expect(warnings).toEqual([expect.stringContaining('within one step of the object')]);
  });
});

const [{ gpu }] = BACKENDS;

test('every vertex round a torus is within the tolerance by exact clipping', async () => {
  const mesh = await built(torus(8, 4));
  const triangles = await trianglesOf(mesh);
  const { surface, vertices } = await found(mesh, { angle: [Math.PI / 2], step: 0.6 }, gpu);
  await eulerOf(surface);
  expect(worstMiss(vertices, (eye) => clippedAngle(triangles, eye), Math.PI / 2)).toBeLessThan(TOLERANCE);
});

test('auto finds what the grid finds, also round a small part far off, with far fewer evaluations', async () => {
  const small = cube(1, ([x, y, z]) => [3 + x / 4, y / 4, z / 4]);
  const mesh = await built(soup([...loose(cube()), ...loose(small)]));
  const [auto, grid] = [
    await found(mesh, { angle: [1], step: 0.2 }),
    await found(mesh, { angle: [1], step: 0.2, search: 'grid' }),
  ];
  expect([await eulerOf(auto.surface), await eulerOf(grid.surface)]).toEqual([4, 4]);
  expect(auto.vertices.length / grid.vertices.length).toBeCloseTo(1, 1);
  expect(grid.facts.evaluations).toBeGreaterThan(10 * Number(auto.facts.evaluations));
  const apart = await built(soup([...loose(cube()), ...loose(cube(1, (point) => add(point, [9, 0, 0])))]));
  await expect(found(apart, { angle: [1], search: 'rays' })).rejects.toThrow('rays cannot find it');
});

test('a dense mesh is decimated where the tolerance allows, and not where it does not', async () => {
  const mesh = await built(cube(32));
  const { facts, vertices } = await found(mesh, { angle: [0.5], step: 0.3 }, gpu);
  expect(facts.searchedTriangles).toBeLessThan(4100);
  expect(worstMiss(vertices, boxAngle, 0.5)).toBeLessThan(TOLERANCE);
  const round = await built(ball(32));
  const fine = await found(round, { angle: [1], step: 1, tolerance: 1e-5 });
  expect(fine.facts.searchedTriangles).toBe(round.triangleCount);
});

test('a fine tolerance, a small angle and survey coordinates are all met', async () => {
  const far: Vec3 = [500_000.25, 4_500_000.125, 300];
  const mesh = await built(cube(1, (point) => add(point, far)));
  const angleAt = (eye: Vec3) => boxAngle(subtract(eye, far));
  const fine = await found(mesh, { angle: [1], step: 0.2, tolerance: 2e-6 }, gpu);
  expect(worstMiss(fine.vertices, angleAt, 1)).toBeLessThan(2e-6);
  const small = await found(mesh, { angle: [1e-6], step: 200 }, gpu);
  expect(worstMiss(small.vertices, angleAt, 1e-6)).toBeLessThan(5e-9);
});

test('several angles give a surface each, a share of the picture gives its angle, and points give a cloud', async () => {
  const mesh = await built(cube());
  const { extras } = await found(mesh, { angle: [0.5, 1], step: 0.25 });
  expect(extras.map(({ suffix }) => suffix)).toEqual(['1sr']);
  expect(worstMiss(await verticesOf(extras[0].data as MeshData), boxAngle, 1)).toBeLessThan(TOLERANCE);

  const parameters = { share: 0.5, focalLength: 24, sensor: [36, 24], step: 0.25, points: true };
  const points = await valuesOf((await runTool(newJob(), isoptic, { mesh }, parameters)).data as CloudData, 'position');
  const eyes = Array.from({ length: points.length / 3 }, (_, point) => vectorAt(points, point));
  expect(worstMiss(eyes, boxAngle, rectangleAngle(-18, -12, 18, 12, 24) / 2)).toBeLessThan(TOLERANCE);
});

test('an angle near 2π hugs the object, with a warning', async () => {
  const { surface, warnings } = await found(await built(cube()), { angle: [6.2], step: 0.15 }, gpu);
  expect(await eulerOf(surface)).toBe(2);
  expect(warnings[0]).toContain('within one step of the object');
});

test('angles and steps that cannot be used are refused with their range', async () => {
  const mesh = await built(cube());
  for (const angle of [0, -1, 2 * Math.PI, 7])
    await expect(found(mesh, { angle: [1, angle] })).rejects.toThrow('above 0 and below 2π (6.283) steradians');
  for (const step of [1e-5, 50])
    await expect(found(mesh, { step })).rejects.toThrow(/the step must be from 0\.003\d+ to 1\.58/);
  await expect(found(mesh, { angle: [1e-60] })).rejects.toThrow('too far off');
  const job = newJob({ memoryMb: 16 });
  await expect(runTool(job, isoptic, { mesh }, { step: 0.01, search: 'grid' })).rejects.toThrow('memory budget');
});
