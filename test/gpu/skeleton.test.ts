import { describe, expect, test } from 'vitest';
import { boundaryCharges, CHARGE_FLOATS, SIZE } from '../../compute/algorithms/skeleton/field/charges.ts';
import { computeField, type PotentialField } from '../../compute/algorithms/skeleton/field/field.ts';
import type { FieldSettings } from '../../compute/algorithms/skeleton/field/plan.ts';
import { takeCensus } from '../../compute/algorithms/skeleton/solid/limits.ts';
import { SolidVoxels } from '../../compute/algorithms/skeleton/solid/volume.ts';
import { emptyMask } from '../../compute/algorithms/skeleton/voxel-loops.ts';
import { getBlob } from '../../compute/core/store.ts';
import { add, length, scale, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';
import { unpackMask } from '../../compute/geometry/voxel-dense.ts';
import { GpuSession } from '../../compute/gpu/session.ts';
import { capsule, ellipsoid, gridOf, type Solid, skeletonGap, union, yPipe } from '../support/axis-solids.ts';
import { BACKENDS } from '../support/backends.ts';
import { skeletonOfSolid } from '../support/skeletons.ts';
import { newJob, store } from '../support/workspace.ts';

async function volumeOf(solid: Solid, seed = 0) {
  const { grid } = await gridOf(store, { ...solid, reach: 2 * Math.ceil(solid.reach / 2) + 2 }, { seed });
  const masked = await emptyMask(grid.dims);
  masked.mask.set(await unpackMask(store, grid));
  return SolidVoxels.measure(newJob(), masked, takeCensus(masked));
}

const USUAL: FieldSettings = { strength: 5, limit: Infinity, visibility: true, method: 'octree', tolerance: 0.01 };
const pipe = await volumeOf(yPipe(3), 1);

/** The paper's formula in float64, at every seventh voxel. */
function expectedForces({ strength, limit }: FieldSettings) {
  const { charges } = boundaryCharges(pipe);
  return Array.from({ length: Math.floor(pipe.count / 7) }, (_, sample) => {
    let [force, total]: [Vec3, number] = [[0, 0, 0], 0];
    for (let at = 0; at < charges.length; at += CHARGE_FLOATS) {
      const away = subtract(pipe.pointOf(7 * sample), vectorAt(charges.subarray(at), 0));
      if (length(away) > limit) continue;
      const distance = Math.sqrt(length(away) ** 2 + 0.05);
      force = add(force, scale(away, charges[at + SIZE] / distance ** (strength + 1)));
      total += charges[at + SIZE] / distance ** strength;
    }
    return scale(force, 1 / total);
  });
}

function largestGap(a: PotentialField, b: PotentialField) {
  return a.volume.cells.reduce(
    (most, _, slot) => Math.max(most, length(subtract(vectorAt(a.forces, slot), vectorAt(b.forces, slot)))),
    0,
  );
}

test("a ball's charges add up to its area", async () => {
  const { charges } = boundaryCharges(await volumeOf(ellipsoid([12, 12, 12]), 1));
  const area = charges.reduce((sum, value, at) => (at % CHARGE_FLOATS === SIZE ? sum + value : sum), 0);
  expect(area / (4 * Math.PI * 144)).toBeCloseTo(1, 1);
});

test('depths and radii are the distances to the nearest voxel outside, by brute force', async () => {
  const volume = await volumeOf(union(ellipsoid([11, 8, 9]), capsule([0, 0, 0], [9, 9, 3], 3)), 2);
  const { mask, dims } = volume.shared;
  const outside = [...mask.keys()]
    .filter((cell) => mask[cell] === 0)
    .map((cell): Vec3 => [cell % dims[0], Math.floor(cell / dims[0]) % dims[1], Math.floor(cell / dims[0] / dims[1])]);
  const nearest = (point: Vec3) =>
    outside.reduce((least, other) => Math.min(least, length(subtract(other, point))), Infinity);
  for (let slot = 0; slot < volume.count; slot += 53) {
    const [centre, aside] = [volume.pointOf(slot), add(volume.pointOf(slot), [0.3, -0.45, 0.1])];
    expect(volume.depthOf(slot)).toBeCloseTo(nearest(centre), 9);
    expect(volume.radiusAt(aside)).toBeCloseTo(nearest(aside), 4);
  }
});

describe.each(BACKENDS)('on $name', ({ gpu }) => {
  const fieldOf = (volume: SolidVoxels, settings: Partial<FieldSettings>, job = newJob()) => {
    const compute = (session?: GpuSession) => computeField({ job, gpu: session }, volume, { ...USUAL, ...settings });
    return gpu ? GpuSession.run(gpu, compute) : compute();
  };

  test.each([
    { strength: 5, limit: Infinity },
    { strength: 2.5, limit: Infinity },
    { strength: 16, limit: Infinity },
    { strength: 3, limit: 5.3 },
  ])('the direct sum is the formula, and the octree is near it, at $strength up to $limit', async (settings) => {
    const expected = expectedForces({ ...USUAL, ...settings });
    const errorOf = async (more: Partial<FieldSettings>) => {
      const { forces } = await fieldOf(pipe, { ...settings, visibility: false, ...more });
      return Math.max(...expected.map((force, sample) => length(subtract(force, vectorAt(forces, 7 * sample)))));
    };
    expect(await errorOf({ method: 'direct' })).toBeLessThan(1e-4);
    expect(await errorOf({})).toBeLessThan(0.02);
    expect(await errorOf({ tolerance: 1e-4 })).toBeLessThan(1e-3);
  });

  test('with the visibility test, a neighbouring limb no longer pushes', async () => {
    const rod = (y: number) => capsule([-10, y, 0], [10, y, 0], 5);
    const pair = await volumeOf(union(rod(6), rod(-6)));
    const axis = add(scale(pair.dims, 0.5), [-0.5, 5.5, -0.5]);
    const sideways = async (settings: Partial<FieldSettings>) =>
      (await fieldOf(pair, { strength: 3, ...settings })).forceAt(axis)[1];
    expect(await sideways({ visibility: false })).toBeGreaterThan(0.1);
    expect(Math.abs(await sideways({}))).toBeLessThan(0.01);
    expect(Math.abs(await sideways({ method: 'direct' }))).toBeLessThan(0.005);
  });

  test('the field is the same in batches, and near that of the direct sum on the CPU', async () => {
    const whole = await fieldOf(pipe, {});
    expect((await fieldOf(pipe, {}, newJob({ memoryMb: 0.3 }))).forces).toEqual(whole.forces);
    const direct = await computeField({ job: newJob(), gpu: undefined }, pipe, { ...USUAL, method: 'direct' });
    expect(largestGap(whole, direct)).toBeLessThan(0.05);
    expect(largestGap(await fieldOf(pipe, { method: 'direct' }), direct)).toBeLessThan(0.005);
  });

  test('the octree and the direct sum give the same skeleton to within a voxel', async () => {
    const [fast, direct] = [
      await skeletonOfSolid(yPipe(3.5), { seed: 4 }, {}, gpu),
      await skeletonOfSolid(yPipe(3.5), { seed: 4 }, { field: 'direct' }, gpu),
    ];
    expect([fast.counts, direct.counts]).toEqual([
      [1, 0, 3],
      [1, 0, 3],
    ]);
    expect(skeletonGap(fast.graph, direct.graph)).toBeLessThan(1);
  });

  test('two balls that overlap have an attracting point in each and a saddle between them', async () => {
    const balls = union(...[-7, 7].map((x) => capsule([x, 0, 0], [x, 0, 0], 8)));
    const { data } = await skeletonOfSolid(balls, {}, {}, gpu);
    expect(data.criticalPoints.counts).toEqual([2, 1, 0, 0]);
    const positions = await getBlob(store, data.criticalPoints.positions, Float32Array);
    const points = [0, 1, 2].map((index) => add(vectorAt(positions, index), data.origin));
    for (const [index, [x, y, z]] of points.entries())
      expect(Math.hypot(Math.abs(x) - (index < 2 ? 7 : 0), y, z)).toBeLessThan(1);
  });
});
