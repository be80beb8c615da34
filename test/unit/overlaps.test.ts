import { Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Bvh } from '../../compute/algorithms/spatial/bvh.ts';
import { crossingPairs } from '../../compute/algorithms/spatial/overlaps.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { crossingsOf } from '../support/crossings.ts';
import { cube, rotatedBox, soup, torus } from '../support/shapes.ts';

const pairsOf = async ({ points, indices }, countsTouching = false) => [
  ...(await crossingPairs(new Bvh({ positions: Float32Array.from(points), indices }), async () => {}, countsTouching)),
];

test.each([
  ['small', 0.12],
  ['long and thin', 1],
])('the crossing pairs of %s random triangles are those that brute force finds', async (_, reach) => {
  const random = seededRandom(7);
  const point = (size) => new Vector3(random(), random(), random()).multiplyScalar(size);
  const raw = soup(
    Float32Array.from(
      Array.from({ length: 700 }, () => point(1)).flatMap((a) => [...a, ...point(0.1).add(a), ...point(reach).add(a)]),
    ),
  );
  const corner = (at) => new Vector3().fromArray(raw.points, 3 * at);
  const faces = Array.from(
    { length: 700 },
    (_, at) => new Triangle(corner(3 * at), corner(3 * at + 1), corner(3 * at + 2)),
  );
  const truth = crossingsOf(faces);
  expect(truth.length).toBeGreaterThan(10);
  expect(await pairsOf(raw)).toEqual(truth.flat());
});

test('neighbours do not cross, flat or curved, welded or loose', async () => {
  for (const { points, indices } of [cube(6), rotatedBox(6), torus(30, 12)]) {
    const loose = soup([...indices].flatMap((vertex) => [...points.subarray(3 * vertex, 3 * vertex + 3)]));
    expect([await pairsOf({ points, indices }, true), await pairsOf(loose, true)]).toEqual([[], []]);
  }
});

test.each([
  ['passes through from a shared corner', [0, 0, 0, 1, 1, 1, 1, 1, -1], true, true],
  ['passes beside from a shared corner', [0, 0, 0, -1, -1, 1, -1, -1, -1], false, false],
  ['is folded flat over a shared edge', [4, 0, 0, 0, 0, 0, 1, 1, 0], true, true],
  ['lies inside in the same plane', [1, 1, 0, 2, 1, 0, 1, 2, 0], true, true],
  ['stands on an edge', [1, 1, 0, 2, 1, 0, 1, 1, 1], false, true],
  ['stands on a corner', [1, 1, 0, 2, 1, 1, 1, 1, 1], false, false],
  ['has no area', [1, 1, -1, 1, 1, 0.5, 1, 1, 1], false, false],
])('a triangle that %s', async (_, other, crosses, touches) => {
  const base = [0, 0, 0, 4, 0, 0, 0, 4, 0];
  for (const both of [soup([...base, ...other]), soup([...other, ...base])])
    expect([(await pairsOf(both)).length > 0, (await pairsOf(both, true)).length > 0]).toEqual([crosses, touches]);
});
