import { readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { type CameraData, rotationLookingAt, toCamera } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { UpAxis } from '../../compute/geometry/frame.ts';
import type { LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { add, length, normalize, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';
import { cameraPath } from '../../compute/tools/camera-path/declaration.ts';
import { coverage } from '../../compute/tools/coverage/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { valuesOf } from '../support/contents.ts';
import { boxAngle } from '../support/reference-angles.ts';
import { ball, cube, sheet } from '../support/shapes.ts';
import { newJob, read, write } from '../support/workspace.ts';

const built = (raw: RawMesh) => buildMesh(newJob(), raw);
const SIZE: Vec3 = [3, 1, 1];
const MIDDLE: Vec3 = [1.5, 0.5, 0.5];
const box = await built(cube(1, ([x, y, z]) => [3 * x, y, z]));

async function planned(parameters: ParameterValues, { mesh = box, up = 'z' as UpAxis, gpu = undefined } = {}) {
  const job = newJob();
  const { data, report } = await runTool(
    job,
    cameraPath,
    { mesh: { data: mesh, units: 'unknown', up: up ?? 'z' } },
    parameters,
    gpu,
  );
  const path = data as CameraData;
  return { path, eyes: path.cameras.map(({ centre }) => centre), facts: report.facts, warnings: job.warnings };
}

const elevationOf = (eye: Vec3, axis = 2) => (Math.asin(normalize(subtract(eye, MIDDLE))[axis]) * 180) / Math.PI;
const unevenness = (gaps: number[]) => Math.max(...gaps) / Math.min(...gaps);
const stridesOf = (eyes: Vec3[]) => eyes.slice(1).map((eye, at) => length(subtract(eye, eyes[at])));

describe.each(BACKENDS)('on $name', ({ gpu }) => {
  test.each(['orbit', 'spiral', 'spread'])(
    'every view of the %s is on the surface, upright and above the floor',
    async (kind) => {
      const { path, warnings } = await planned(
        { path: kind, views: 30, angle: 0.08, floor: 1.5, elevation: [10] },
        { gpu },
      );
      expect([path.cameras.length, warnings]).toEqual([30, []]);
      for (const camera of path.cameras) {
        expect(Math.abs(boxAngle(camera.centre, SIZE) - 0.08)).toBeLessThan(0.08 / 200);
        expect(camera.centre[2]).toBeGreaterThanOrEqual(1.5);
        expect(length(subtract(normalize(toCamera(camera, MIDDLE)), [0, 0, 1]))).toBeLessThan(1e-9);
        expect(camera.rotation[0][2]).toBeCloseTo(0, 9);
        expect(camera.rotation[1][2]).toBeLessThan(0);
      }
    },
  );
});

test('orbits and spirals move at an even speed, between their elevations, round either up axis', async () => {
  const { eyes } = await planned({ views: 60, elevation: [0, 45] }, { up: 'y' });
  for (const [at, eye] of eyes.entries()) expect(elevationOf(eye, 1)).toBeCloseTo(at < 60 ? 0 : 45, 3);
  expect(unevenness(stridesOf([...eyes.slice(60), eyes[60]]))).toBeLessThan(1.15);
  const spiral = await planned({ path: 'spiral', views: 90, turns: 2, minElevation: 5, maxElevation: 60 });
  expect([spiral.eyes[0], spiral.eyes[89]].map((eye) => Math.round(elevationOf(eye)))).toEqual([5, 60]);
  expect(unevenness(stridesOf(spiral.eyes))).toBeLessThan(1.25);
});

test('spread views are evenly apart', async () => {
  const { eyes } = await planned({ path: 'spread', views: 50, minElevation: 0 });
  const nearest = eyes.map((eye) => Math.min(...eyes.map((other) => length(subtract(eye, other)) || Infinity)));
  expect(unevenness(nearest)).toBeLessThan(2);
  expect(Math.min(...eyes.map((eye) => elevationOf(eye)))).toBeGreaterThan(0);
});

test('a dense mesh is planned on a reduced copy, and its views are still exact', async () => {
  const { eyes } = await planned({ views: 8, angle: 0.1 }, { mesh: await built(cube(32)) });
  expect(eyes.map((eye) => Math.abs(boxAngle(eye) - 0.1) < 0.1 / 200)).toEqual(Array(8).fill(true));
});

test('cropped views, and those that a distance limit moves, are flagged', async () => {
  const { path, eyes, facts, warnings } = await planned({ share: 0.25, minDistance: 4.4, maxDistance: 4.8 });
  const corners = Array.from({ length: 8 }, (_, c): Vec3 => [3 * (c & 1), (c >> 1) & 1, c >> 2]);
  const numbers = (passes: (at: number) => boolean) => eyes.flatMap((_, at) => (passes(at) ? [at + 1] : []));
  const distances = eyes.map((eye) => length(subtract(eye, MIDDLE)));
  expect([Math.min(...distances), Math.max(...distances)]).toEqual([expect.closeTo(4.4, 9), expect.closeTo(4.8, 9)]);
  expect(facts.offSurfaceViewNumbers).toEqual(numbers((at) => Math.abs(distances[at] - 4.6) > 0.2 - 1e-9));
  expect(warnings).toHaveLength(Number(facts.cropped) > 0 ? 1 : 0);

  const close = await planned({ share: 0.4 });
  const isCropped = (at: number) =>
    corners
      .map((corner) => toCamera(close.path.cameras[at], corner))
      .some(([x, y, z]) => Math.abs(x / z) > 18 / 35 || Math.abs(y / z) > 12 / 35);
  expect(close.facts.croppedViewNumbers).toEqual(numbers(isCropped));
  expect(close.facts.cropped).toBeGreaterThan(0);
  expect(close.facts.cropped).toBeLessThan(36);
  expect(close.warnings).toEqual([expect.stringContaining('cropped in')]);
  expect(path.lenses[0]).toMatchObject({ width: 3000, height: 2000, fx: expect.closeTo((3000 * 35) / 36, 6) });
});

test('limits that cannot be met are explained', async () => {
  await expect(planned({ floor: 100 })).rejects.toThrow('no view within the limits');
  await expect(planned({ path: 'spread', floor: 100 })).rejects.toThrow('no view within the limits');
  await expect(planned({ elevation: [85] })).rejects.toThrow('from -80 to 80');
  await expect(planned({ minDistance: 2, maxDistance: 1 })).rejects.toThrow('beyond the farthest');
  await expect(planned({ angle: 7 })).rejects.toThrow('below 2π');
});

test('an orbit that cannot rise over the floor keeps to the stretches that are above it', async () => {
  const heights = (await planned({ elevation: [10] })).eyes.map((eye) => eye[2]);
  const floor = (Math.min(...heights) + Math.max(...heights)) / 2;
  const { eyes } = await planned({ elevation: [10], maxElevation: 10, floor });
  expect(eyes.map((eye) => eye[2] >= floor && elevationOf(eye) < 10.001)).toEqual(Array(36).fill(true));
});

describe('export', async () => {
  const far: Vec3 = [500_000, 4_500_000, 100];
  const { path } = await planned(
    { views: 8, elevation: [30] },
    { mesh: await built(cube(1, (point) => add(point, far))) },
  );

  test.each(['glb', 'gltf'])(
    'a %s animation looks at the object from every view, to a millimetre',
    async (extension) => {
      const root = (await new NodeIO().read((await write(path, `path.${extension}`)).path)).getRoot();
      const [places, turns] = root
        .listAnimations()[0]
        .listChannels()
        .map((channel) => channel.getSampler().getOutput());
      const origin = root.getDefaultScene().listChildren()[0].getTranslation();
      expect(root.listCameras()[0].getYFov()).toBeCloseTo(2 * Math.atan(12 / 35), 9);
      expect(places.getCount()).toBe(8);
      for (const [key, { centre }] of path.cameras.entries()) {
        expect(length(subtract(add(vectorAt(places.getArray(), key), origin), centre))).toBeLessThan(1e-5);
        const turn = new Quaternion().fromArray(turns.getElement(key, []));
        const toObject = normalize(subtract(add(far, [0.5, 0.5, 0.5]), centre));
        expect(length(subtract(new Vector3(0, 0, -1).applyQuaternion(turn).toArray(), toObject))).toBeLessThan(1e-6);
        expect(new Vector3(0, 1, 0).applyQuaternion(turn).z).toBeCloseTo(Math.cos(Math.PI / 6), 5);
      }
    },
  );

  test('CSV has compass angles and guards names, and COLMAP reads back', async () => {
    const named = { ...path, cameras: path.cameras.map((camera) => ({ ...camera, name: '=1+"2"' })) };
    const [header, first] = readFileSync((await write(named, 'path.csv')).path, 'utf8')
      .split('\n')
      .map((row) => row.split(','));
    const cell = (name: string) => Number(first[header.indexOf(name)]);
    expect(first[0]).toBe('"\'=1+""2"""');
    expect(['x', 'y', 'z'].map(cell)).toEqual(path.cameras[0].centre);
    expect(['heading', 'pitch', 'roll'].map(cell)).toEqual([270, -30, 0].map((angle) => expect.closeTo(angle, 3)));
    const { data } = await read((await write(path, 'model/images.txt')).path);
    expect(length(subtract(data.cameras[3].centre, path.cameras[3].centre))).toBeLessThan(1e-6);
  });
});

describe('coverage', async () => {
  const { lenses } = (await planned({ views: 1, imageWidth: 900 })).path;
  const eye: Vec3 = [5, 0, 0];
  const rotation = rotationLookingAt(eye, [0, 0, 0], [0, 0, 1]);
  const cameras: CameraData = { kind: 'cameras', lenses, cameras: [{ name: 'a', lens: 0, centre: eye, rotation }] };
  const mesh = await built(ball(12));
  const covered = (more: Record<string, LayerData>, parameters: ParameterValues = {}) =>
    runTool(newJob(), coverage, { mesh, cameras, ...more }, { samples: 10_000, ...parameters }, BACKENDS[0].gpu);

  test('one camera sees the cap of a ball within its horizon', async () => {
    const { data, report } = await covered({}, { samples: 100_000 });
    expect(report.facts.area).toBeCloseTo(4 * Math.PI, 0);
    // Sampling blurs the horizon by some degrees.
    const seenAngle = Math.acos(2 * Number(report.facts.unseenShare) - 1);
    expect(Math.abs(seenAngle - Math.acos(1 / 5))).toBeLessThan((7 * Math.PI) / 180);
    const { points } = ball(12);
    const views = await valuesOf(data as MeshData, 'views');
    expect(views.filter((count, vertex) => count > 0 && points[3 * vertex] < 0)).toEqual([]);
    const facing = views.filter((_, vertex) => points[3 * vertex] > 0.45);
    expect(facing.filter((count) => count === 1).length / facing.length).toBeGreaterThan(0.9);
  });

  test('cameras are added until a target is seen, and none below a floor', async () => {
    const { report, extras } = await covered({}, { target: 0.95 });
    const all = (extras[0].data as CameraData).cameras;
    // From 5 radii a camera sees the points within its horizon, so three cannot see 95% and six are more than enough.
    const { points } = ball(12);
    const isSeen = (at) =>
      all.some(({ centre }) => centre.reduce((sum, part, axis) => sum + part * points[at + axis], 0) > 1);
    const starts = Array.from({ length: points.length / 3 }, (_, vertex) => 3 * vertex);
    expect(starts.filter(isSeen).length / starts.length).toBeGreaterThan(0.93);
    expect(all.length).toBeLessThanOrEqual(6);
    expect(report.facts.covered).toBeGreaterThanOrEqual(0.95);
    expect(all.map(({ centre }) => Math.hypot(...centre))).toEqual(all.map(() => expect.closeTo(5, 2)));

    const above = await covered({}, { target: 1, floor: 3 });
    expect((above.extras[0].data as CameraData).cameras.slice(1).every(({ centre }) => centre[2] >= 3)).toBe(true);
    expect(above.report.facts.covered).toBeLessThan(0.9);
  });

  test('obstacles, as meshes or clouds, cast their shadows', async () => {
    const screen = await built(sheet(1, (u, v) => [2, 2 * u - 1, v]));
    const { data, report } = await covered({ obstacles: screen }, { points: true });
    expect(Math.abs(Number(report.facts.unseenShare) - 0.8)).toBeLessThan(0.03);
    const [views, places] = [await valuesOf(data as CloudData, 'views'), await valuesOf(data as CloudData, 'position')];
    expect(views.filter((count, at) => count > 0 && places[3 * at + 2] > 0.1)).toEqual([]);

    const below = await built(sheet(1, (u, v) => [2, 2 * u - 1, -v]));
    const { data: cloud } = await covered({ mesh: below }, { points: true });
    expect((await covered({ obstacles: screen, 'obstacles#2': cloud })).report.facts.unseenShare).toBeGreaterThan(0.99);
  });
});
