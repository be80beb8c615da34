import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { boundsOfPoints } from '../../compute/geometry/bounds.ts';
import { BucketSorter } from '../../compute/geometry/cloud/bucket-sorter.ts';
import { SplitTree } from '../../compute/geometry/cloud/split-tree.ts';
import { mortonCodes } from '../../compute/geometry/morton.ts';
import { sequence } from '../../compute/geometry/records.ts';

const COUNT = 60_000;

/** A site of 500 by 400, flown from south to north. */
function flight() {
  const random = seededRandom(1);
  return Float64Array.from({ length: 3 * COUNT }, (_, at) =>
    at % 3 === 1 ? (400 * at) / (3 * COUNT) + random() : (at % 3 ? 5 : 500) * random(),
  );
}

test("a bucket's order is that of a stable sort by Morton code", () => {
  const points = flight();
  const bounds = boundsOfPoints(points);
  const codes = mortonCodes(points, sequence(COUNT), bounds, new Uint32Array(COUNT));
  const expected = sequence(COUNT).sort((a, b) => codes[a] - codes[b] || a - b);
  expect(new BucketSorter().sort(points, bounds).order).toEqual(expected);
});

test('regions follow the strips of a flight, and a run goes where each of its points would', () => {
  const points = flight();
  const tree = new SplitTree(
    points.filter((_, at) => Math.floor(at / 3) % 20 === 0),
    3,
  );
  const regions = tree.regionsOf(points, new Uint32Array(COUNT));
  const shuffled = sequence(COUNT).map((point) => (7919 * point) % COUNT);
  const mixed = points.map((_, at) => points[3 * shuffled[Math.floor(at / 3)] + (at % 3)]);
  expect(tree.regionsOf(mixed, new Uint32Array(COUNT))).toEqual(shuffled.map((point) => regions[point]));
  const middles = Array.from({ length: 8 }, (_, strip) => regions[((strip + 0.5) * COUNT) / 8]);
  expect(middles).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});
