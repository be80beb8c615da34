import { describe, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { worldToGrid } from '../../compute/geometry/grid-frame.ts';
import { add, dot, length, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { withDenseAttribute } from '../../compute/geometry/voxel-dense.ts';
import type { GridFrame, VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { cube } from '../support/shapes.ts';
import {
  ballShape,
  boxShape,
  edit,
  expectTagged,
  frameOf,
  fromSegment,
  gridOf,
  mismatches,
  type Shape,
  valuesAt,
} from '../support/solids.ts';
import { newJob, store } from '../support/workspace.ts';

const FAR: Vec3 = [500_000, 4_500_000, 300];
const FRAMES: [string, GridFrame, Vec3][] = [
  ['a plain grid', frameOf([45, 37, 40]), [0, 0, 0]],
  ['an oblique grid of unequal voxels, far away', frameOf([70, 33, 35], [0.6, 1.3, 1.1], true, FAR), FAR],
];

/** A shape as a grid on `frame` has it, at any point. */
function sampled(frame: GridFrame, shape: Shape): Shape {
  return (point) => {
    const voxel = worldToGrid(frame, point).map(Math.floor);
    const centre = frame.origin.map((start, c) =>
      voxel.reduce(
        (sum, at, axis) => sum + (at + 0.5) * frame.voxelSize[axis] * (frame.axes?.[axis][c] ?? Number(axis === c)),
        start,
      ),
    );
    return voxel.every((at, axis) => at >= 0 && at < frame.dims[axis]) && shape(centre as Vec3);
  };
}

describe.each(FRAMES)('on %s', async (_, frame, middle) => {
  const ball = ballShape(17, middle);
  const grid = await gridOf(frame, ball, true);
  const near = (...offset: Vec3) => add(middle, offset);
  const each = frame.voxelSize[0] * frame.voxelSize[1] * frame.voxelSize[2];

  test('strokes remove just the voxels that the ball passes over', async () => {
    const [a, b, c, d, e] = [near(-20, 1, 3), near(9.3, 1, 3), near(9.3, 12, 3), near(1, -7, 15), near(0, 0, -14.2)];
    const strokes = [...a, 3.3, ...b, 3.3, ...c, 3.3, ...d, 4.7, 0, 0, 0, 0, ...e, 6.1];
    const { data, facts } = await edit('carve', [grid], { strokes });
    const isCut: Shape = (point) =>
      Math.min(fromSegment(point, a, b), fromSegment(point, b, c), fromSegment(point, c, d)) < 3.3 ||
      ballShape(4.7, d)(point) ||
      ballShape(6.1, e)(point);
    await expectTagged(data, (point) => ball(point) && !isCut(point));
    expect(facts.removedVolume).toBeCloseTo((grid.voxelCount - data.voxelCount) * each, 6);
  });

  test.each<[Vec3]>([[[0, 0, 1]], [[-1, 0, 0]], [[1, -2, 0.7]]])(
    'a cut along %j leaves a cap of the right volume',
    async (normal) => {
      const at = add(middle, normal.map((value) => (5.01 * value) / length(normal)) as Vec3);
      const { data, extras, facts } = await edit('cut', [grid], { normal, at, both: true });
      await expectTagged(data, (point) => ball(point) && dot(subtract(point, at), normal) < 0);
      expect(extras[0].data.voxelCount + data.voxelCount).toBe(grid.voxelCount);
      const [cap, face] = [(Math.PI * 12 ** 2 * (3 * 17 - 12)) / 3, Math.PI * (17 ** 2 - 5 ** 2)];
      expect(Math.abs(facts.removedVolume - cap) / face, 'the error as a depth, in voxels').toBeLessThan(0.6);
    },
  );

  const box = boxShape([11.2, 6.2, 20.2], near(14.03, 3.03, -5.03));
  const OTHERS: [string, () => Promise<[VoxelData | Awaited<ReturnType<typeof buildMesh>>, Shape]>][] = [
    [
      'a mesh',
      async () => [
        await buildMesh(
          newJob(),
          cube(1, ([x, y, z]) => near(2.83 + 22.4 * x, -3.17 + 12.4 * y, -25.23 + 40.4 * z)),
        ),
        box,
      ],
    ],
    ...[frameOf([41, 35, 50], [0.9, 0.7, 1.2], true, near(12, 2.1, -4)), { ...frame, dims: [37, 30, 33] as Vec3 }].map(
      (other, at): [string, () => Promise<[VoxelData, Shape]>] => [
        at === 0 ? 'a grid on another frame' : 'a grid on its lattice',
        async () => [await gridOf(other, box), sampled(other, box)],
      ],
    ),
  ];
  test.each(OTHERS)('booleans with %s follow the centres', async (_name, make) => {
    const [other, isIn] = await make();
    const run = (operation: string) => edit('boolean', [grid, other], { operation });
    const [subtracted, shared, united] = [await run('subtract'), await run('intersect'), await run('union')];
    // A mesh is placed to 1/4096 of a voxel, which may decide a centre or two on an oblique grid.
    const slack = other.kind === 'mesh' ? 2 : 0;
    expect((await mismatches(subtracted.data, (point) => ball(point) && !isIn(point))).length).toBeLessThanOrEqual(
      slack,
    );
    expect((await mismatches(shared.data, (point) => ball(point) && isIn(point))).length).toBeLessThanOrEqual(slack);
    expect((await mismatches(united.data, (point) => ball(point) || isIn(point))).length).toBeLessThanOrEqual(slack);
    expect(united.facts.addedVoxels).toBe(united.data.voxelCount - grid.voxelCount);
    const tags = await valuesAt(united.data, 'centre');
    const isRight = ([centre, tag]: [Vec3, number[]]) =>
      ball(centre) ? length(subtract(centre, tag as Vec3)) < 1e-6 : Number.isNaN(tag[0]);
    expect(tags.every(isRight)).toBe(true);
    expect(united.warnings.join()).toContain('"centre"');
  });
});

test('a union grows to hold a solid that lies apart, and keeps the materials of both', async () => {
  const labelled = async (middle: Vec3, name: string): Promise<VoxelData> => {
    const grid = await gridOf(frameOf([40, 6, 6], [1, 1, 1], false, middle), () => true);
    const format = { name: 'material', type: 'uint8', components: 1 } as const;
    const withLabels = await withDenseAttribute(store, grid, format, () => new Uint8Array(40 * 36).fill(1));
    return { ...withLabels, materials: [{ label: 1, name }] };
  };
  const { data, facts } = await edit(
    'boolean',
    [await labelled([0, 0, 0], 'bone'), await labelled([-7, 0, -45], 'steel')],
    { operation: 'union' },
  );
  expect([data.dims, facts.addedVolume]).toEqual([[47, 6, 51], 1440]);
  expect(data.materials).toEqual([
    { label: 1, name: 'bone' },
    { label: 2, name: 'steel' },
  ]);
  expect((await valuesAt(data, 'material')).every(([centre, [label]]) => label === (centre[2] < -20 ? 2 : 1))).toBe(
    true,
  );
});

test('whole bricks are carved without harm to others, and untouched slabs are shared', async () => {
  const block = await gridOf(frameOf([64, 64, 64]), () => true);
  const { data } = await edit('carve', [block], { strokes: [-16, -16, -16, 5] });
  expect(await mismatches(data, (point) => !ballShape(5, [-16, -16, -16])(point))).toEqual([]);
  expect(data.slabs.map((slab, at) => slab.blob === block.slabs[at].blob)).toEqual([false, true]);
});

test('a mesh is voxelized on the way in, and can come out as one', async () => {
  const mesh = await buildMesh(newJob(), cube());
  const { data, facts } = await edit('cut', [mesh], { at: [0, 0, 0.25], resolution: 20, mesh: true });
  expect(facts.removedVolume).toBeCloseTo(0.75, 9);
  expect(data.kind).toBe('mesh');
  expect(Math.abs(data.bounds.max[2] - 0.25)).toBeLessThan(0.025);
});

test('what does nothing says so, and what cannot be done is refused', async () => {
  const grid = await gridOf(frameOf([8, 8, 8]), () => true);
  expect((await edit('carve', [grid], { strokes: [50, 0, 0, 1] })).warnings).toEqual([
    'nothing was removed: the ball touches no voxel',
  ]);
  const gone = await edit('carve', [grid], { strokes: [0, 0, 0, 1e9] });
  expect(gone.warnings).toEqual(['nothing is left: the result has no voxels']);
  await expect(edit('cut', [gone.data])).rejects.toThrow('the solid has no voxels');
  await expect(edit('carve', [grid], { strokes: [1, 2, 3] })).rejects.toThrow('four numbers');
  await expect(edit('cut', [grid], { normal: [0, 0, 0] })).rejects.toThrow('the normal must not be 0,0,0');
  const distant = await gridOf(frameOf([2, 2, 2], [1, 1, 1], false, [9000, 0, 0]), () => true);
  await expect(edit('boolean', [grid, distant], { operation: 'union' })).rejects.toThrow(
    /needs 9,005 voxels.*resolution of 3 /,
  );
});
