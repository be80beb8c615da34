import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { voxelize } from '../../compute/tools/voxelize/declaration.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, trianglesOf, voxelsOf } from '../support/contents.ts';
import { dragon, hasRealFiles, realFile } from '../support/real-files.ts';
import { referenceVoxels } from '../support/reference-voxels.ts';
import { cube, rotatedBox, soup } from '../support/shapes.ts';
import { newJob, read } from '../support/workspace.ts';

const references = new Map();

function randomTriangles(seed, count, size) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const centre = [random(), random(), random()];
    return Array.from({ length: 9 }, (_, at) => centre[at % 3] + size * (random() - 0.5));
  }).flat();
}

/** Triangles whose third corner is all but on the line through the other two, so their normals cancel in float32. */
function slivers(seed, count, width, depth) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const [a, b] = [0, 1].map(() => [random(), random(), depth * random()]);
    const along = random();
    return [...a, ...b, ...a.map((start, axis) => start + along * (b[axis] - start) + width * (random() - 0.5))];
  }).flat();
}

describe.each(BACKENDS)('voxelize on $name', ({ gpu }) => {
  async function run(source, parameters, options = {}) {
    const mesh = source.kind ? source : await buildMesh(newJob(), source);
    return (await runTool(newJob(options), voxelize, { mesh }, parameters, gpu)).data;
  }

  async function expectExact(source, parameters) {
    const mesh = source.kind ? source : await buildMesh(newJob(), source);
    const grid = await run(mesh, parameters);
    const key = expect.getState().currentTestName.split('>').at(-1);
    if (!references.has(key)) references.set(key, referenceVoxels(await trianglesOf(mesh), grid));
    const { certain, possible } = references.get(key);
    const voxels = await voxelsOf(grid);
    expect(grid.voxelCount).toBe(voxels.length);
    expect(certain.size).toBeGreaterThan(0);
    expect({
      stray: voxels.filter((voxel) => !possible.has(voxel)).length,
      missing: certain.size - voxels.filter((voxel) => certain.has(voxel)).length,
    }).toEqual({ stray: 0, missing: 0 });
  }

  test.each([1, 2, 3, 31, 32, 33, 100, 257])('an aligned cube at %i is its shell', async (n) => {
    const grid = await run(cube(), { resolution: n });
    expect(grid.dims).toEqual([n, n, n]);
    expect(grid.voxelCount).toBe(n ** 3 - Math.max(0, n - 2) ** 3);
    expect(grid.bounds.min).toEqual([0, 0, 0]);
  });

  test('so is a finely cut cube of an awkward size at survey coordinates', async () => {
    const far = cube(7, ([x, y, z]) => [500_000.1 + 0.7 * x, 4_500_000.001 + 0.7 * y, -20.3 + 0.7 * z]);
    expect((await run(far, { resolution: 70 })).voxelCount).toBe(70 ** 3 - 68 ** 3);
    const bySize = await run(far, { voxelSize: [0.1] });
    expect([bySize.dims, bySize.voxelCount]).toEqual([[7, 7, 7], 7 ** 3 - 5 ** 3]);
    expect(bySize.origin).toEqual([500_000.1, 4_500_000.001, -20.3]);
  });

  test('a face on a voxel boundary belongs to the voxels above it alone', async () => {
    const corners = [0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8, 8];
    const square = [2, 2, 3, 4, 2, 3, 4, 4, 3, 2, 2, 3, 4, 4, 3, 2, 4, 3];
    const expected = [2, 3, 4].flatMap((y) => [2, 3, 4].map((x) => x + 8 * y + 64 * 3));
    expect(await voxelsOf(await run(soup([...corners, ...square]), { resolution: 8 }))).toEqual([0, ...expected, 511]);
  });

  test('a face that rises by a hair across a boundary has no holes', async () => {
    const [low, high] = [5 - 3e-4, 5 + 3e-4];
    const sheet = [0, 0, low, 200, 0, high, 200, 200, high, 0, 0, low, 200, 200, high, 0, 200, low];
    const voxels = await voxelsOf(await run(soup([...sheet, 0, 0, 0, 0, 0, 0, 0, 0, 9]), { resolution: 200 }));
    expect(new Set(voxels.map((voxel) => voxel % 40_000)).size).toBe(40_000);
  });

  test('a flat mesh gives one layer', async () => {
    const grid = await run(soup([0, 0, 7, 4, 0, 7, 4, 2, 7, 0, 0, 7, 4, 2, 7, 0, 2, 7]), { resolution: 40 });
    expect([grid.dims, grid.voxelCount]).toEqual([[40, 20, 1], 800]);
  });

  test.each([
    [1, 2000, 0.01],
    [2, 400, 0.1],
    [3, 20, 1.5],
  ])('random triangles match the reference (seed %i, %i of size %f)', (seed, count, size) =>
    expectExact(soup(randomTriangles(seed, count, size)), { resolution: 61 + seed }),
  );

  test('triangles with corners on the lattice match the reference', () =>
    expectExact(soup(randomTriangles(4, 150, 0.6).map((value) => Math.round(10 * value))), { voxelSize: [0.5] }));

  test('segments and points match the reference', () => {
    const repeats = [
      [0, 0, 1],
      [0, 1, 0],
      [0, 1, 1],
      [0, 0, 0],
    ];
    const coordinates = randomTriangles(5, 120, 0.7);
    const collapsed = coordinates.map(
      (_, at) => coordinates[at - (at % 9) + 3 * repeats[Math.floor(at / 9) % 4][Math.floor((at % 9) / 3)] + (at % 3)],
    );
    return expectExact(soup([...collapsed, 0, 0, 0, 0.25, 0.25, 0.25, 1, 1, 1]), { resolution: 48 });
  });

  test('long slivers on the largest grid match the reference', () =>
    expectExact(soup(slivers(6, 16, 2e-5, 0.03)), { resolution: 4096 }));

  test('a box of 12 huge triangles matches the reference', () => expectExact(rotatedBox(1), { resolution: 150 }));

  test('a real scan matches the reference', async () => expectExact((await read(dragon(4))).data, { resolution: 120 }));

  test.skipIf(!hasRealFiles)('a real CAD part matches the reference (featuretype.STL)', async () =>
    expectExact((await read(realFile('meshes/featuretype.STL'))).data, { voxelSize: [0.03125] }),
  );

  test('the grid is the same when a small budget splits it into slabs and batches', async () => {
    const scene = soup([...randomTriangles(7, 3000, 0.05), ...randomTriangles(8, 6, 1)]);
    const [whole, split] = [
      await run(scene, { resolution: 200 }),
      await run(scene, { resolution: 200 }, { memoryMb: 0.4 }),
    ];
    expect(countDifferences(await voxelsOf(whole), await voxelsOf(split))).toBe(0);
  });

  test('it stops when cancelled, and the next job works', async () => {
    const abort = new AbortController();
    const cancelled = run(
      rotatedBox(4),
      { resolution: 512 },
      { signal: abort.signal, onProgress: () => abort.abort() },
    );
    await expect(cancelled).rejects.toThrow('cancelled');
    expect((await run(cube(), { resolution: 4 })).voxelCount).toBe(56);
  });

  test('a grid over the limit, and a mesh of no size, are refused with the reason', async () => {
    await expect(run(cube(), { voxelSize: [1e-4] })).rejects.toThrow(
      /needs 10,000 voxels.*limit is 4,096; use 0.000247 or more/,
    );
    await expect(run(soup([1, 1, 1, 1, 1, 1, 1, 1, 1]), {})).rejects.toThrow('has no size');
  });
});
