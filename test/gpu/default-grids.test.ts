import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { measureExtent } from '../../compute/geometry/layer.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { BACKENDS } from '../support/backends.ts';
import { soup } from '../support/shapes.ts';
import { edit } from '../support/solids.ts';
import { asItIs, box, diagonal, meshOf, slanted } from '../support/thin-parts.ts';
import { file, newJob, read } from '../support/workspace.ts';

const bar = box([0, 0, 0], [64, 12, 8], 4);
const speckAt = (at: number) => soup([at, at, at, at + 0.5, at, at, at, at + 0.5, at + 0.1]);
const cloudOf = async (points: Vec3[]) =>
  (await read(file('points.xyz', points.map((point) => point.join(' ')).join('\n')))).data;

describe.each(BACKENDS)('on $name', ({ gpu }) => {
  async function voxelize(mesh, parameters = {}) {
    const job = newJob();
    const { data } = await runTool(job, toolNamed('voxelize'), { mesh }, parameters, gpu);
    return { ...(data as VoxelData), warnings: job.warnings };
  }

  test("a mesh's default voxel is the same however it is turned, and a given resolution goes by its bounds", async () => {
    for (const place of [asItIs, diagonal, slanted]) {
      const mesh = await meshOf([bar], place);
      expect((await voxelize(mesh)).voxelSize[0]).toBeCloseTo(0.25, 3);
      expect(Math.max(...(await voxelize(mesh, { resolution: 50 })).dims)).toBe(50);
    }
  });

  test.each([{}, { resolution: 256 }, { voxelSize: 0.25 }])(
    'a far speck is left out and named, with %j',
    async (size) => {
      const grid = await voxelize(await meshOf([speckAt(-5000), bar]), { ...size, solid: true, material: 'parts' });
      expect(grid).toMatchObject({ dims: [256, 48, 32], voxelCount: 256 * 48 * 32 });
      expect(grid.warnings).toEqual([expect.stringContaining('left out 1 stray triangle')]);
    },
  );

  test('a speck that the grid can hold is kept, and changes no voxel of the body', async () => {
    const alone = await voxelize(await meshOf([bar]));
    const grid = await voxelize(await meshOf([bar, soup([-150.1, 1, 1, -150.05, 1, 1, -150.1, 1.05, 1.01])]));
    expect(grid).toMatchObject({ voxelSize: alone.voxelSize, voxelCount: alone.voxelCount + 1, warnings: [] });
  });
});

test("neither a turn nor a stray point changes a cloud's default voxel", async () => {
  const random = seededRandom(1);
  const points = Array.from({ length: 5000 }, (): Vec3 => [64 * random(), 6 * random(), random()]);
  const { data: plain } = await edit('voxelize', [await cloudOf(points)]);
  expect(plain.dims[0]).toBe(256);
  const { data: turned } = await edit('voxelize', [await cloudOf(points.map(diagonal))]);
  expect(turned.voxelSize[0] / plain.voxelSize[0]).toBeCloseTo(1, 2);
  for (const size of [{}, { resolution: 256 }]) {
    const { data, warnings } = await edit('voxelize', [await cloudOf([...points, [9000, -7000, 300]])], size);
    expect(data.dims).toEqual(plain.dims);
    expect(Math.abs(data.voxelCount - plain.voxelCount)).toBeLessThan(10);
    expect(warnings).toEqual([expect.stringContaining('left out 1 stray point')]);
  }
});

test('a tool that voxelizes on the way, and the values that its panel suggests, go by the main body', async () => {
  const suggested = async (mesh) => {
    const measures = await measureExtent(newJob(), mesh);
    return ['voxelize', 'offset', 'sweep'].flatMap((name) =>
      toolNamed(name).parameters.flatMap((one) => ('suggest' in one ? one.suggest?.(mesh, measures) : [])),
    );
  };
  const strayed = await meshOf([bar, speckAt(5000)], diagonal);
  expect(await suggested(strayed)).toEqual(await suggested(await meshOf([bar])));
  const { data, facts } = await edit('offset', [strayed], { distance: -1 });
  expect(data.voxelSize[0]).toBeCloseTo(0.25, 3);
  expect(facts.volume / (62 * 10 * 6)).toBeCloseTo(1, 1);
});
