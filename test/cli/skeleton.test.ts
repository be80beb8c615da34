import { expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { json, run } from '../support/command.ts';
import { torus } from '../support/shapes.ts';
import { newJob, write } from '../support/workspace.ts';

await write(await buildMesh(newJob(), torus(48, 24)), 'torus.stl');

test('skeleton gives the counts and the length, and centre-line goes on from its file', () => {
  const report = json('skeleton torus.stl -o torus.json --resolution 48 --strength 6 --divergence 30 --no-visibility');
  expect(report).toMatchObject({ components: 1, loops: 1, ends: 0, length: expect.closeTo(4 * Math.PI, 0) });
  const line = json('centre-line torus.json -o half.vtk --from 2,0,0 --to -2,0,0');
  expect(line).toMatchObject({
    ends: 2,
    length: expect.closeTo(2 * Math.PI, 0),
    tortuosity: expect.closeTo(Math.PI / 2, 1),
  });
});

test('a resolution that leaves no interior is one line that names the file and a better one', () => {
  const { status, stderr } = run('skeleton torus.stl -o never.obj --resolution 6 --backend cpu');
  expect(status).toBe(1);
  expect(stderr).toMatch(/torus\.stl: the mesh has no interior at a resolution of 6; use a resolution of \d+\n$/);
});
