import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { ball, cube, torus } from '../support/shapes.ts';
import { edit, expectTagged, frameOf, fromSegment, gridOf, mismatches } from '../support/solids.ts';
import { file, newJob } from '../support/workspace.ts';

const block = await gridOf(frameOf([50, 45, 40]), () => true);
const oblique = await gridOf(frameOf([60, 40, 37], [0.8, 1.1, 1], true), () => true);
const meshOf = (raw: RawMesh) => buildMesh(newJob(), raw);
const boxMesh = (min: Vec3, max: Vec3) =>
  meshOf(cube(1, (point) => point.map((share, axis) => min[axis] + share * (max[axis] - min[axis])) as Vec3));

/** `clearance` is below zero in what is swept, and is a distance near its surface. */
async function expectSwept(grid: VoxelData, clearance: (point: Vec3) => number, tolerance: number) {
  const wrong = await mismatches(grid, (point) => clearance(point) > 0);
  expect(wrong.reduce((most, point) => Math.max(most, Math.abs(clearance(point))), 0)).toBeLessThan(tolerance);
}

test('a box pushed to a depth leaves a pocket of just its volume', async () => {
  const grid = await gridOf(frameOf([40, 40, 40]), () => true, true);
  const { data, facts } = await edit('sweep', [grid, await boxMesh([-5, -3, 20], [5, 3, 22])], { depth: 33 });
  await expectTagged(data, ([x, y, z]) => !(Math.abs(x) < 5 && Math.abs(y) < 3 && z > -13));
  expect(facts).toMatchObject({ removedVolume: 10 * 6 * 33, travel: 33 });
});

test('a blade thinner than a voxel misses nothing between two poses', async () => {
  const poses = file('blade.csv', 'x,y,z\n-20.2,0,0\n20.2,0,0\n');
  const { facts } = await edit('sweep', [block, await boxMesh([0, -4.2, -3], [0.01, 4.2, 3])], { poses });
  expect(facts.removedVoxels).toBe(40 * 9 * 6);
});

test('a ball through poses cuts capsules, on an oblique grid', async () => {
  const path: Vec3[] = [
    [-15, -9, -8],
    [12, 3, 9],
    [12, 3, 9],
    [-2, 14, -3],
  ];
  const poses = file('path.csv', path.join('\n'));
  const { data } = await edit('sweep', [oblique, await meshOf(ball(10, 5))], { poses });
  await expectSwept(
    data,
    (point) => Math.min(...path.slice(1).map((to, at) => fromSegment(point, path[at], to))) - 5,
    0.06,
  );
});

test.each([
  ['rx,ry,rz', '0,0,0', '0,0,90'],
  ['qx,qy,qz,qw', '0,0,0,2', '0,0,-1,-1'],
])('an arm that turns by %s cuts a quarter ring', async (names, start, end) => {
  const poses = file('turn.csv', `x,y,z,${names}\n0,0,0,${start}\n0,0,0,${end}\n`);
  const { data } = await edit('sweep', [block, await boxMesh([6, -0.01, -4.2], [20, 0.01, 4.2])], { poses });
  await expectSwept(data, ([x, y, z]) => Math.max(Math.abs(Math.hypot(x, y) - 13) - 7, Math.abs(z) - 4.2, -x, -y), 0.2);
});

test("i, j, k point the tool's z axis", async () => {
  const poses = file('axis.csv', 'x,y,z,i,j,k\n0,0,0,-3,0,0\n');
  const { data } = await edit('sweep', [block, await boxMesh([-2.2, -2.2, 0], [2.2, 2.2, 12])], { poses });
  await expectSwept(data, ([x, y, z]) => Math.max(Math.abs(y) - 2.2, Math.abs(z) - 2.2, x, -12 - x), 1e-3);
});

test('a flat bit that spins where it lies drills a round hole', async () => {
  const bit = await boxMesh([-4, 3.8, 22], [12, 4.2, 25]);
  const { data, facts } = await edit('sweep', [block, bit], { depth: 22, spin: 'z' });
  await expectSwept(data, ([x, y, z]) => Math.max(Math.hypot(x - 4, y - 4) - 8, -z), 0.15);
  expect(facts.removedVolume / (Math.PI * 64 * 20)).toBeCloseTo(1, 1.3);
});

test('a pointed bit that spins about x cuts a cone, with no core left on its axis', async () => {
  const bit = await meshOf(cube(1, ([x, y, z]) => [14 * x, (y - 0.5) * 18 * (0.001 + x), (z - 0.5) * 0.2]));
  const { data } = await edit('sweep', [oblique, bit], {
    from: [-3, 0, 0],
    direction: [-1, 0, 0],
    depth: 9,
    spin: 'x',
  });
  await expectSwept(data, ([x, y, z]) => Math.max(Math.hypot(y, z) - Math.min(9, (9 * (x + 12)) / 14), x - 11), 0.25);
});

test('a ring that spins keeps its hole, as a trephine does', async () => {
  const ring = torus(48, 24);
  const { data } = await edit(
    'sweep',
    [block, await meshOf({ ...ring, points: ring.points.map((value) => 6 * value) })],
    { from: [0, 0, 8], depth: 12, spin: 'z' },
  );
  await expectSwept(data, ([x, y, z]) => fromSegment([Math.hypot(x, y), 0, z], [12, 0, 8], [12, 0, -4]) - 4.2, 0.25);
});

test.each<[string, string | Uint8Array]>([
  ['spaces', '-9.5 0 1\n8 2 1'],
  ['semicolons and decimal commas', 'X;Y;Z\r\n-9,5;0;1\r\n8;2;1\r\n;;\r\n'],
  [
    'a title, quotes, units and other columns',
    'Run 4, left side\n\n"time","z (mm)","note","x (mm)","y (mm)"\n0,1,"a, b",-9.5,0\n1,1,,8,2\n',
  ],
  ['a header in a comment', '# made today\r# z x y\r1 -9.5 0\r1 8 2\r'],
  ['UTF-16 and gzip', gzipSync(Buffer.from('\ufeffx\ty\tz\n-9.5\t0\t1\n8\t2\t1\n', 'utf16le'))],
])('poses are read with %s', async (_, text) => {
  const { facts } = await edit('sweep', [block, await boxMesh([0, 0, 0], [2, 2, 2])], {
    poses: file('poses.csv', text),
  });
  expect(facts).toMatchObject({ poseCount: 2, travel: expect.closeTo(Math.hypot(17.5, 2), 9) });
});

test.each([
  ['', 'there are no poses'],
  ['x,y,z\n1,2\n', 'line 2: a value is missing'],
  ['x,y,z\n1,2,3\n1,nan,3\n', 'line 3: "nan" is not a usable number'],
  ['x,y,z\n#DIV/0!,2,3\n', 'line 2: "DIV/0!" is not a usable number'],
  ['n/a,2,3\n1,2,3', 'line 1: "n/a" is not a usable number'],
  ['1,2,3,4\n', 'line 1: 4 columns need a header line'],
  ['x,y,z,qx,qy,qz\n', 'line 1: a turn needs all of the columns qw, qx, qy, qz'],
  ['x,y,z,qw,qx,qy,qz\n0,0,0,0,0,0,0', 'line 2: qw, qx, qy, qz are all zero'],
])('the poses %j are refused', async (text, cause) => {
  const poses = file('bad.csv', text);
  await expect(edit('sweep', [block, await boxMesh([0, 0, 0], [2, 2, 2])], { poses })).rejects.toThrow(
    `bad.csv: ${cause}`,
  );
});
