import { boundsOfPoints } from '../../../geometry/bounds.ts';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { NONE } from '../../../geometry/topology/surface.ts';

type Coordinates = Float32Array | Float64Array;

/** A place within a triangle that no regular mesh lines up with an edge. */
const WEIGHTS = [0.2713, 0.3391, 0.3896] as const;

/** x, y, z of a point in each of some triangles. */
export function probesOn({ positions, indices }: Surface, triangles: number[]): Float64Array {
  return new Float64Array(3 * triangles.length).map((_, at) =>
    WEIGHTS.reduce(
      (sum, weight, k) => sum + weight * positions[3 * indices[3 * triangles[Math.floor(at / 3)] + k] + (at % 3)],
      0,
    ),
  );
}

/** `step` is 1 for a triangle that faces along x, and otherwise -1. `side` is 1 ahead of the probe and -1 behind it. */
export type CrossingVisitor = (probe: number, triangle: number, step: number, side: number) => void;

/** Visits each triangle that the line along x through a probe meets. The probes wait in a grid, so one pass serves all. */
export function forEachCrossing(
  { positions, indices }: { positions: Coordinates; indices: Uint32Array },
  probes: Float64Array,
  visit: CrossingVisitor,
): void {
  const count = probes.length / 3;
  if (count === 0) return;
  const { min, max } = boundsOfPoints(probes);
  const side = Math.ceil(Math.sqrt(Math.min(4 * count, indices.length / 3 + 1)));
  const perUnit = (side - 1) / (Math.max(max[1] - min[1], max[2] - min[2]) || 1);
  const cellsOf = (points: Coordinates, axis: number): Int32Array => {
    const cells = new Int32Array(points.length / 3);
    for (let at = 0; at < cells.length; at++) {
      const value = points[3 * at + axis];
      cells[at] = value < min[axis] ? -1 : value > max[axis] ? side : (value - min[axis]) * perUnit;
    }
    return cells;
  };
  const [ys, zs, probeYs, probeZs] = [positions, probes].flatMap((points) => [cellsOf(points, 1), cellsOf(points, 2)]);
  const firstIn = new Int32Array(side * side).fill(NONE);
  const next = new Int32Array(count);
  for (let probe = 0; probe < count; probe++) {
    const cell = probeYs[probe] + side * probeZs[probe];
    next[probe] = firstIn[cell];
    firstIn[cell] = probe;
  }
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    const a = indices[3 * triangle];
    const b = indices[3 * triangle + 1];
    const c = indices[3 * triangle + 2];
    const lastY = Math.min(side - 1, Math.max(ys[a], ys[b], ys[c]));
    const lastZ = Math.min(side - 1, Math.max(zs[a], zs[b], zs[c]));
    for (let z = Math.max(0, Math.min(zs[a], zs[b], zs[c])); z <= lastZ; z++) {
      for (let y = Math.max(0, Math.min(ys[a], ys[b], ys[c])); y <= lastY; y++) {
        for (let probe = firstIn[y + side * z]; probe !== NONE; probe = next[probe]) {
          const atY = probes[3 * probe + 1];
          const atZ = probes[3 * probe + 2];
          const step = sideOf(positions, atY, atZ, 3 * a, 3 * b);
          if (step === 0 || step !== sideOf(positions, atY, atZ, 3 * b, 3 * c)) continue;
          if (step !== sideOf(positions, atY, atZ, 3 * c, 3 * a)) continue;
          const ahead =
            (positions[3 * a] - probes[3 * probe]) * areaOf(positions, atY, atZ, 3 * b, 3 * c) +
            (positions[3 * b] - probes[3 * probe]) * areaOf(positions, atY, atZ, 3 * c, 3 * a) +
            (positions[3 * c] - probes[3 * probe]) * areaOf(positions, atY, atZ, 3 * a, 3 * b);
          visit(probe, triangle, step, step * ahead > 0 ? 1 : -1);
        }
      }
    }
  }
}

function areaOf(positions: Coordinates, y: number, z: number, p: number, q: number): number {
  return (positions[p + 1] - y) * (positions[q + 2] - z) - (positions[p + 2] - z) * (positions[q + 1] - y);
}

/** A line through the edge counts as lying a little further along y, and less still along z. */
function sideOf(positions: Coordinates, y: number, z: number, p: number, q: number): number {
  return Math.sign(
    areaOf(positions, y, z, p, q) || positions[p + 2] - positions[q + 2] || positions[q + 1] - positions[p + 1],
  );
}
