import { describe, expect, test } from 'vitest';
import { solidGrid } from '../../compute/algorithms/voxelize/solid-grid.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { StageClock } from '../../compute/core/stage-clock.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import { loadMeshShape } from '../../compute/geometry/mesh.ts';
import { cross, dot, subtract, vectorAt } from '../../compute/geometry/vector.ts';
import { unpackMask } from '../../compute/geometry/voxel-dense.ts';
import { GpuSession } from '../../compute/gpu/session.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { voxelize } from '../../compute/tools/voxelize/declaration.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, trianglesOf } from '../support/contents.ts';
import { box, flipped, holed, inBox, joined, shattered } from '../support/damage.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { maskWhere, overlapOf } from '../support/reference-voxels.ts';
import { ball, cube, rotatedBox, sheet, torus } from '../support/shapes.ts';
import { solidAngleOf } from '../support/solid-angle.ts';
import { newJob, read, store } from '../support/workspace.ts';

const scan = await loadMeshShape(store, (await read(dragon(3))).data);

async function run(source, parameters, gpu?, options = {}) {
  const job = newJob(options);
  const mesh = source.kind ? source : await buildMesh(job, source);
  const { data, report } = await runTool(job, voxelize, { mesh }, { solid: true, ...parameters }, gpu);
  return { grid: data, mask: await unpackMask(store, data), facts: report.facts, warnings: job.warnings };
}

async function maskIn(mesh, grid, gpu?, surface?) {
  const work = (session) => solidGrid({ job: newJob(), clock: new StageClock(), gpu: session }, mesh, grid, surface);
  return unpackMask(store, await (gpu ? GpuSession.run(gpu, work) : work(undefined)));
}

async function expectSolid(source, parameters, isInside, gpu?) {
  const result = await run(source, parameters, gpu);
  expect(result.grid.voxelCount).toBeGreaterThan(0);
  expect(countDifferences(result.mask, maskWhere(result.grid, isInside))).toBe(0);
  return result;
}

describe.each(BACKENDS)('a solid on $name', ({ gpu }) => {
  test.each([
    ['ball', ball(40), (4 * Math.PI) / 3],
    ['torus', torus(128, 64), 2 * Math.PI ** 2 * 2 * 0.7 ** 2],
    ['rotated box', rotatedBox(1), 0.8 * 0.6],
  ])('has the volume of a %s at 256', async (_, shape, volume) => {
    const { facts, warnings } = await run(shape, { resolution: 256 }, gpu);
    expect(Math.abs(facts.volume / volume - 1)).toBeLessThan(0.003);
    expect([facts.parts, facts.openEdges, warnings]).toEqual([1, 0, []]);
  });

  test.each([1, 2, 31, 32, 33, 65, 100])('fills a cube at %i, whose edges pass through centres', async (n) => {
    expect((await run(cube(2), { resolution: n }, gpu)).grid.voxelCount).toBe(n ** 3);
  });

  test('takes the centres on its low faces and leaves those on its high ones', () => {
    const [a, b] = [
      [
        [0, 0, 0],
        [1, 1, 1],
      ],
      [
        [2.5, 3.5, 1.5],
        [40.5, 9.5, 35.5],
      ],
    ];
    return expectSolid(
      joined(box(...a), box(...b, 2)),
      { voxelSize: [1] },
      (point) => inBox(...a)(point) || inBox(...b)(point),
      gpu,
    );
  });

  test('is the union of two overlapping boxes, with a voxel size for each axis, far from the origin', async () => {
    const far = ([x, y, z]) => [500_000 + x, 4_500_000.001 + y, z];
    const [a, b] = [
      [
        [0, 0, 0],
        [2, 2, 2],
      ].map(far),
      [
        [0.93, 0.71, 1.02],
        [3.3, 3.1, 2.9],
      ].map(far),
    ];
    const isInside = (point) => inBox(...a)(point) || inBox(...b)(point);
    const { grid } = await expectSolid(joined(box(...a), box(...b)), { voxelSize: [0.05, 0.1, 0.25] }, isInside, gpu);
    expect(grid.dims).toEqual([66, 31, 12]);
  });

  test('agrees with the sum of solid angles on a rough ball', async () => {
    const random = seededRandom(2);
    const rough = ball(4);
    const scales = Array.from({ length: rough.points.length / 3 }, () => 0.4 + random());
    const data = await buildMesh(newJob(), {
      ...rough,
      points: rough.points.map((at, i) => at * scales[Math.floor(i / 3)]),
    });
    const mesh = await loadMeshShape(store, data);
    const angleAt = (point) => {
      let angle = 0;
      for (let triangle = 0; triangle < data.triangleCount; triangle++)
        angle += solidAngleOf(mesh, triangle, subtract(point, mesh.origin));
      return angle;
    };
    await expectSolid(data, { resolution: 13 }, (point) => angleAt(point) > 2 * Math.PI, gpu);
  });

  test('has no streak along the largest grid', async () => {
    const needle = cube(1, ([x, y, z]) => [1.5 * x + 0.37 * z + y, 4096 * y, 2 * z]);
    const { grid, mask } = await run(needle, { voxelSize: [0.25, 1, 0.25] }, gpu);
    const within = (margin) =>
      maskWhere(grid, ([x, y, z]) => Math.abs(x - 0.37 * (z / 2) - y / 4096 - 0.75) < 0.75 + margin);
    const [certain, possible] = [within(-1e-4), within(1e-4)];
    expect(mask.filter((isSet, at) => isSet < certain[at] || isSet > possible[at]).length).toBe(0);
  });

  test('is the same when a small budget splits it into parts and batches', async () => {
    const shape = joined(torus(200, 100), rotatedBox(1), box([-3, -3, -2], [-2.8, 3, 2]));
    const parameters = { resolution: 200, withSurface: true, surface: 'thin' };
    const [whole, split] = [await run(shape, parameters, gpu), await run(shape, parameters, gpu, { memoryMb: 0.4 })];
    expect(countDifferences(whole.mask, split.mask)).toBe(0);
  });

  test('fills a comb that has more crossings in one plane than a small budget has room for', async () => {
    const comb = joined(...Array.from({ length: 60 }, (_, tooth) => box([2 * tooth, 0, 0], [2 * tooth + 1, 100, 3])));
    const { grid, mask } = await run(comb, { voxelSize: [1] }, gpu, { memoryMb: 0.4 });
    expect(
      countDifferences(
        mask,
        maskWhere(grid, ([x]) => x % 2 < 1),
      ),
    ).toBe(0);
  });

  test('fits a given frame that is oblique and cuts the mesh on every side', async () => {
    const axes = rotationOfQuaternion([0.9, 0.2, 0.3, 0.15]);
    const frame = { dims: [40, 33, 20], origin: [-0.8, -0.2, -1.1], voxelSize: [0.04, 0.05, 0.09], axes };
    const [min, max] = [
      [-0.613, -1e4, -0.5],
      [0.731, 0.6, 1e4],
    ];
    const expected = maskWhere(frame, inBox(min, max));
    const mask = await maskIn(await buildMesh(newJob(), box(min, max)), frame, gpu);
    expect(expected.filter(Boolean).length).toBeGreaterThan(4000);
    expect(countDifferences(mask, expected)).toBeLessThanOrEqual(3);
  });

  test('a thin surface lies within the conservative one, and parts the inside from the outside', async () => {
    const [solid, thin, thick] = [
      await run(torus(40, 20), { resolution: 70 }, gpu),
      await run(torus(40, 20), { resolution: 70, solid: false, surface: 'thin' }, gpu),
      await run(torus(40, 20), { resolution: 70, solid: false }, gpu),
    ];
    const [dx, dy] = solid.grid.dims;
    const leaks = (at) =>
      [-1, 1, -dx, dx, -dx * dy, dx * dy].some((step) => !solid.mask[at + step] && !thin.mask[at + step]);
    expect(solid.mask.filter((isInside, at) => isInside && !thin.mask[at] && leaks(at)).length).toBe(0);
    expect(thin.mask.filter((isSet, at) => isSet > thick.mask[at]).length).toBe(0);
    expect(thin.grid.voxelCount).toBeLessThan(0.7 * thick.grid.voxelCount);
    const both = await run(torus(40, 20), { resolution: 70, withSurface: true }, gpu);
    expect(
      countDifferences(
        both.mask,
        solid.mask.map((isSet, at) => isSet | thick.mask[at]),
      ),
    ).toBe(0);
  });

  test('a thin slope is one voxel thick', async () => {
    const slope = sheet(3, (u, v) => [u, v, 0.31 * u + 0.43 * v]);
    expect((await run(slope, { resolution: 50, solid: false, surface: 'thin' }, gpu)).grid.voxelCount).toBeCloseTo(
      2500,
      -1,
    );
  });
});

describe('an imperfect mesh', () => {
  const [outer, cavity, pearl, other] = [
    [
      [0, 0, 0],
      [10, 10, 10],
    ],
    [
      [2, 2, 2],
      [8, 8, 8],
    ],
    [
      [4, 4, 4],
      [6, 6, 6],
    ],
    [
      [9, 3, 3],
      [14, 7, 7],
    ],
  ];
  const nested = joined(box(...outer, 3), flipped(box(...cavity, 3)), box(...pearl, 3));
  const inNested = (point) => inBox(...outer)(point) && (!inBox(...cavity)(point) || inBox(...pearl)(point));

  test.each([
    ['as it should be', nested],
    ['inside out', flipped(nested)],
    ['with faces flipped', flipped(nested, 0.2)],
    ['as loose triangles', shattered(nested, 1e-3)],
  ])('keeps a cavity and what lies in it: %s', (_, mesh) => expectSolid(mesh, { resolution: 30 }, inNested));

  test('is united with a part that is inside out', async () => {
    const isInside = (point) => inNested(point) || inBox(...other)(point);
    const { facts } = await expectSolid(joined(nested, flipped(box(...other))), { resolution: 28 }, isInside);
    expect([facts.parts, facts.turnedTriangles]).toEqual([3, 12]);
  });

  test('is united with boxes that share its faces, and with forty copies of itself', async () => {
    await expectSolid(joined(box([0, 0, 0], [1, 1, 1]), box([1, 0, 0], [2, 1, 1])), { resolution: 20 }, () => true);
    const copies = Array.from({ length: 40 }, (_, copy) => box([copy / 64, 0, 0], [1 + copy / 64, 1, 1]));
    await expectSolid(joined(...copies), { voxelSize: [1 / 64, 0.25, 0.25] }, () => true);
  });

  test.each([[[0]], [[0, 1]], [[4, 5]]])('gets flat caps where a box lacks the sides %j', async (sides) => {
    const { points, indices } = box([0, 0, 0], [3, 2, 0.5]);
    const open = { points, indices: indices.filter((_, corner) => !sides.includes(Math.floor(corner / 6))) };
    await expectSolid(open, { resolution: 36 }, () => true);
  });

  test('is zipped shut where separately meshed faces leave cracks and T-junctions', async () => {
    const faces = [0, 1, 2, 3, 4, 5].map((side) => {
      const { points, indices } = ball(9 + side);
      return { points, indices: indices.subarray((side * indices.length) / 6, ((side + 1) * indices.length) / 6) };
    });
    const { grid, mask } = await run(joined(...faces), { resolution: 64 });
    const [core, all] = [0.98, 1].map((radius) => maskWhere(grid, (point) => Math.hypot(...point) < radius));
    expect(mask.filter((isSet, at) => isSet < core[at] || isSet > all[at]).length).toBe(0);
  });

  test.each([
    ['2% of its triangles gone in 5 patches', (mesh) => holed(mesh, 0.02, 5)],
    ['2% gone in 40 patches', (mesh) => holed(mesh, 0.02, 40)],
    ['a tenth flipped', (mesh) => flipped(mesh, 0.1)],
    ['both', (mesh) => flipped(holed(mesh, 0.02, 20, 2), 0.1, 2)],
  ])('a scan with %s keeps 99 in 100 of its voxels', async (_, damage) => {
    const size = { resolution: 160 };
    expect(overlapOf(await maskIn(scan, size), await maskIn(damage(scan), size))).toBeGreaterThan(0.99);
  });

  test.skipIf(!hasRealFiles)(
    'a real CAD part has the volume that its triangles enclose (featuretype.STL)',
    async () => {
      const { data } = await read(realFile('meshes/featuretype.STL'));
      const corners = await trianglesOf(data);
      let volume = 0;
      for (let at = 0; at < corners.length / 3; at += 3)
        volume += dot(vectorAt(corners, at), cross(vectorAt(corners, at + 1), vectorAt(corners, at + 2))) / 6;
      expect((await run(data, { voxelSize: [1 / 64] })).facts.volume / volume).toBeCloseTo(1, 2);
    },
  );

  test('too thin or too open to fill gets a warning, with a resolution that works', async () => {
    const plate = box([0, 0, 0], [1, 1, 0.01]);
    const [warning] = (await run(plate, { resolution: 16 })).warnings;
    const resolution = Number(/^no voxel has its centre inside.* resolution of (\d+)/.exec(warning)?.[1]);
    expect((await run(plate, { resolution })).grid.voxelCount).toBe(2 * resolution ** 2);
    expect(
      (
        await run(
          sheet(2, (u, v) => [u, v, 0]),
          {},
        )
      ).warnings,
    ).toEqual([expect.stringContaining('no grid is fine enough')]);
    const hill = sheet(16, (u, v) => [u, v, 3 * u * (1 - u) * v * (1 - v)]);
    expect((await run(hill, { resolution: 64 })).warnings).toEqual([expect.stringContaining('far from closed')]);
  });
});
