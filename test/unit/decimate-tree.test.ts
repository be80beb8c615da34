import { Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { HeapTree } from '../../compute/algorithms/decimate/heap-tree.ts';
import { DecimateSpace } from '../../compute/algorithms/decimate/space.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { crossingsOf } from '../support/crossings.ts';
import { sheet, soup } from '../support/shapes.ts';
import { newJob } from '../support/workspace.ts';

const random = seededRandom(5);
const anywhere = (size: number) => new Vector3(random(), random(), random()).multiplyScalar(size);

function needle() {
  const start = anywhere(20);
  return [start, anywhere(2).add(start).addScalar(300), anywhere(2).add(start)].flatMap((corner) => [...corner]);
}

describe.each([
  [
    'a crumpled sheet',
    sheet(20, (u, v) =>
      anywhere(25)
        .add(new Vector3(300 * u, 300 * v, 0))
        .toArray(),
    ),
  ],
  ['long, slanted slivers', soup(Array.from({ length: 600 }, needle).flat())],
])("decimation's hierarchy over %s", (_, { points, indices }) => {
  const positions = Float32Array.from(points);
  const faces = Array.from({ length: indices.length / 3 }, (_, at) => {
    const [a, b, c] = [0, 1, 2].map((corner) => new Vector3().fromArray(positions, 3 * indices[3 * at + corner]));
    return new Triangle(a, b, c);
  });

  test('finds the triangles that are nearest', async () => {
    const space = await DecimateSpace.open(newJob(), faces.length);
    const probes = space.copy(
      Float32Array.from(faces.slice(0, 200).flatMap((face) => [...face.getMidpoint(new Vector3()).add(anywhere(9))])),
    );
    const found = space.room(Uint32Array, 200);
    await new HeapTree(space, { positions, indices }).findNearest(probes, found, 0);
    for (const [index, triangle] of found.entries()) {
      const probe = new Vector3().fromArray(probes, 3 * index);
      const distances = faces.map((face) => face.closestPointToPoint(probe, new Vector3()).distanceTo(probe));
      expect(distances[triangle]).toBeCloseTo(Math.min(...distances), 3);
    }
  });

  test('finds every pair that crosses, once', async () => {
    const space = await DecimateSpace.open(newJob(), faces.length);
    const found = await new HeapTree(space, { positions, indices }).crossingPairs();
    const pairs = Array.from({ length: found.length / 2 }, (_, pair) =>
      found
        .slice(2 * pair, 2 * pair + 2)
        .sort()
        .join(),
    );
    const expected = crossingsOf(faces).map(String);
    expect(expected.length).toBeGreaterThan(20);
    expect(pairs.sort()).toEqual(expected.sort());
  });
});
