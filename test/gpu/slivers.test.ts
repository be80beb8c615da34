import { expect, test } from 'vitest';
import { Bvh } from '../../compute/algorithms/spatial/bvh.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { distanceToTriangle } from '../../compute/geometry/distance/closest-point.ts';
import { movedTriples, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { randomPoints } from '../support/clouds.ts';
import { newJob } from '../support/workspace.ts';

const SIDES = 600;
const turned = (points, degrees) =>
  movedTriples({ rotation: rotationOfDegrees(degrees), scale: 1, shift: [0, 0, 0] }, points);

/** As CAD exports one: every triangle runs its whole length of 1,000. */
function pipe(radius, degrees) {
  const [points, indices] = [[], []];
  for (let side = 0; side < SIDES; side++) {
    const [x, y] = [Math.cos, Math.sin].map((wave) => radius * wave((2 * Math.PI * side) / SIDES));
    const [a, b] = [2 * side, 2 * ((side + 1) % SIDES)];
    points.push(x, y, 0, x, y, 1000);
    indices.push(a, b, b + 1, a, b + 1, a + 1);
  }
  return { points: turned(points, degrees), indices: Uint32Array.from(indices) };
}

/** The nearest distances to points about the pipe's wall, and how often the search read a triangle's corner. */
function search(degrees) {
  const { points, indices } = pipe(10, degrees);
  const surface = { positions: Float32Array.from(points), indices };
  let reads = 0;
  const counting = {
    positions: surface.positions,
    get indices() {
      reads++;
      return indices;
    },
  };
  const bvh = new Bvh(counting);
  const about = randomPoints(300, (random) => {
    const [reach, angle] = [9.9 + 0.2 * random(), 7 * random()];
    return [reach * Math.cos(angle), reach * Math.sin(angle), 1000 * random()];
  });
  bvh.nearest(0, 0, 0);
  reads = 0;
  const places = vectorsIn(turned(about, degrees));
  const found = places.map((place) => distanceToTriangle(surface, bvh.nearest(...place), ...place));
  const truth = places.map((place) =>
    Math.min(...Array.from({ length: 2 * SIDES }, (_, at) => distanceToTriangle(surface, at, ...place))),
  );
  return { found, truth, reads };
}

test('the nearest of long, slanted triangles is exact, and takes no more tests than along an axis', () => {
  const [upright, slanted] = [search([0, 0, 0]), search([40, 35, 20])];
  expect(slanted.found).toEqual(slanted.truth);
  expect(slanted.reads).toBeLessThan(2 * upright.reads);
});

test.each(BACKENDS)('two slanted pipes are their radii apart on $name', async ({ gpu }) => {
  const [measured, reference] = await Promise.all(
    [10, 10.01].map((radius) => buildMesh(newJob(), pipe(radius, [40, 35, 20]))),
  );
  const { facts } = (await runTool(newJob(), toolNamed('compare'), { measured, reference }, { samples: 5000 }, gpu))
    .report;
  expect([facts.mean, facts.hausdorff]).toEqual([expect.closeTo(0.01, 3), expect.closeTo(0.01, 3)]);
});
