import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { movedTriples, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { dot, normalize, vectorsIn } from '../../compute/geometry/vector.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { column, numberedCloud, randomPoints, SURVEY_ORIGIN } from '../support/clouds.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { newJob } from '../support/workspace.ts';

async function normalsOf(data, parameters = {}, memoryMb = undefined) {
  const job = newJob({ memoryMb });
  const result = await runTool(job, toolNamed('normals'), { cloud: { data, units: 'm', up: 'z' } }, parameters);
  expect(job.warnings).toEqual([]);
  return vectorsIn(await valuesOf(result.data, 'normal'));
}

const cosineOf = (degrees) => Math.cos((degrees * Math.PI) / 180);
const placed = (points, degrees) =>
  movedTriples({ rotation: rotationOfDegrees(degrees), scale: 1, shift: SURVEY_ORIGIN }, points);
const noiseOf = (random, deviation) => deviation * 2 * (random() + random() + random() - 1.5);

describe('old normals', () => {
  const ball = randomPoints(2000, (random) => normalize([0, 1, 2].map(() => noiseOf(random, 1))));
  const radial = (normals) => vectorsIn(ball).map((point, at) => dot(point, normals[at]));

  test.each([1, -1])('give the side, even when rough (%i)', async (side) => {
    const random = seededRandom(2);
    const old = Float32Array.from(ball, (value) => side * 3 * value + noiseOf(random, 0.5));
    const normals = await normalsOf(await numberedCloud(ball, [column('normal', 'float32', old, 3)]));
    expect(radial(normals).filter((cosine) => side * cosine < 0.98)).toEqual([]);
  });

  test('yield to a point to face, and say nothing where they are zero or NaN', async () => {
    const outward = await numberedCloud(ball, [column('normal', 'float32', Float32Array.from(ball), 3)]);
    expect(Math.max(...radial(await normalsOf(outward, { towards: [0, 0, 0] })))).toBeLessThan(-0.98);
    const blank = Float32Array.from(ball, (_, at) => (at < 3000 ? 0 : Number.NaN));
    const normals = await normalsOf(await numberedCloud(ball, [column('normal', 'float32', blank, 3)]));
    expect(normals).toEqual(await normalsOf(await numberedCloud(ball)));
  });
});

describe('scan lines', () => {
  test.each([
    ['exact and straight', 400, 0.5, 0, false],
    ['noisy rings', 1500, 1, 0.01, true],
    ['far apart, over several chunks', 12_000, 1.5, 0.002, false],
  ])('that are %s give the ground they lie on', async (_, count, gap, deviation, isRing) => {
    const random = seededRandom(3);
    const points = [];
    for (let line = 0; line < 6; line++) {
      for (let step = 0; step < count; step++) {
        const [along, across] = [step / count, 3 + gap * line];
        const angle = 2 * Math.PI * along;
        const place = isRing ? [across * Math.cos(angle), across * Math.sin(angle), 0] : [12 * along, across, 0];
        points.push(...place.map((value) => value + noiseOf(random, deviation)));
      }
    }
    const tilt = [10, 0, 35];
    const up = rotationOfDegrees(tilt).map((row) => row[2]);
    const normals = await normalsOf(await numberedCloud(placed(points, tilt)));
    const astray = normals.filter((normal) => dot(normal, up) < cosineOf(20));
    expect(astray.length / normals.length).toBeLessThan(0.002);
  });
});

describe('walls', () => {
  /** A block 10 by 6 by 8, and the true normals of the points that are well inside a wall. */
  function block(count, { hasGround, hasBottom }) {
    const truths = [];
    const points = randomPoints(count, (random) => {
      const [u, v, face] = [
        2 * random() - 1,
        2 * random() - 1,
        Math.floor((hasGround || hasBottom ? 6 : 5) * random()),
      ];
      const side = face % 2 ? -1 : 1;
      let place = face < 2 ? [5 * side, 3 * u, 4 * v] : face < 4 ? [5 * u, 3 * side, 4 * v] : [5 * u, 3 * v, 4 * side];
      if (face === 5 && hasGround)
        place = random() < 0.5 ? [7 * u, Math.sign(v) * 3 + v, -4] : [Math.sign(u) * 5 + 2 * u, 3 * v, -4];
      const isInside = face < 4 && Math.max(Math.abs(u), Math.abs(v)) < 0.9;
      truths.push(isInside ? (face < 2 ? [side, 0, 0] : [0, side, 0]) : undefined);
      return place.map((value) => value + noiseOf(random, 1.5 / Math.sqrt(count)));
    });
    return { points, truths };
  }

  test.each([
    ['on the ground', 20_000, { hasGround: true }],
    ['that is closed', 20_000, { hasBottom: true }],
    ['of several chunks', 200_000, {}],
  ])('of a block %s face out', async (_, count, parts) => {
    const { points, truths } = block(count, parts);
    const rotation = rotationOfDegrees([0, 0, 25]);
    const normals = await normalsOf(await numberedCloud(placed(points, [0, 0, 25])));
    const cosines = truths.flatMap((truth, at) =>
      truth
        ? dot(
            rotation.map((row) => dot(row, truth)),
            normals[at],
          )
        : [],
    );
    expect(cosines.filter((cosine) => cosine < cosineOf(20)).length).toBe(0);
  });

  test('a wall so rough that some of its normals are far from level keeps its side', async () => {
    const points = randomPoints(30_000, (random) => {
      const [along, across] = [30 * random() - 10, 10 * random()];
      // A roof, a wall at x = 0, and the ground.
      const place = [Math.min(0, along) + Math.max(0, along - 10), across, Math.min(10, Math.max(0, 10 - along))];
      return place.map((value) => value + noiseOf(random, 0.05));
    });
    const normals = await normalsOf(await numberedCloud(points));
    const wall = normals.filter((_, at) => Math.abs(points[3 * at + 2] - 5) < 4.5);
    expect(wall.filter(([, , z]) => Math.abs(z) > 0.35).length / wall.length).toBeGreaterThan(0.01);
    expect(wall.filter(([x]) => x < 0).length / wall.length).toBeLessThan(0.002);
  });

  test('a tower with no roof and no ground has one side, under any memory budget', async () => {
    const points = randomPoints(140_000, (random) => {
      const [angle, radius] = [2 * Math.PI * random(), 2 + noiseOf(random, 0.002)];
      return [radius * Math.cos(angle), radius * Math.sin(angle), 20 * random()];
    });
    const cloud = await numberedCloud(points);
    const normals = await normalsOf(cloud);
    const sides = vectorsIn(points).map(([x, y], at) => Math.sign(dot([x, y, 0], normals[at])));
    expect(new Set(sides).size).toBe(1);
    expect(countDifferences((await normalsOf(cloud, {}, 16)).flat(), normals.flat())).toBe(0);
  });
});
