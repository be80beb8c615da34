import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { greyPixels, spreadOf } from '../../compute/display/slices/grey-window.ts';
import { GridSampler } from '../../compute/display/slices/grid-sampler.ts';
import { labelOutlines, meshOutline } from '../../compute/display/slices/slice-lines.ts';
import { directionLabel, ORIENTATIONS, slicePlaneOf } from '../../compute/display/slices/slice-plane.ts';
import { FITTED, SliceScreen } from '../../compute/display/slices/slice-screen.ts';
import { gridToWorld, WORLD_AXES, worldToGrid } from '../../compute/geometry/grid-frame.ts';
import { rotationOfDegrees, turned } from '../../compute/geometry/motion/similarity.ts';
import { length, normalize, subtract } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { MemoryStore } from '../fuzz/memory.ts';
import { ball } from '../support/shapes.ts';

const turnedAxes = (degrees) => WORLD_AXES.map((axis) => turned(rotationOfDegrees(degrees), axis));
const PLAIN = { dims: [70, 37, 45], origin: [-30, 500_000, 12], voxelSize: [0.7, 0.9, 2.5] };
const GRIDS = Object.entries({
  anisotropic: PLAIN,
  oblique: { ...PLAIN, axes: turnedAxes([25, -15, 30]) },
  sheared: { ...PLAIN, axes: [[1, 0, 0], normalize([0, 0.9, -0.4]), [0, 0, 1]] },
  'lying on its side': { ...PLAIN, axes: turnedAxes([80, 0, 95]) },
});
const FORMAT = { name: 'intensity', type: 'int16', components: 1, scaling: { scale: [2], offset: [-1024] } };

async function randomScan(frame, setFraction) {
  const [random, store] = [seededRandom(5), new MemoryStore()];
  const values = Int16Array.from({ length: frame.dims[0] * frame.dims[1] * frame.dims[2] }, () => 2000 * random());
  const mask = Uint8Array.from(values, () => Number(random() < setFraction));
  const grid = await packGrid(store, frame, mask, [{ format: FORMAT, values }]);
  const truthAt = (point) => {
    const [x, y, z] = worldToGrid(frame, point).map(Math.floor);
    const at = x + frame.dims[0] * (y + frame.dims[1] * z);
    return [x, y, z].every((index, axis) => index >= 0 && index < frame.dims[axis]) && mask[at]
      ? 2 * values[at] - 1024
      : NaN;
  };
  return { store, grid, truthAt };
}

const centresOf = (slice) =>
  Array.from({ length: slice.dims[0] * slice.dims[1] }, (_, at) =>
    gridToWorld(slice, [(at % slice.dims[0]) + 0.5, Math.floor(at / slice.dims[0]) + 0.5, 0.5]),
  );

describe.each(GRIDS)('a grid that is %s', (_, frame) => {
  const point = gridToWorld(frame, [40.5, 33.5, 35.5]);
  const planes = ORIENTATIONS.map((orientation) => slicePlaneOf(frame, orientation, point));

  test.each([1, 0.7])(
    'gives the stored values in each view, with %s of its voxels set and a tiny cache',
    async (fraction) => {
      const { store, grid, truthAt } = await randomScan(frame, fraction);
      const sampler = new GridSampler(store, 100_000);
      const askew = slicePlaneOf(
        { ...PLAIN, voxelSize: [0.83, 1.07, 2.1], axes: turnedAxes([3, 5, 7]) },
        ORIENTATIONS[1],
        point,
      );
      for (const { frame: slice } of [...planes, askew]) {
        const truth = centresOf(slice).map(truthAt);
        expect([...(await sampler.sample(grid, grid.attributes[0], slice))]).toEqual(truth);
        expect([...(await sampler.sample(grid, undefined, slice))]).toEqual(
          truth.map((value) => (Number.isNaN(value) ? NaN : 1)),
        );
      }
    },
  );

  test('has three different slices through the crosshair, drawn true to scale and the right way round', () => {
    expect(planes.map(({ axis }) => axis).sort()).toEqual([0, 1, 2]);
    expect(planes.map(({ right, down }) => [right, down].map((way) => directionLabel(way, true)[0]).join(''))).toEqual([
      'LP',
      'LI',
      'PI',
    ]);
    for (const plane of planes) {
      expect(worldToGrid(plane.frame, point)[2]).toBeCloseTo(0.5, 6);
      const screen = new SliceScreen(frame, plane, [400, 300], { factor: 3, pan: [4, -7] });
      const [a, b, c, d, e, f] = screen.matrix;
      const other = gridToWorld(plane.frame, [3, 11, 0.5]);
      const pixel = [3 * a + 11 * c + e, 3 * b + 11 * d + f];
      expect(length(subtract(screen.pointAt(pixel), other))).toBeLessThan(1e-6);
      const apart = Math.hypot(...screen.pixelOf(point).map((place, way) => place - pixel[way]));
      expect(apart / screen.pixelsPerUnit).toBeCloseTo(length(subtract(point, other)), 6);
      const fitted = new SliceScreen(frame, plane, [400, 300], FITTED);
      expect(
        centresOf(plane.frame)
          .map((centre) => fitted.pixelOf(centre))
          .every(([x, y]) => x > 0 && y > 0 && x < 400 && y < 300),
      ).toBe(true);
    }
  });

  test('cuts a ball through its middle in a circle of its radius', () => {
    const { points, indices } = ball(40);
    const radius = Math.hypot(...points.slice(0, 3));
    for (const { frame: slice } of planes) {
      const segments = meshOutline({ origin: point, positions: Float32Array.from(points), indices }, slice);
      const ends = Array.from({ length: segments.length / 2 }, (_, at) =>
        gridToWorld(slice, [segments[2 * at], segments[2 * at + 1], 0.5]),
      );
      const perimeter = ends.reduce((sum, end, at) => sum + (at % 2 ? length(subtract(end, ends[at - 1])) : 0), 0);
      expect(perimeter / (2 * Math.PI * radius)).toBeCloseTo(1, 2);
      for (const end of ends) expect(length(subtract(end, point)) / radius).toBeCloseTo(1, 2);
    }
  });
});

test('each label is outlined all round, also where it meets another or the edge of the slice', () => {
  const labels = Float32Array.of(1, 1, 2, 2, 1, NaN, 2, 2, NaN, NaN, NaN, 1);
  const edges = [...labelOutlines(labels, { ...PLAIN, dims: [4, 3, 1] })].map(([label, { length }]) => [
    label,
    length / 4,
  ]);
  expect(edges).toEqual([
    [1, 8 + 4],
    [2, 8],
  ]);
});

test('a direction that leans gets both letters, the nearer first', () => {
  expect(directionLabel(normalize([0, 0.9, -0.4]), true)).toBe('PI');
  expect(directionLabel(normalize([-1, 0.05, 0]), true)).toBe('R');
  expect(directionLabel([0, 0, 1], false)).toBe('+Z');
});

test('a window runs from black to white, and leaves a voxel with no value clear', () => {
  const pixels = greyPixels(Float32Array.of(-1000, -160, 140, 240, 3000, NaN), [40, 400]);
  expect([...pixels.filter((_, at) => at % 4 === 0)]).toEqual([0, 0, 191, 255, 255, 0]);
  expect([pixels[3], pixels[23]]).toEqual([255, 0]);
});

test("the histogram of a CT scan leaves out the scanner's padding, and its window a few bright voxels", async () => {
  const store = new MemoryStore();
  const values = Int16Array.from({ length: 40 ** 3 }, (_, at) =>
    at % 4 === 0 ? -3024 : at < 10 ? 3000 : at % 4 === 1 ? -1000 : 50,
  );
  const format = { name: 'intensity', type: 'int16', components: 1 };
  const grid = await packGrid(store, { ...PLAIN, dims: [40, 40, 40] }, new Uint8Array(values.length).fill(1), [
    { format, values },
  ]);
  const { range, counts, window } = await spreadOf(store, grid.attributes[0]);
  expect(range[0]).toBe(-1024);
  expect(counts.reduce((sum, count) => sum + count)).toBe(48_000);
  expect(counts[Math.floor(((50 - range[0]) / (range[1] - range[0])) * counts.length)]).toBe(32_000 - 4);
  expect(window).toEqual([-475, 1050]);
});
