// With no resolution given, parts and gaps that are far thinner than the model is long are kept and measured.
import { describe, expect, test } from 'vitest';
import type { CurveData } from '../../compute/geometry/curves.ts';
import { length, subtract, type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { MATERIAL } from '../../compute/geometry/voxel-grid.ts';
import { centreLine } from '../../compute/tools/centre-line/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { skeleton } from '../../compute/tools/skeleton/declaration.ts';
import { wrappedGrid } from '../../resources/samples/wrapped-grid.ts';
import { capsule, gridOf, union } from '../support/axis-solids.ts';
import { GPUS } from '../support/backends.ts';
import { soup, torus } from '../support/shapes.ts';
import { curvesOf, skeletonOf, skeletonOfSolid } from '../support/skeletons.ts';
import { folds, pointsAlong, posedMesh, rod, tube } from '../support/tubes.ts';
import { newJob, store } from '../support/workspace.ts';

const { gpu: GPU } = GPUS[0];
const gapOf = (a, b: Vec3) => length(subtract(a, b));

async function lineOf(model, parameters = {}, gpu = undefined) {
  const job = newJob();
  const { data, report } = await runTool(job, centreLine, { model }, parameters, gpu);
  return { length: (data as CurveData).measures.length, facts: report.facts, warnings: job.warnings };
}

/** Of radius 2.5, but 1 in the middle of the 20 rings round its own middle. */
const narrowed = (axis: Vec3[]) =>
  tube(axis, (ring) => {
    const off = Math.min(1, Math.abs(ring - (axis.length - 1) / 2) / 10);
    return 1.75 - 0.75 * Math.cos(Math.PI * off);
  });
const trunk = (rings = 1, sides = 48) => rod([0, 0, -100], [0, 0, 100], 15, rings, sides);

describe.each([
  { name: 'the GPU', gpu: GPU, seed: 1 },
  { name: 'the CPU', gpu: undefined, seed: 2 },
])('on $name', ({ gpu, seed }) => {
  test('a narrowing by 60% in a vessel 400 long is measured', async () => {
    const { mesh, place } = await posedMesh([narrowed(pointsAlong(800, (t) => [400 * t, 0, 0]))], { seed });
    const { facts, warnings } = await lineOf(mesh, {}, gpu);
    expect(Math.abs((facts.leastRadius as number) - 1)).toBeLessThan(0.08);
    expect(gapOf(facts.narrowestAt, place([200, 0, 0]))).toBeLessThan(1);
    expect(warnings).toEqual([]);
  });

  test('a line runs up a branch of radius 0.8 on a trunk of 15, and the branch has its own radius', async () => {
    const { mesh, place } = await posedMesh([trunk(), rod([0, 0, 0], [0, 60, 0], 0.8)], { seed });
    const { data, counts, branches } = await skeletonOf(mesh, {}, gpu);
    expect(counts).toEqual([1, 0, 3]);
    expect(branches.map(({ meanRadius }) => meanRadius).sort((a, b) => a - b)).toEqual(
      [0.8, 15, 15].map((radius) => expect.closeTo(radius, radius < 1 ? 1 : 0)),
    );
    const { facts } = await lineOf(data, { from: place([0, 0, -85]), to: place([0, 60, 0]) });
    expect(gapOf(facts.to, place([0, 60, 0]))).toBeLessThan(1.5);
    expect(Math.abs((facts.leastRadius as number) - 0.8)).toBeLessThan(0.1);
  });

  // The smaller gap is less than even the fine voxels.
  test('folds that lie close do not fuse', async () => {
    const pitch = gpu ? 12.8 : 12.42;
    const { mesh, place } = await posedMesh([tube(folds(100, pitch), () => 6.2)], { seed });
    const line = await lineOf(mesh, { from: place([0, 0, 0]), to: place([100, 2 * pitch, 0]) }, gpu);
    expect(line.length / (300 + Math.PI * pitch - 2 * 6.2)).toBeCloseTo(1, 1);
    expect(line.facts.leastRadius).toBeGreaterThan(5.7);
  });
});

test('a narrowing is measured in a noisy coil with a far speck', async () => {
  const coil = narrowed(pointsAlong(800, (t) => [40 * Math.cos(9 * t), 40 * Math.sin(9 * t), 150 * t]));
  const speck = soup([9e4, 0, 0, 9e4, 1, 0, 9e4, 0, 1]);
  const { facts, warnings } = await lineOf((await posedMesh([coil, speck], { seed: 3, noise: 0.05 })).mesh, {}, GPU);
  expect(Math.abs((facts.leastRadius as number) - 1)).toBeLessThan(0.1);
  expect(warnings).toEqual([expect.stringContaining('1 stray')]);
});

test('a thin branch that leaves at a slant is not narrowed at its mouth', async () => {
  const { mesh, place } = await posedMesh([trunk(), rod([0, 0, 0], [0, 30, 80], 0.5)], { seed: 5 });
  const { facts } = await lineOf(mesh, { from: place([0, 0, -85]), to: place([0, 30, 80]) }, GPU);
  expect(Math.abs((facts.leastRadius as number) - 0.5)).toBeLessThan(0.1);
});

test('a rough surface adds no loop or branch, and calls for no more voxels', async () => {
  const { counts, facts } = await skeletonOf(
    (await posedMesh([trunk(200, 100)], { seed: 6, noise: 0.9 })).mesh,
    {},
    GPU,
  );
  expect(counts).toEqual([1, 0, 2]);
  expect(facts.voxelSize).toBeGreaterThan(0.9);
});

test('a bore thinner than a voxel is a loop, and a wall thinner than one is none', async () => {
  const drilled = wrappedGrid(4, 16, (ring, side) => {
    const [radius, angle] = [ring < 2 ? 8 : 0.1, (Math.PI * side) / 8];
    return [radius * Math.cos(angle), radius * Math.sin(angle), ring % 3 === 0 ? 0 : 6];
  });
  const plate = rod([0, 0, -0.001], [0, 0, 0.001], 2);
  const loopsOf = async (parts) => {
    const { mesh } = await posedMesh(parts, { seed: 1 });
    return (await skeletonOf(mesh, { tolerance: 1 }, GPU)).counts[1];
  };
  expect([await loopsOf([drilled]), await loopsOf([torus(48, 24), plate])]).toEqual([1, 0]);
});

test('a ring that two grooves nearly cut through has one loop', async () => {
  // biome-ignore format: a radius and a height a pair
  const profile = [[6, 0], [8, 0], [8, 0.99], [8.4, 0], [10, 0], [10, 2], [8.02, 2], [8.02, 1.01], [7.6, 2], [6, 2]];
  const grooved = wrappedGrid(profile.length, 48, (ring, side) => {
    const [[radius, z], angle] = [profile[ring], (Math.PI * side) / 24];
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  });
  expect((await skeletonOf((await posedMesh([grooved], { seed: 1 })).mesh, { tolerance: 1 }, GPU)).counts[1]).toBe(1);
});

test('parts that lie far apart each get a grid of their own', async () => {
  const { mesh } = await posedMesh([rod([0, 0, 0], [60, 0, 0], 1), rod([50_000, 0, 0], [50_000, 40, 0], 1)]);
  const { counts, branches } = await skeletonOf(mesh, {}, GPU);
  expect(counts).toEqual([2, 0, 4]);
  expect(branches.map((branch) => branch.length)).toEqual([58, 38].map((axis) => expect.closeTo(axis, 0)));
});

test('a mask that is too large for the memory keeps its thin branch and its narrow gap', async () => {
  const limb = (y: number) => capsule([-50, y, 0], [50, y, 0], 9);
  const twig = capsule([0, 10, 0], [0, 60, 50], 1);
  const specks = [-70, 70].flatMap((at) => [0, 1, 2].map((axis) => vec3((other) => (other === axis ? at : -20))));
  const solid = union(limb(10), limb(-10), twig, ...specks.map((at) => capsule(at, at, 0.9)));
  const { grid, toSolid } = await gridOf(store, solid);
  const { data, report } = await runTool(newJob({ memoryMb: 16 }), skeleton, { model: grid }, {});
  const { counts, branches, tips } = await curvesOf(data as CurveData, toSolid);
  expect(report.facts.voxelSize).toBeGreaterThan(1);
  expect(counts).toEqual([2, 0, 5]);
  expect(Math.min(...tips.map((tip) => gapOf(tip, [0, 60, 50])))).toBeLessThan(3);
  expect(Math.abs(Math.min(...branches.map(({ meanRadius }) => meanRadius)) - 1)).toBeLessThan(0.4);
});

describe('labels', () => {
  /** Bars of 8 x 8 along x, side by side. `labelAt` takes y. */
  async function bars(labelAt: (y: number) => number, width: number, materials = undefined) {
    const values = Uint8Array.from({ length: 56 * width * 8 }, (_, at) => labelAt(Math.floor(at / 56) % width));
    const frame = { dims: [56, width, 8] as Vec3, origin: [0, 0, 0] as Vec3, voxelSize: [1, 1, 1] as Vec3 };
    const format = { name: MATERIAL, type: 'uint8', components: 1 } as const;
    return { ...(await packGrid(store, frame, values, [{ format, values }])), materials };
  }
  const axesOf = ({ branches, points }) =>
    branches.map(({ nodes }) => Math.round(points[nodes[nodes.length >> 1]][1])).sort((a, b) => a - b);

  test('that touch have a line each', async () => {
    const grid = await bars((y) => (y < 8 ? 1 : 2), 16);
    const found = await skeletonOf(grid);
    expect([found.counts, axesOf(found)]).toEqual([
      [2, 0, 4],
      [4, 12],
    ]);
    expect(found.data.measures.length / 96).toBeCloseTo(1, 1);
    await expect(lineOf(grid, { from: [9, 4, 4], to: [40, 12, 4] })).rejects.toThrow('separate parts or labels');
  });

  test('that overlap each have what they share', async () => {
    const materials = [1, 2].map((label) => ({ label, name: `${label}` }));
    const shared = { label: 3, name: 'both', overlapOf: [1, 2] };
    expect(axesOf(await skeletonOf(await bars((y) => [1, 3, 2][y >> 2], 12, [...materials, shared])))).toEqual([4, 8]);
  });
});

test.each([90, 35])("a mask's branch at %i degrees has its own radius", async (degrees) => {
  const angle = (degrees * Math.PI) / 180;
  const tip: Vec3 = [32 * Math.cos(angle), 32 * Math.sin(angle), 0];
  const solid = union(capsule([-26, 0, 0], [26, 0, 0], 8), capsule([0, 0, 0], tip, 2));
  const radii = (await skeletonOfSolid(solid, { seed: 1 })).branches.map(({ meanRadius }) => meanRadius);
  expect(radii.map(Math.round).sort()).toEqual([2, 8, 8]);
  expect(Math.abs(Math.min(...radii) - 2)).toBeLessThan(0.3);
});
