import { describe, expect, test } from 'vitest';
import { measureSpacing } from '../../compute/algorithms/spatial/point-spacing.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { measureExtent } from '../../compute/geometry/layer.ts';
import { movedTriples, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { ball, cube, soup, torus } from '../support/shapes.ts';
import { newJob, store } from '../support/workspace.ts';

const random = seededRandom(7);
const TURNS = [[0, 0, 0], [0, 0, 45], ...Array.from({ length: 10 }, () => [0, 1, 2].map(() => 360 * random()))];
const turn = (points, degrees, shift = [0, 0, 0]) =>
  movedTriples({ rotation: rotationOfDegrees(degrees), scale: 1, shift }, points);
const ofMesh = async (raw) => measureExtent(newJob(), await buildMesh(newJob(), raw));
const ofCloud = async (points) => measureExtent(newJob(), await numberedCloud(Float64Array.from(points)));
const worstRatio = (found, truth) => Math.max(...truth.map((side, axis) => Math.abs(found[axis] / side - 1)));
const joined = (a, b) => ({
  points: Float64Array.from([...a.points, ...b.points]),
  indices: Uint32Array.from([...a.indices, ...b.indices.map((index) => index + a.points.length / 3)]),
});

describe('the extent', () => {
  test.each([
    ['a cube', cube(1), [1, 1, 1]],
    ['a dense brick', cube(30, ([x, y, z]) => [40 * x, 20 * y, 10 * z]), [40, 20, 10]],
    ['a rod', cube(2, ([x, y, z]) => [400 * x, 2 * y, z]), [400, 2, 1]],
    ['a ball', ball(16), [2, 2, 2]],
    ['a torus', torus(96, 32), [5.4, 5.4, 1.4]],
  ])('of %s is its own box, however it is turned', async (_, { points, indices }, sides) => {
    for (const degrees of TURNS) {
      const extent = await ofMesh({ points: turn(points, degrees, SURVEY_ORIGIN), indices });
      expect(worstRatio(extent.sides, sides)).toBeLessThan(0.02);
      expect(worstRatio([extent.longestSide], [sides[0]])).toBeLessThan(0.125);
      expect(extent.strays).toBe(0);
    }
  });

  test('leaves out a far speck, but not a second part or the tip of a needle', async () => {
    const speck = soup([900, 0, 0, 900.01, 0, 0, 900, 0.01, 0]);
    expect(await ofMesh(joined(cube(4), speck))).toMatchObject({
      strays: 1,
      longestSide: 1,
      bounds: { max: [1, 1, 1] },
    });
    const part = cube(1, ([x, y, z]) => [899 + x, y, z]);
    expect(await ofMesh(joined(cube(40), part))).toMatchObject({ strays: 0, longestSide: 900 });
    const needle = cube(20, ([x, y, z]) => [x === 1 && y === 0.5 && z === 0.5 ? 50 : x, y, z]);
    expect(await ofMesh(needle)).toMatchObject({ strays: 0, longestSide: 50 });
  });

  test('leaves out stray points, but not the sparse far end of a scan', async () => {
    const site = randomPoints(20_000, (next) => [100 * next(), 60 * next(), 5 * next()]);
    const extent = await ofCloud([...turn(site, [0, 0, 30], SURVEY_ORIGIN), 0, 0, 0, 500_000, 4_500_000, 900]);
    expect(extent.strays).toBe(2);
    expect(worstRatio(extent.sides, [100, 60, 5])).toBeLessThan(0.03);
    const station = randomPoints(20_000, (next) => {
      const [range, angle] = [2 * Math.tan(0.3 + 1.26 * next()), 2 * Math.PI * next()];
      return [range * Math.cos(angle), range * Math.sin(angle), 0];
    });
    expect((await ofCloud(station)).strays).toBe(0);
  });
});

describe("a cloud's spacing", () => {
  const corridor = randomPoints(100_000, (next) => [2000 * next(), 5 * next(), 0.02 * next()]);
  const truth = Math.sqrt((2000 * 5) / 100_000);

  test('gives Subsample one default for a corridor, turned or with a stray', async () => {
    for (const degrees of TURNS.slice(0, 3)) {
      const cloud = await numberedCloud(Float64Array.from([...turn(corridor, degrees), 1e6, 1e6, 0]));
      const { report } = await runTool(newJob(), toolNamed('subsample'), { cloud }, {});
      expect(worstRatio([report.facts.spacing], [2 * truth])).toBeLessThan(0.08);
    }
  });

  test('ignores repeated points, and is the step along a wire', async () => {
    const twice = await numberedCloud(Float64Array.from([...corridor, ...corridor]));
    expect(worstRatio([await measureSpacing(store, twice)], [truth])).toBeLessThan(0.08);
    const wire = Array.from({ length: 3000 }, (_, at) => (at % 3 === 0 ? at / 12 : 0));
    expect(await measureSpacing(store, await numberedCloud(turn(wire, TURNS[3])))).toBeCloseTo(0.25, 3);
  });
});
