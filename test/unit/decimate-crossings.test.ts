import { Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { HeapTree } from '../../compute/algorithms/decimate/heap-tree.ts';
import { DecimateSpace } from '../../compute/algorithms/decimate/space.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { crossingsOf } from '../support/crossings.ts';
import { cube, rotatedBox, soup, torus } from '../support/shapes.ts';
import { newJob } from '../support/workspace.ts';

async function pairsOf({ points, indices }) {
  const space = await DecimateSpace.open(newJob(), indices.length / 3);
  const found = await new HeapTree(space, { positions: Float32Array.from(points), indices }).crossingPairs();
  return Array.from({ length: found.length / 2 }, (_, pair) => [...found.slice(2 * pair, 2 * pair + 2).sort()]).sort(
    (a, b) => a[0] - b[0] || a[1] - b[1],
  );
}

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
  expect(await pairsOf(raw)).toEqual(truth);
});

test('neighbours do not cross, flat or curved, welded or loose', async () => {
  for (const { points, indices } of [cube(6), rotatedBox(6), torus(30, 12)]) {
    const loose = soup([...indices].flatMap((vertex) => [...points.subarray(3 * vertex, 3 * vertex + 3)]));
    expect([await pairsOf({ points, indices }), await pairsOf(loose)]).toEqual([[], []]);
  }
});

test.each([
  ['passes through from a shared corner', [0, 0, 0, 1, 1, 1, 1, 1, -1], true],
  ['passes beside from a shared corner', [0, 0, 0, -1, -1, 1, -1, -1, -1], false],
  ['is folded flat over a shared edge', [4, 0, 0, 0, 0, 0, 1, 1, 0], true],
  ['lies inside in the same plane', [1, 1, 0, 2, 1, 0, 1, 2, 0], true],
  ['stands on an edge', [1, 1, 0, 2, 1, 0, 1, 1, 1], true],
  ['stands on a corner', [1, 1, 0, 2, 1, 1, 1, 1, 1], false],
  ['has no area', [1, 1, -1, 1, 1, 0.5, 1, 1, 1], false],
])('a triangle that %s', async (_, other, crosses) => {
  const base = [0, 0, 0, 4, 0, 0, 0, 4, 0];
  for (const both of [soup([...base, ...other]), soup([...other, ...base])])
    expect((await pairsOf(both)).length > 0).toBe(crosses);
});
