import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { atDetail, type CurveData } from '../../compute/geometry/curves.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { add, length, scale, subtract, type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packGrid, unpackMask } from '../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { centreLine } from '../../compute/tools/centre-line/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { skeleton } from '../../compute/tools/skeleton/declaration.ts';
import { voxelize } from '../../compute/tools/voxelize/declaration.ts';
import { buildVessel } from '../../resources/samples/vessel.ts';
import {
  box,
  capsule,
  cylinder,
  ellipsoid,
  FEET,
  figure,
  gridOf,
  ring,
  segmentGap,
  union,
  without,
  yPipe,
} from '../support/axis-solids.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { ball, cube, sheet, torus } from '../support/shapes.ts';
import { curvesOf, skeletonOf, skeletonOfSolid, topologyOf } from '../support/skeletons.ts';
import { newJob, read, store } from '../support/workspace.ts';

/** Sets every voxel that no way across faces leads to from the first. */
function fillCavities(mask: Uint8Array, [width, height]: Vec3) {
  const isOutside = new Uint8Array(mask.length);
  for (const waiting = [0]; waiting.length > 0; ) {
    const cell = waiting.pop();
    if (mask[cell] !== 0 || isOutside[cell]) continue;
    isOutside[cell] = 1;
    for (const step of [1, width, width * height]) waiting.push(cell - step, cell + step);
  }
  mask.set(isOutside.map((outside) => 1 - outside));
}

const POSES = [{}, { seed: 1 }, { seed: 2, noise: 0.5 }];
const along = (half: number, y = 0): [Vec3, Vec3] => [
  [-half, y, 0],
  [half, y, 0],
];
const most = (values: Iterable<number>) => Math.max(...values);
const nearest = (points: Vec3[], to: Vec3) => Math.min(...points.map((point) => length(subtract(point, to))));

describe('parts, loops and ends are the same square to the grid, rotated and noisy, and every node is inside', () => {
  test.each([
    ['a torus', ring(12, 4), [1, 1, 0]],
    ['a torus four voxels thick, with a hole of four', ring(4.2, 2), [1, 1, 0]],
    ['a capsule', capsule(...along(14), 5), [1, 0, 2]],
    ['a capsule four voxels thick', capsule(...along(14), 2), [1, 0, 2]],
    ['a stubby capsule', capsule(...along(5), 9), [1, 0, 2]],
    ['a cylinder', cylinder(...along(16), 7), [1, 0, 2]],
    ['a cone', cylinder(...along(16), 8, 1), [1, 0, 2]],
    ['a flat bar', box([22, 8, 3]), [1, 0, 2]],
    ['a Y-pipe', yPipe(4), [1, 0, 3]],
    ['a Y-pipe with flat ends', yPipe(3, cylinder), [1, 0, 3]],
    ['a ball', ellipsoid([9, 9, 9]), [1, 0, 0]],
    ['a cube', box([8, 8, 8]), [1, 0, 0]],
    ['a figure of eight', union(ring(9, 3, [-9, 0, 0]), ring(9, 3, [9, 0, 0])), [1, 2, 0]],
    ['a sleeve', without(cylinder(...along(10), 10), cylinder(...along(12), 6)), [1, 1, 0]],
    ['a ring on a stick', union(ring(9, 3), capsule([9, 0, 0], [24, 0, 0], 3)), [1, 1, 1]],
    ['two rods four voxels apart', union(capsule(...along(14, 5), 3), capsule(...along(14, -5), 3)), [2, 0, 4]],
  ])('%s', async (_, solid, expected) => {
    for (const pose of POSES) {
      const { counts, points } = await skeletonOfSolid(solid, pose);
      expect(counts, JSON.stringify(pose)).toEqual(expected);
      expect(most(points.map(solid.distance))).toBeLessThan(0);
    }
  });

  test.each([
    ['round', figure(ellipsoid([24, 11, 9]))],
    ['blocky', figure(box([21, 10, 6]), cylinder)],
  ])('a %s figure has a branch in each of its four legs, and no spur', async (_, solid) => {
    for (const pose of POSES) {
      const { counts, tips, points } = await skeletonOfSolid(solid, pose);
      expect(counts).toEqual([1, 0, 4]);
      for (const foot of FEET) expect(nearest(tips, foot)).toBeLessThan(4.5);
      expect(most(points.map(solid.distance))).toBeLessThan(0);
    }
  });
});

test.each([
  ['a thin torus', ring(14, 2.5), 2.5, 28 * Math.PI],
  ['a fat torus', ring(13, 10), 10, 26 * Math.PI],
  ['a capsule', capsule(...along(15), 7), 7, 30],
])('the nodes of %s are within a voxel of its axis, and so are the radii', async (_, solid, radius, axisLength) => {
  for (const pose of POSES) {
    const { points, graph, data } = await skeletonOfSolid(solid, pose);
    expect(most(points.map((point) => solid.distance(point) + radius))).toBeLessThan(1);
    expect(most(graph.radii.map((found) => Math.abs(found - radius)))).toBeLessThan(1);
    expect(Math.abs(data.measures.length - axisLength)).toBeLessThan(1.5);
  }
});

test.each([
  ['at survey coordinates', 1, [500_000.25, 4_500_000.5, 120]],
  ['a millionth of the size', 1e-6, [0, 0, 0]],
  ['a million times the size', 1e6, [0, 0, 0]],
])('the mesh of a torus %s gives its axis in model units', async (_, size, centre: Vec3) => {
  const { points, indices } = torus(48, 24);
  const placed = Float64Array.from(points, (value, at) => value * size + centre[at % 3]);
  const mesh = await buildMesh(newJob(), { points: placed, indices });
  const result = await skeletonOf(mesh, { resolution: 40 }, undefined, (point) =>
    scale(subtract(point, centre), 1 / size),
  );
  expect(result.counts).toEqual([1, 1, 0]);
  expect(most(result.points.map(ring(2, 0).distance))).toBeLessThan(5.4 / 40);
  expect(result.data.measures.length / size).toBeCloseTo(4 * Math.PI, 0);
  expect(result.branches).toMatchObject([{ type: 'loop', tortuosity: null }]);
  expect(result.branches[0].meanRadius / size).toBeCloseTo(0.7, 1);
});

test('a grid with unequal spacing and oblique axes gives true places, lengths and radii', async () => {
  const [from, to]: Vec3[] = [
    [-8, -3, -12],
    [8, 3, 12],
  ];
  const { grid } = await gridOf(store, capsule(from, to, 5), { voxelSize: [0.7, 0.7, 2] });
  const [c, s] = [Math.cos(0.5), Math.sin(0.5)];
  // biome-ignore format: a matrix
  const oblique = { ...grid, axes: [[c, s, 0], [-s, c, 0], [0, 0, 1]] } as typeof grid;
  const [start, end] = [from, to].map((point) =>
    gridToWorld(
      oblique,
      vec3((axis) => (point[axis] - grid.origin[axis]) / grid.voxelSize[axis]),
    ),
  );
  const { counts, points, branches } = await skeletonOf(oblique);
  expect(counts).toEqual([1, 0, 2]);
  expect(most(points.map((point) => segmentGap(point, start, end)))).toBeLessThan(0.7);
  expect(Math.abs(branches[0].length - length(subtract(to, from)))).toBeLessThan(2);
  expect(Math.abs(branches[0].meanRadius - 5)).toBeLessThan(0.7);
  expect(branches[0].tortuosity).toBeLessThan(1.02);
});

test('a cavity is filled, a speck is left out, and a pinhole is a loop only on request', async () => {
  const hollow = union(without(capsule(...along(12), 7), capsule(...along(12), 4)), ellipsoid([0.9, 0.9, 0.9]));
  const withSpeck = union(hollow, capsule([0, 12, 0], [0, 12, 0], 1.2));
  const filled = await skeletonOfSolid(withSpeck);
  expect(filled.counts).toEqual([1, 0, 2]);
  expect(filled.facts.cavityVoxels).toBeGreaterThan(1000);
  expect(filled.warnings).toEqual(['left out 1 loose speck of under 20 voxels']);

  const pierced = without(box([7, 7, 7]), cylinder([0.5, 0.5, -9], [0.5, 0.5, 9], 0.4));
  const plugged = await skeletonOfSolid(pierced);
  expect([plugged.counts[1], plugged.facts.pinholeVoxels]).toEqual([0, 1]);
  expect(plugged.warnings).toEqual([expect.stringContaining('one voxel wide')]);
  expect((await skeletonOfSolid(pierced, {}, { keepPinholes: true })).counts[1]).toBe(1);
});

test('a grid of nothing but single voxels has a node for each', async () => {
  const mask = Uint8Array.from({ length: 200 }, (_, x) => x % 2);
  const grid = await packGrid(store, { dims: [200, 1, 1], origin: [0, 0, 0], voxelSize: [1, 1, 1] }, mask);
  expect((await skeletonOf(grid)).counts).toEqual([100, 0, 0]);
});

describe('loops equal the tunnels that the Euler number gives', () => {
  test.each([0.15, 0.3, 0.5, 0.7, 0.85])('in random voxels at a density of %f', async (density) => {
    const random = seededRandom(100 * density);
    const dims: Vec3 = [14, 14, 14];
    const isInner = (at: number) =>
      [at % 14, Math.floor(at / 14) % 14, Math.floor(at / 196)].every((i) => i > 1 && i < 12);
    const mask = Uint8Array.from({ length: 14 ** 3 }, (_, at) => Number(isInner(at) && random() < density));
    const grid = await packGrid(store, { dims, origin: [0, 0, 0], voxelSize: [1, 1, 1] }, mask);
    const { data, points } = await skeletonOf(grid, { keepPinholes: true, divergence: 100, curvature: 50 });
    fillCavities(mask, dims);
    expect(data.measures.loops).toBe(topologyOf(mask, dims)[1]);
    expect(points.filter(([x, y, z]) => !mask[Math.floor(x) + 14 * Math.floor(y) + 196 * Math.floor(z)])).toEqual([]);
  });

  test('in a scan, whose one true handle is all that is left without the pinholes', async () => {
    const { data: mesh } = await read(dragon(3));
    const grid = (await runTool(newJob(), voxelize, { mesh }, { resolution: 100, solid: true })).data as VoxelData;
    const inner = grid.dims;
    const solid = await unpackMask(store, grid);
    const dims = add(inner, [4, 4, 4]);
    const mask = new Uint8Array(dims[0] * dims[1] * dims[2]);
    for (let line = 0; line < inner[1] * inner[2]; line++) {
      const to = 2 + dims[0] * ((line % inner[1]) + 2 + dims[1] * (Math.floor(line / inner[1]) + 2));
      mask.set(solid.subarray(line * inner[0], (line + 1) * inner[0]), to);
    }
    fillCavities(mask, dims);
    const exact = await skeletonOf(grid, { keepPinholes: true });
    expect(exact.counts[1]).toBe(topologyOf(mask, dims)[1]);
    expect((await skeletonOf(mesh, { resolution: 100 })).counts.slice(0, 2)).toEqual([1, 1]);
  });

  test.skipIf(!hasRealFiles)('in a knot', async () => {
    const { data } = await read(realFile('meshes/quadknot.obj'));
    expect((await skeletonOf(data, { resolution: 64 })).counts).toEqual([1, 1, 0]);
  });
});

test('more detail adds branches and moves none, and is what a run at that detail gives', async () => {
  const solid = union(box([16, 7, 7]), cylinder([0, 0, 0], [0, 0, 24], 4, 1.5));
  const usual = await skeletonOfSolid(solid, { seed: 3 });
  const [core, fine] = await Promise.all([0, 100].map((percent) => curvesOf(atDetail(usual.data, percent))));
  expect(core.counts[2]).toBeLessThanOrEqual(usual.counts[2]);
  expect(fine.counts[2]).toBeGreaterThan(usual.counts[2] + 3);
  expect(fine.counts.slice(0, 2)).toEqual([1, 0]);
  expect(fine.graph.positions.subarray(0, usual.graph.positions.length)).toEqual(usual.graph.positions);
  expect(fine.data.measures.length).toBeCloseTo(fine.branches.reduce((sum, branch) => sum + branch.length, 0));
  expect(fine.data.measures.branches).toBe(fine.branches.length);
  expect((await skeletonOfSolid(solid, { seed: 3 }, { divergence: 100 })).graph).toEqual(fine.graph);
});

test('curvature branches go out to the eight corners of a box', async () => {
  const half: Vec3 = [13, 9, 8];
  const { tips } = await skeletonOfSolid(box(half), {}, { curvature: 20 });
  expect(tips).toHaveLength(8);
  for (let corner = 0; corner < 8; corner++)
    expect(
      nearest(
        tips,
        vec3((axis) => (corner & (1 << axis) ? half[axis] : -half[axis])),
      ),
    ).toBeLessThan(1.5);
});

describe('a grid that will not do is refused with a resolution that works', () => {
  const advice = async (model, parameters, memoryMb?: number) => {
    const error = await runTool(newJob({ memoryMb }), skeleton, { model }, parameters).catch((thrown) => thrown);
    expect(error.name).toBe('InputError');
    return { message: error.message, resolution: Number(/use a resolution of (\d+)/.exec(error.message)?.[1]) };
  };

  test('too coarse for a rod', async () => {
    const rod = await buildMesh(
      newJob(),
      cube(1, ([x, y, z]) => [60 * x, y, z]),
    );
    const { message, resolution } = await advice(rod, { resolution: 20 });
    expect(message).toContain('no interior at a resolution of 20');
    expect((await skeletonOf(rod, { resolution })).counts).toEqual([1, 0, 2]);
  });

  test('over the limit, or over the memory budget', async () => {
    const mesh = await buildMesh(newJob(), torus(24, 12));
    const { message, resolution } = await advice(mesh, { resolution: 100_000 }, 16);
    expect(message).toContain('over the limit');
    expect((await advice(mesh, { resolution: Math.ceil(1.2 * resolution) }, 16)).message).toContain('budget of 16 MB');
    const { data } = await runTool(newJob({ memoryMb: 16 }), skeleton, { model: mesh }, { resolution, tolerance: 1 });
    expect(data).toMatchObject({ measures: { loops: 1, ends: 0 } });
  });

  test('a sheet and an empty grid have none', async () => {
    for (const tilt of [0, 0.5]) {
      const flat = await buildMesh(
        newJob(),
        sheet(2, (u, v) => [u, v, tilt * u]),
      );
      expect((await advice(flat, { resolution: 32 }, 16)).message).toMatch(/any resolution|encloses nothing/);
    }
    const empty = await packGrid(
      store,
      { dims: [2, 2, 2], origin: [0, 0, 0], voxelSize: [1, 1, 1] },
      new Uint8Array(8),
    );
    expect((await advice(empty, {})).message).toBe('the grid has no set voxel');
  });
});

test('the mesh of a ball gives one node at its centre', async () => {
  const { points, graph } = await skeletonOf(await buildMesh(newJob(), ball(12, 3)), { resolution: 24 });
  expect(points).toHaveLength(1);
  expect(length(points[0])).toBeLessThan(0.05);
  expect(graph.radii[0]).toBeCloseTo(3, 1);
});

describe('a centre line', () => {
  const lineOf = async (model, parameters) => {
    const { data, report } = await runTool(newJob(), centreLine, { model }, parameters);
    return { ...(await curvesOf(data as CurveData)), facts: report.facts };
  };

  test('takes the short way round a loop, from start to end', async () => {
    const { data } = await skeletonOfSolid(union(ring(12, 3), capsule([12, 0, 0], [28, 0, 0], 3)));
    const { counts, points, data: line } = await lineOf(data, { from: [0, 13, 0], to: [31, 0, 0] });
    expect(counts).toEqual([1, 0, 2]);
    expect(nearest([points[0]], [0, 12, 0])).toBeLessThan(1);
    expect(nearest([points.at(-1)], [28, 0, 0])).toBeLessThan(1);
    expect(Math.abs(line.measures.length - (6 * Math.PI + 16))).toBeLessThan(2.5);
  });

  test("finds the sample vessel's narrowing", async () => {
    const { data, counts } = await skeletonOf(await buildVessel(newJob()), { resolution: 100 });
    expect(counts).toEqual([1, 1, 7]);
    const { facts } = await lineOf(data, { from: [2, 0, 6], to: [-20, -4, 60] });
    expect(nearest([facts.narrowestAt as Vec3], [-16, -4, 50])).toBeLessThan(3);
    expect(Math.abs((facts.leastRadius as number) - 2.4)).toBeLessThan(1);
  });

  test('is the longest where no ends are given, and cannot join two parts', async () => {
    const { grid } = await gridOf(store, union(capsule(...along(14, 5), 3), capsule(...along(6, -5), 3)));
    expect(Math.abs((await lineOf(grid, {})).data.measures.length - 28)).toBeLessThan(1.5);
    await expect(lineOf(grid, { from: [0, 5, 0], to: [0, -5, 0] })).rejects.toThrow('separate parts');
  });
});
