import { describe, expect, test } from 'vitest';
import { loadSubject, type Measure, SolidAngleMeter } from '../../compute/algorithms/solid-angle/meter.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { add, length, scale, subtract, type Vec3, vec3, vectorAt } from '../../compute/geometry/vector.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { GpuSession } from '../../compute/gpu/session.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { solidAngle } from '../../compute/tools/solid-angle/declaration.ts';
import { solidAngleSlice } from '../../compute/tools/solid-angle-slice/declaration.ts';
import { BACKENDS } from '../support/backends.ts';
import { trianglesOf, valuesOf } from '../support/contents.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { boxAngle, castAngle, clippedAngle, rectangleAngle } from '../support/reference-angles.ts';
import { ball, cube, sheet, soup, torus } from '../support/shapes.ts';
import { newJob, read } from '../support/workspace.ts';

const built = (raw: RawMesh) => buildMesh(newJob(), raw);
const cornersOf = ({ points, indices }: RawMesh) => [...indices].map((index) => vectorAt(points, index));
const moved = (raw: RawMesh, by: Vec3) => cornersOf(raw).flatMap((corner) => add(corner, by));

async function measured(gpu: Gpu | undefined, mesh: MeshData, eyes: Vec3[], measure?: Measure) {
  const run = async (session?: GpuSession) => {
    const meter = new SolidAngleMeter(newJob(), session, await loadSubject(newJob(), mesh), measure);
    const angles = await meter.measure(
      eyes.flatMap((eye) => subtract(eye, mesh.origin)),
      'Measuring',
    );
    return { angles: [...angles], redone: gpu ? meter.float64Evaluations : 0 };
  };
  return gpu ? GpuSession.run(gpu, run) : run();
}

function worstError(angles: number[], truths: number[]) {
  return Math.max(...angles.map((angle, at) => Math.abs(angle - truths[at])));
}

function gridOf(values: number[]): Vec3[] {
  return values.flatMap((x) => values.flatMap((y) => values.map((z): Vec3 => [x, y, z])));
}

function eyesRound({ bounds: { min, max } }: MeshData, count: number): Vec3[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, () =>
    vec3((axis) => min[axis] + (2 * random() - 0.5) * (max[axis] - min[axis])),
  );
}

/** On the planes of the faces, the lines of the edges and every axis of symmetry. */
const ROUND_CUBE = gridOf([-2, -1, -0.25, 0, 0.5, 1, 1.25, 2, 3]).filter((eye) => eye.some((x) => x < 0 || x > 1));
const BOWL = sheet(12, (u, v) => [2 * u - 1, 2 * v - 1, 2 * ((u - 0.5) ** 2 + (v - 0.5) ** 2)]);
const TWO_BALLS = soup([...moved(ball(5), [0, 0, 0]), ...moved(ball(4, 0.6), [2.5, 0, 0])]);

const CUBES: Record<string, RawMesh> = {
  'a cube': cube(),
  'a finely cut cube': cube(4),
  'an unwelded cube with faces turned at random': soup(
    cornersOf(cube(2)).flatMap((_, at, all) => all[Math.floor(at / 3) % 5 < 2 ? at + 2 - 2 * (at % 3) : at]),
  ),
  'a cube of T-junctions': soup([...cornersOf(cube(1)).slice(0, 18), ...cornersOf(cube(4)).slice(288)].flat()),
  'three cubes in one place': soup([1, 2, 2].flatMap((cuts) => cornersOf(cube(cuts)).flat())),
  'eight cubes that share faces': soup(
    gridOf([0, 0.5]).flatMap((at) =>
      moved(
        cube(1, (point) => scale(point, 0.5)),
        at,
      ),
    ),
  ),
  'a cube with triangles of no area': soup([
    ...cornersOf(cube()).flat(),
    0,
    0,
    0,
    0.5,
    0,
    0,
    1,
    0,
    0,
    ...Array(9).fill(1),
  ]),
};

describe.each(BACKENDS)('on $name', ({ gpu }) => {
  test.each(Object.keys(CUBES))('%s has the closed form from its planes and axes', async (name) => {
    const { angles, redone } = await measured(gpu, await built(CUBES[name]), ROUND_CUBE);
    expect(
      worstError(
        angles,
        ROUND_CUBE.map((eye) => boxAngle(eye)),
      ),
    ).toBeLessThan(gpu ? 1e-5 : 1e-9);
    expect(redone).toBeLessThan(ROUND_CUBE.length / 50);
  });

  test('a rectangle has the closed form from both sides, and nothing from its own plane', async () => {
    const mesh = await built(sheet(3, (u, v) => [3 * u - 1.5, 1.5 * v - 0.75, 0]));
    const eyes = gridOf([-3, -1.5, -0.75, -0.001, 0, 0.75, 40]).filter(([x, y, z]) => z !== 0 || x < -2 || y < -1);
    const truths = eyes.map(([x, y, z]) => rectangleAngle(-1.5 - x, -0.75 - y, 1.5 - x, 0.75 - y, Math.abs(z)));
    expect(worstError((await measured(gpu, mesh, eyes)).angles, truths)).toBeLessThan(1e-4);
    const { report } = await runTool(newJob(), solidAngle, { mesh }, { at: [0, 0, 2] }, gpu);
    expect(report.facts.steradians).toBeCloseTo(4 * Math.asin(4.5 / Math.sqrt((9 + 16) * (2.25 + 16))), 5);
  });

  test('an eye inside sees all, and one on a face, edge or corner sees one side of it', async () => {
    const mesh = await built(cube(2));
    const inside = await measured(gpu, mesh, gridOf([0.001, 0.25, 0.5, 0.75]));
    for (const angle of inside.angles) expect(angle).toBeCloseTo(4 * Math.PI, 5);
    const { angles } = await measured(gpu, mesh, gridOf([0, 0.5, 1]));
    for (const angle of angles) expect(angle > Math.PI / 2 - 1e-4 && angle < 4 * Math.PI + 1e-4).toBe(true);
  });

  test.each([
    [1e-9, 0],
    [1e12, 0],
    [2, 4_500_000.001],
  ])('a cube of side %d at %d is measured alike, also from very far', async (side, offset) => {
    const place = (point: Vec3) => vec3((axis) => side * point[axis] + offset);
    const eyes: Vec3[] = [...gridOf([-1, 1, 2]).filter((eye) => length(subtract(eye, [1, 1, 1])) > 0), [900, 70, 0.5]];
    const { angles } = await measured(gpu, await built(cube(1, place)), eyes.map(place));
    for (const [at, eye] of eyes.entries()) expect(angles[at] / boxAngle(eye)).toBeCloseTo(1, 4);
  });

  test('random soups and concave shapes agree with exact clipping, from near and within', async () => {
    const random = seededRandom(3);
    const soups = [5, 40].map((count) => soup(Array.from({ length: 9 * count }, random)));
    const onLattice = soup(Array.from({ length: 9 * 30 }, () => Math.floor(3 * random())));
    for (const raw of [...soups, onLattice, torus(12, 6), BOWL]) {
      const mesh = await built(raw);
      const eyes = [...eyesRound(mesh, 24), ...gridOf([-1, 3]), ...gridOf([-1, 1]).map(([x, y]): Vec3 => [x, y, 4])];
      const triangles = await trianglesOf(mesh);
      const { angles, redone } = await measured(gpu, mesh, eyes);
      expect(
        worstError(
          angles,
          eyes.map((eye) => clippedAngle(triangles, eye)),
        ),
      ).toBeLessThan(gpu ? 5e-5 : 1e-8);
      expect(redone).toBeLessThan(5);
    }
  });

  test('a view with more silhouettes than were planned for is given room', async () => {
    const tiles = gridOf([0, 1, 2, 3, 4, 5, 6, 7]).flatMap(([x, y, z]) => [x, y, z, x + 0.3, y, z, x, y + 0.3, z]);
    const mesh = await built(soup(tiles));
    const { angles, redone } = await measured(gpu, mesh, [[3.2, 2.9, 9]]);
    expect(angles[0]).toBeCloseTo(clippedAngle(await trianglesOf(mesh), [3.2, 2.9, 9]), 4);
    expect(redone).toBe(0);
  });

  test('a slice holds the solid angle at each vertex', async () => {
    const parameters = { axis: 'y', position: 1.5, resolution: 9 };
    const { data } = await runTool(newJob(), solidAngleSlice, { mesh: await built(cube()) }, parameters, gpu);
    const slice = data as MeshData;
    const [angles, corners] = [await valuesOf(slice, 'steradians'), await trianglesOf(slice)];
    expect([slice.triangleCount, slice.bounds.min[1], slice.bounds.max[1]]).toEqual([128, 1.5, 1.5]);
    expect(angles[0]).toBeCloseTo(boxAngle(vectorAt(corners, 0)), 5);
    expect(angles[40]).toBeCloseTo(boxAngle([0.5, 1.5, 0.5]), 5);
  });
});

describe('against a million cast rays', () => {
  const cases: [string, () => Promise<MeshData>, Vec3][] = [
    ['a torus through its hole', () => built(torus(24, 10)), [0, 0, 4]],
    ['two separate balls', () => built(TWO_BALLS), [1, 0, 4]],
    ['one ball hiding part of another', () => built(TWO_BALLS), [5, 0.9, 0]],
    ['an open bowl', () => built(BOWL), [0.3, 0.1, 0.7]],
    ['the dragon', async () => (await read(dragon(3))).data, [0.02, 0.15, 0.12]],
  ];
  if (hasRealFiles)
    cases.push(['the bunny', async () => (await read(realFile('meshes/bunny.ply'))).data, [0, -0.02, 0.02]]);

  test.each(cases)('%s', async (_, load, eye) => {
    const mesh = await load();
    const { angle, sigma } = castAngle(await trianglesOf(mesh), eye, 1_000_000);
    for (const { gpu } of BACKENDS) {
      const { angles, redone } = await measured(gpu, mesh, [eye]);
      expect(Math.abs(angles[0] - angle)).toBeLessThan(3 * sigma);
      expect(redone).toBe(0);
    }
  });
});

test('float32 and float64 agree all round a scan and a CAD part', async () => {
  for (const path of [dragon(4), ...(hasRealFiles ? [realFile('meshes/featuretype.STL')] : [])]) {
    const { data } = await read(path);
    const eyes = eyesRound(data, 100);
    const { angles: exact } = await measured(undefined, data, eyes);
    expect(exact[0]).toBeCloseTo(clippedAngle(await trianglesOf(data), eyes[0]), 7);
    const { angles, redone } = await measured(BACKENDS[0].gpu, data, eyes);
    expect(worstError(angles, exact)).toBeLessThan(5e-5);
    expect(redone).toBeLessThan(10);
  }
});

test('hundreds of overlapping parts have the closed form of the box that they fill', async () => {
  const blocks = Array.from({ length: 8 ** 3 }, (_, block) =>
    cube(1, (point) => vec3((axis) => (((block >> (3 * axis)) & 7) + 1.5 * point[axis]) / 8.5)),
  );
  const mesh = await buildMesh(newJob(), soup(blocks.flatMap((block) => cornersOf(block).flat())));
  const random = seededRandom(4);
  const eyes = [
    [3, 0.5, 0.5],
    [0, 0, 2],
    [1.01, 0.2, 0.3],
    ...Array.from({ length: 20 }, () => vec3((axis) => (axis ? -1 : 1.1) + 3 * random())),
  ];
  const truths = eyes.map((eye) => boxAngle(eye));
  for (const measure of ['covered', 'outer'])
    expect(worstError((await measured(undefined, mesh, eyes, measure)).angles, truths)).toBeLessThan(1e-8);
});

test('the outer contour counts holes as covered, and still counts separate parts', async () => {
  const tile = (x: number, y: number) =>
    moved(
      sheet(1, (u, v) => [u, v, 0]),
      [x, y, 0],
    );
  const frame = [0, 1, 2, 3, 5, 6, 7, 8].flatMap((at) => tile(at % 3, Math.floor(at / 3)));
  const mesh = await built(soup([...frame, ...tile(5, 0)]));
  const eyes = gridOf([-1, 1.5, 2, 6]);
  const of = (x0, y0, side) =>
    eyes.map(([x, y, z]) => rectangleAngle(x0 - x, y0 - y, x0 + side - x, y0 + side - y, Math.abs(z)));
  const outer = of(0, 0, 3).map((angle, at) => angle + of(5, 0, 1)[at]);
  const covered = outer.map((angle, at) => angle - of(1, 1, 1)[at]);
  expect(worstError((await measured(BACKENDS[0].gpu, mesh, eyes, 'outer')).angles, outer)).toBeLessThan(1e-7);
  expect(worstError((await measured(undefined, mesh, eyes)).angles, covered)).toBeLessThan(1e-9);
});

test('the outline of a cube seen from an axis is the square of its near face', async () => {
  const parameters = { at: [0.5, 0.5, 2], outline: true };
  const outline = (await runTool(newJob(), solidAngle, { mesh: await built(cube()) }, parameters)).report.facts
    .outline as number[];
  const onFace = Array.from({ length: outline.length / 3 }, (_, at) =>
    scale(vectorAt(outline, at), -1 / outline[3 * at + 2]),
  );
  for (const [x, y] of onFace) expect(Math.max(Math.abs(x), Math.abs(y))).toBeCloseTo(0.5, 9);
  expect(onFace.reduce((sum, end, at) => sum + (at % 2 ? length(subtract(end, onFace[at - 1])) : 0), 0)).toBeCloseTo(
    4,
    9,
  );
});

test('a mesh with no area is refused', async () => {
  const mesh = await built(soup([0, 0, 0, 1, 1, 1, 2, 2, 2]));
  await expect(runTool(newJob(), solidAngle, { mesh }, { at: [0, 0, 1] })).rejects.toThrow('has no area');
});
