import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { createSession } from '../../compute/hosts/node/library/session.ts';
import { openProjectFile } from '../../compute/hosts/node/project-files.ts';
import { json, run } from '../support/command.ts';
import { box } from '../support/damage.ts';
import { folder, newJob, write } from '../support/workspace.ts';

const path = join(folder, 'work.mwproj');
await write(await buildMesh(newJob(), box([0, 0, 0], [4, 2, 1])), 'box.obj');

const session = createSession({ backend: 'cpu' });
const part = await session.open(join(folder, 'box.obj'), { units: 'mm' });
const moved = await session.run('transform', part, { move: [10, 0, 0] });
const grid = await session.run('voxelize', moved.model, { voxelSize: [1], solid: true });
await session.saveProject(path, [
  { name: 'part #1/a', model: part, visible: false },
  { name: 'grid', model: grid.model },
]);
await session.close();

test("info lists a project's layers, and a layer is an input by its name", () => {
  expect(json('info work.mwproj').layers).toMatchObject([
    { name: 'part #1/a', kind: 'mesh', triangles: 12, units: 'mm' },
    { name: 'grid', kind: 'voxels', voxels: 8, min: [10, 0, 0] },
  ]);
  expect(json(['health', 'work.mwproj#part #1/a']).volume).toBeCloseTo(8);
  expect(run('info work.mwproj#Grid')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no layer is named "Grid"; the project has "part #1/a" and "grid"'),
  });
});

test('a project that the library saves keeps its steps, through another session too', async () => {
  const again = createSession({ backend: 'cpu' });
  const { layers, warnings } = await again.openProject(path);
  expect([layers.map(({ visible }) => visible), warnings]).toEqual([[false, true], []]);
  expect([...(await layers[1].model.mask())]).toEqual(Array(8).fill(1));
  expect((await again.open(path, { kind: 'mesh' })).triangleCount).toBe(12);
  await expect(again.open(path)).rejects.toThrow('name a layer after a #');
  await again.saveProject(path.replace('work.', 'less.'), [layers[1], layers[1]]);
  await expect(again.open(path.replace('work.mwproj', 'less.mwproj#grid'))).rejects.toThrow('2 layers are named');
  await again.close();

  const saved = await openProjectFile(newJob(), path.replace('work.', 'less.'));
  expect([...saved.deleted, saved.layers[0]].map(({ made }) => made.tool ?? made.path)).toEqual([
    join(folder, 'box.obj'),
    'transform',
    'voxelize',
  ]);
});
