import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { moved, movedTriples, NO_MOTION, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { valuesOf } from '../support/contents.ts';
import { overlappingScans, pebble, randomPose, scanOf } from '../support/part-scans.ts';
import { ball, cube, sheet } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { newJob } from '../support/workspace.ts';

const NOISE = 0.006;
const STONE = pebble(1);
const cloudOrMesh = (given) => (given.indices ? buildMesh(newJob(), given) : numberedCloud(given));
const placed = (given, pose) =>
  given.indices ? { ...given, points: movedTriples(pose, given.points) } : movedTriples(pose, given);

/** Registers `moving` from `pose`. `error` is how far the reported matrix leaves its points from their true places. */
async function registered(moving, fixed, pose, parameters = {}) {
  const start = placed(moving, pose);
  const result = await edit('register', [await cloudOrMesh(start), await cloudOrMesh(fixed)], parameters);
  const { matrix } = result.facts;
  const ends = vectorsIn(start.points ?? start).flatMap(([x, y, z]) =>
    [0, 4, 8].map((row) => matrix[row] * x + matrix[row + 1] * y + matrix[row + 2] * z + matrix[row + 3]),
  );
  return { ...result, ends: () => ends, error: distanceBetween(ends, moving.points ?? moving) };
}

function distanceBetween(a, b) {
  return Math.sqrt((3 * a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0)) / a.length);
}

const poseOf = (seed, scale = 1) => randomPose(seededRandom(seed), 5, scale);

describe('from any pose', () => {
  test('noisy scans that share a third fit to within the noise, in 19 of 20 trials', async () => {
    const errors = [];
    for (let seed = 1; seed <= 20; seed++) {
      const [moving, fixed] = overlappingScans(pebble(seed, 24), { count: 5000, noise: NOISE, seed });
      const { error, facts } = await registered(moving, fixed, poseOf(seed));
      errors.push(error);
      expect(facts.overlap).toBeCloseTo(0.35, 1);
      expect(facts.rms / NOISE).toBeGreaterThan(0.9);
      expect(facts.rms / NOISE).toBeLessThan(1.5);
    }
    expect(errors.filter((error) => error < NOISE).length).toBeGreaterThanOrEqual(19);
    expect(Math.max(...errors)).toBeLessThan(1.5 * NOISE);
  });

  test('a copy comes back exactly, and the layer goes where the matrix says', async () => {
    const scan = scanOf(STONE, { count: 4000, noise: NOISE });
    const { error, ends, data, facts } = await registered(scan, scan, poseOf(1));
    expect(error).toBeLessThan(1e-6);
    expect(facts.overlap).toBeGreaterThan(0.99);
    expect(distanceBetween(await valuesOf(data, 'position'), ends())).toBeLessThan(1e-9);
  });

  test('outliers and uneven sampling do no harm', async () => {
    const scans = [-1, 1].map((side) => {
      const density = ([x, y]) => (side * x > -0.35 ? 0.55 + 0.4 * side * y : 0);
      const dust = randomPoints(700, (random) => [0, 1, 2].map(() => 3 * random() - 1.5), 2 + side);
      return Float64Array.from([
        ...scanOf(STONE, { count: 10_000 + 4000 * side, noise: NOISE, seed: 2 + side, density }),
        ...dust,
      ]);
    });
    expect((await registered(scans[0], scans[1], poseOf(2))).error).toBeLessThan(NOISE);
  });

  test('a patch finds its place on a mesh, and the mesh on the patch', async () => {
    const patch = scanOf(STONE, { count: 3000, noise: NOISE, density: ([x]) => +(x > 0.7) });
    const { error, facts } = await registered(patch, STONE, poseOf(3));
    expect(error).toBeLessThan(NOISE / 2);
    expect(facts.rms / NOISE).toBeCloseTo(1, 1);
    expect(facts.overlap).toBeGreaterThan(0.98);
    expect((await registered(STONE, patch, poseOf(4))).error).toBeLessThan(NOISE);
  });

  test('gentle ground at survey coordinates fits', async () => {
    const heightAt = (x, y) => Math.sin(x / 7 + Math.sin(y / 9)) * Math.cos(y / 5 + (x * x) / 2000);
    const [moving, fixed] = [0, 50].map((west, seed) => {
      const ground = sheet(60, (u, v) => [west + 100 * u, 100 * v, heightAt(west + 100 * u, 100 * v)]);
      return movedTriples({ ...NO_MOTION, shift: SURVEY_ORIGIN }, scanOf(ground, { count: 10_000, noise: 0.03, seed }));
    });
    expect((await registered(moving, fixed, poseOf(5))).error).toBeLessThan(0.03);
  });

  test('the scale is found on request, and a wrong size is otherwise refused', async () => {
    const moving = scanOf(STONE, { count: 4000, noise: NOISE, density: ([x]) => +(x > 0) });
    const fixed = scanOf(STONE, { count: 8000, noise: NOISE, seed: 2 });
    const { error, facts } = await registered(moving, fixed, poseOf(6, 25.4), { scale: true });
    expect(error).toBeLessThan(NOISE);
    expect(25.4 * facts.scaleFactor).toBeCloseTo(1, 2);
    await expect(registered(moving, fixed, poseOf(6, 1.3))).rejects.toThrow('unless you use scale');
  });

  test("the result is in the fixed layer's units", async () => {
    const scan = scanOf(STONE, { count: 4000 });
    const moving = { data: await numberedCloud(movedTriples(poseOf(7, 0.001), scan)), units: 'm', up: 'z' } as const;
    const fixed = { data: await numberedCloud(scan), units: 'mm', up: 'z' } as const;
    const { frame, data } = await runTool(newJob(), toolNamed('register'), { moving, fixed }, {});
    expect(frame.units).toBe('mm');
    expect(distanceBetween(await valuesOf(data as never, 'position'), scan)).toBeLessThan(1e-5);
  });

  test('a symmetric part fits its model in one of its poses, with a warning', async () => {
    const brick = cube(1, ([x, y, z]) => [2 * x, 1.3 * y, 0.8 * z]);
    const { facts, warnings } = await registered(scanOf(brick, { count: 6000, noise: NOISE }), brick, poseOf(8));
    expect(facts.rms).toBeLessThan(1.1 * NOISE);
    expect(facts.overlap).toBeGreaterThan(0.98);
    expect(warnings).toEqual([expect.stringContaining('symmetric')]);
  });
});

describe('refusals', () => {
  const scans = (mesh, noise = NOISE) => [1, 2].map((seed) => scanOf(mesh, { count: 3000, noise, seed }));
  const plane = sheet(1, (u, v) => [2 * u, 2 * v, 0]);

  test.each([
    ['planes', plane, NOISE],
    ['very noisy planes', plane, 4 * NOISE],
    ['exact planes', plane, 0],
    ['cylinders', sheet(60, (u, v) => [Math.cos(4 * u), Math.sin(4 * u), 2 * v]), NOISE],
    ['folded sheets', sheet(2, (u, v) => [2 * u, 2 * v, Math.abs(2 * u - 1)]), NOISE],
    ['balls', ball(30), NOISE],
  ])('two %s fix no pose', async (_, mesh, noise) => {
    const [moving, fixed] = scans(mesh, noise);
    await expect(registered(moving, fixed, poseOf(9))).rejects.toThrow('can slide on itself');
    await expect(registered(moving, fixed, NO_MOTION, { refineOnly: true })).rejects.toThrow('can slide on itself');
  });

  test('scans of two things, and of two ends of one, have no fit', async () => {
    await expect(registered(scans(STONE)[0], scans(pebble(2))[1], NO_MOTION)).rejects.toThrow('no pose was found');
    const [moving, fixed] = overlappingScans(STONE, { count: 4000, noise: NOISE }, -0.1);
    await expect(registered(moving, fixed, poseOf(10))).rejects.toThrow('no pose was found');
  });

  test('pairs of points settle what two planes leave open', async () => {
    const [moving, fixed] = scans(plane);
    const to = [0, 0, 0, 2, 0, 0, 0, 2, 0];
    const from = [...movedTriples(poseOf(11), to)];
    const { error, warnings } = await registered(moving, fixed, poseOf(11), { from, to });
    expect(error).toBeLessThan(NOISE);
    expect(warnings).toEqual([expect.stringContaining('only as good as the pairs')]);
  });
});

describe('from a start', () => {
  const [moving, fixed] = overlappingScans(STONE, { count: 5000, noise: NOISE }, 0.5);

  test('a near pose is refined, and a far one is refused', async () => {
    const near = { rotation: rotationOfDegrees([6, -8, 5]), scale: 1, shift: [0.1, -0.05, 0.1] };
    expect((await registered(moving, fixed, near, { refineOnly: true })).error).toBeLessThan(NOISE);
    const far = { ...NO_MOTION, rotation: rotationOfDegrees([170, 60, 0]) };
    await expect(registered(moving, fixed, far, { refineOnly: true })).rejects.toThrow('leave out refineOnly');
  });

  test('roughly picked pairs lead to the exact fit, and show how rough each was', async () => {
    const truths = [0, 1, 2, 3].map((index) => vectorAt(moving, index));
    const from = truths.flatMap((point) => moved(poseOf(12), point));
    const to = truths.flatMap(([x, y, z], pair) => [x + 0.04 * pair, y, z]);
    const { error, facts } = await registered(moving, fixed, poseOf(12), { from, to });
    expect(error).toBeLessThan(NOISE);
    for (const [pair, residual] of facts.residuals.entries()) expect(residual).toBeCloseTo(0.04 * pair, 2);
  });
});
