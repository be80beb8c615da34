import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { compare } from '../../compute/tools/compare/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { valuesOf } from '../support/contents.ts';
import { closestOn, facesOf } from '../support/mesh-checks.ts';
import { dragon } from '../support/real-files.ts';
import { cube, sheet, soup } from '../support/shapes.ts';
import { newJob, read } from '../support/workspace.ts';

const mesh = (raw) => buildMesh(newJob(), raw);

describe.each(BACKENDS)('compare on $name', ({ gpu }) => {
  async function run(measured, reference) {
    const { data, report } = await runTool(newJob(), compare, { measured, reference }, { samples: 20_000 }, gpu);
    return { ...report.facts, distances: await valuesOf(data, 'distance') };
  }

  test.each([
    [1, 0],
    [1e-6, 0],
    [10, 4_500_000],
  ])('a tilted sheet of side %f at %f has the closed-form distances', async (size, far) => {
    // The height rises from 0 to 0.1; back from the flat sheet, distances are square to the tilted one.
    const [tilted, flat] = await Promise.all(
      [0.1, 0].map((rise) => mesh(sheet(rise ? 5 : 3, (u, v) => [far + size * u, far + size * v, size * rise * u]))),
    );
    const { hausdorff, mean, rms, farthestFromMeasured } = await run(tilted, flat);
    const cosine = 1 / Math.sqrt(1.01);
    const expected = [0.1, 0.1 * cosine, (0.05 * (1 + cosine)) / 2, Math.sqrt((0.01 * (1 + cosine ** 2)) / 6)];
    expect([hausdorff, farthestFromMeasured, mean, rms].map((value) => value / size)).toEqual(
      expected.map((value) => expect.closeTo(value, 4)),
    );
  });

  test('the largest distance is found inside a face, away from every vertex', async () => {
    const corners = [
      [0, 0, 0],
      [4, 0, 0],
      [1, 3, 0],
    ];
    const points = await mesh(soup(corners.flatMap((corner) => [...corner, ...corner, ...corner])));
    // The circumcentre is (2, 1).
    expect((await run(await mesh(soup(corners.flat())), points)).hausdorff / Math.sqrt(5)).toBeCloseTo(1, 2.5);
  });

  test('two tessellations of one cube are at no distance', async () => {
    expect((await run(await mesh(cube(7)), await mesh(cube(2)))).hausdorff).toBeLessThan(1e-6);
  });

  test("a cloud's distances from a scan equal three-mesh-bvh's", async () => {
    const scan = (await read(dragon(4))).data;
    const random = seededRandom(3);
    const { min, max } = scan.bounds;
    const points = Float64Array.from(
      { length: 9000 },
      (_, at) => min[at % 3] + (1.4 * random() - 0.2) * (max[at % 3] - min[at % 3]),
    );
    const { distances, hausdorff, mean } = await run(await buildCloudFromColumns(newJob(), points), scan);
    const closest = closestOn(await facesOf(scan));
    const expected = distances.map((_, point) => closest(new Vector3().fromArray(points, 3 * point)).distance);
    expect(Math.max(...distances.map((distance, point) => Math.abs(distance - expected[point])))).toBeLessThan(1e-7);
    expect([hausdorff, mean]).toEqual(
      [Math.max(...expected), expected.reduce((sum, value) => sum + value) / 3000].map((value) =>
        expect.closeTo(value, 6),
      ),
    );
  });
});
