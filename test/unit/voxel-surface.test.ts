import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import { worldToGrid } from '../../compute/geometry/grid-frame.ts';
import { loadMeshShape } from '../../compute/geometry/mesh.ts';
import { add, dot, length, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { valuesOf } from '../support/contents.ts';
import { facesOf, latticeOn, topologyOf } from '../support/mesh-checks.ts';
import { edit, frameOf, gridOf } from '../support/solids.ts';
import { store } from '../support/workspace.ts';

const TILT = rotationOfQuaternion([0.9, 0.2, 0.3, 0.15]);
function boxDistance(point: Vec3): number {
  const beyond = TILT.map((axis, at) => Math.abs(dot(axis, point)) - [14, 11, 8][at]);
  return Math.hypot(...beyond.map((value) => Math.max(0, value))) + Math.min(0, Math.max(...beyond));
}

test.each<[string, (point: Vec3) => number, number, number, number]>([
  ['a ball', (point) => length(point) - 17.4, 2, (4 / 3) * Math.PI * 17.4 ** 3, 0.5],
  [
    'a torus',
    ([x, y, z]) => Math.hypot(Math.hypot(x, y) - 13, z - 0.3) - 5.6,
    0,
    2 * Math.PI ** 2 * 13 * 5.6 ** 2,
    0.5,
  ],
  // A sharp edge passes between the voxels' centres, and is rounded off by a little more.
  ['a tilted box', boxDistance, 2, 8 * 14 * 11 * 8, 0.7],
])('the surface of %s is closed, smooth and close to it', async (_, distance, euler, volume, bound) => {
  const { data } = await edit('surface', [await gridOf(frameOf([41, 40, 42]), (point) => distance(point) < 0)]);
  const faces = await facesOf(data);
  expect(topologyOf(faces)).toEqual({ borders: [], repeatedEdges: 0, euler });
  const errors = latticeOn(faces, 3).map((point) => Math.abs(distance(point.toArray())));
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(bound);
  expect(faces.reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0) / volume).toBeCloseTo(1, 1.7);
  // The voxels' steps would put it near 20°.
  const tilts = faces.map((face) => {
    const [middle, normal] = [face.getMidpoint(new Vector3()), face.getNormal(new Vector3())];
    const rise = distance(middle.clone().addScaledVector(normal, 1e-4).toArray()) - distance(middle.toArray());
    return (Math.acos(Math.min(1, 1e4 * rise)) * 180) / Math.PI;
  });
  expect(tilts.sort((a, b) => a - b)[tilts.length >> 1]).toBeLessThan(5);
});

test.each([0.1, 0.5, 0.9, 1])(
  'noise that is %f full gives a closed manifold, with each vertex by its own voxel',
  async (share) => {
    const random = seededRandom(4);
    const frame = frameOf(share < 1 ? [33, 5, 34] : [32, 32, 32], [0.5, 1, 2], true, [500_000, 4_500_000, 10]);
    // With so little memory, the full grid's attributes are read in pieces.
    const { data } = await edit('surface', [await gridOf(frame, () => random() < share, true)], {}, 3);
    const faces = await facesOf(data);
    expect(topologyOf(faces)).toMatchObject({ borders: [], repeatedEdges: 0 });
    expect(faces.filter((face) => face.getArea() === 0)).toEqual([]);
    const [{ positions, origin }, tags] = [await loadMeshShape(store, data), await valuesOf(data, 'centre')];
    const fromVoxel = Array.from({ length: data.vertexCount }, (_, vertex) => {
      const [at, centre] = [add(origin, vectorAt(positions, vertex)), vectorAt(tags, vertex)].map((point) =>
        worldToGrid(frame, point),
      );
      return Math.hypot(...at.map((value, axis) => Math.max(0, Math.abs(value - centre[axis]) - 0.5)));
    });
    expect(fromVoxel.reduce((a, b) => Math.max(a, b))).toBeLessThan(0.5);
  },
);

test('a sheet one voxel thick keeps its thickness, and one voxel keeps a size', async () => {
  const { data: sheet } = await edit('surface', [await gridOf(frameOf([20, 20, 1]), () => true)]);
  const volume = (await facesOf(sheet)).reduce((sum, { a, b, c }) => sum + a.dot(b.clone().cross(c)) / 6, 0);
  expect(volume / 400).toBeGreaterThan(0.9);
  const { data: speck } = await edit('surface', [await gridOf(frameOf([1, 1, 1]), () => true)]);
  expect(speck.triangleCount).toBe(8);
  expect(speck.bounds.max[0]).toBeGreaterThan(0.15);
});

test("materials become the mesh's colours", async () => {
  const labels = Uint8Array.of(1, 0, 7);
  const format = { name: 'material', type: 'uint8', components: 1 } as const;
  const grid = await packGrid(store, frameOf([3, 1, 1]), labels, [{ format, values: labels }]);
  const materials = [1, 7].map((label) => ({ label, name: `part ${label}`, color: [10 * label, 0, 0] as Vec3 }));
  const { data } = await edit('surface', [{ ...grid, materials }]);
  const [{ positions }, colors] = [await loadMeshShape(store, data), await valuesOf(data, 'color')];
  expect(colors).toEqual([...positions].map((x, at) => (at % 3 > 0 ? 0 : x < 0 ? 10 : 70)));
});
