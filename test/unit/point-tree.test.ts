import { describe, expect, it } from 'vitest';
import { planesFor } from '../../compute/algorithms/normals/chunk-planes.ts';
import { PlaneWriter } from '../../compute/algorithms/normals/plane-writer.ts';
import { buildPointTree } from '../../compute/algorithms/spatial/build-point-tree.loop.ts';
import { PlaneFit } from '../../compute/algorithms/spatial/plane-fit.ts';
import { Nearest, PointTree, Within } from '../../compute/algorithms/spatial/point-tree.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { newJob } from '../support/workspace.ts';

describe('the point tree', () => {
  it.each([0, 1, 17, 1000, 40_000])('finds what brute force finds among %i points, some repeated', async (count) => {
    const random = seededRandom(count);
    const given = Float64Array.from({ length: 3 * count }, () => 5e6 + Math.round(40 * random()));
    const tree = new PointTree((await buildPointTree(newJob(), given)).data);
    expect(Buffer.from(tree.order).equals(Buffer.from(new PointTree(given.slice()).order))).toBe(true);
    const [nearest, within] = [new Nearest(5), new Within()];
    for (let probe = 0; probe < 10; probe++) {
      const [x, y, z] = [0, 1, 2].map(() => 5e6 + Math.round(80 * random() - 20));
      const all = Float64Array.from(
        { length: count },
        (_, i) => (given[3 * i] - x) ** 2 + (given[3 * i + 1] - y) ** 2 + (given[3 * i + 2] - z) ** 2,
      );
      tree.searchWithin(x, y, z, 13, within);
      const found = Array.from(within.indices.subarray(0, within.count), (index) => tree.order[index]);
      expect(found.sort((a, b) => a - b)).toEqual([...all.keys()].filter((i) => all[i] <= 169));
      nearest.clear();
      tree.search(x, y, z, nearest);
      expect([...nearest.distances].slice(0, count)).toEqual([...all.sort().subarray(0, 5)]);
    }
  });

  it("gives its own points' neighbours a leaf at a time, the earlier of equals first", async () => {
    const random = seededRandom(1);
    // A lattice that thins out, a heap of repeats, and a stray.
    const lattice = Array.from({ length: 1200 }, () => [Math.round(90 * random() ** 3), Math.round(30 * random()), 0]);
    const given = [...lattice, ...Array(300).fill([40, 15, 1]), [900, 0, 0]];
    const tree = new PointTree(Float64Array.from(given.flat()));
    const points = Array.from(tree.order, (index) => given[index]);
    const planes = planesFor(points.length, 2);
    const writer = await PlaneWriter.start(planes, 6);
    let found = 0;
    for (let first = 0; first < points.length; first = tree.endOfLeaf(first)) {
      const places = Uint32Array.from({ length: tree.endOfLeaf(first) - first }, (_, at) => first + at);
      writer.fitLeaf(tree, 0, tree.points, places, 9);
      for (const [query, place] of places.entries()) {
        if (writer.reaches[query] === Infinity) continue;
        const [x, y, z] = points[place];
        const all = points.map(([u, v, w]) => (u - x) ** 2 + (v - y) ** 2 + (w - z) ** 2);
        const truth = [...all.keys()].sort((a, b) => all[a] - all[b]).slice(0, 6);
        writer.keep(query, place);
        expect(writer.reaches[query]).toBe(all[truth[5]]);
        expect([...planes.links.subarray(6 * place, 6 * place + 6)]).toEqual(truth.map((index) => tree.order[index]));
        found++;
      }
    }
    expect(found).toBeGreaterThan(800);
  });
});

describe('the plane fit', () => {
  it('gives the axes of a box far from the origin, and no plane for a line', () => {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => {
      const [u, v, w] = [1, 2, 3].map((half, axis) => ((corner >> axis) & 1 ? half : -half));
      return [4e6 + 0.6 * u - 0.8 * v, 5e6 + 0.8 * u + 0.6 * v, w];
    });
    const plane = new PlaneFit();
    expect(plane.fit(Float64Array.from(corners), 8)).toBe(true);
    expect([...plane.variances]).toEqual([1, 4, 9].map((value) => expect.closeTo(value, 6)));
    expect([...plane.normal].map(Math.abs)).toEqual([0.6, 0.8, 0].map((value) => expect.closeTo(value, 6)));
    expect([...plane.centre]).toEqual([4e6, 5e6, 0].map((value) => expect.closeTo(value, 6)));
    expect(plane.fit(Float64Array.from(corners), 3, Int32Array.of(0, 7, 0))).toBe(false);
  });
});
