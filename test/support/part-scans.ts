// Scans of known surfaces, for registration and reconstruction. It imports no test runner, so the benchmark shares it.
import { seededRandom } from '../../compute/core/random.ts';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import { areaVector } from '../../compute/geometry/distance/closest-point.ts';
import type { Similarity } from '../../compute/geometry/motion/similarity.ts';
import { dot, normalize, type Vec3, vec3, vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';
import { ball } from './shapes.ts';

type Random = () => number;

export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export interface ScanOptions {
  count: number;
  /** The deviation along each axis. */
  noise?: number;
  seed?: number;
  /** The chance that a point there is kept. */
  density?: (point: Vec3) => number;
}

/** Points at random on a mesh, with Gaussian noise. */
export function scanOf(mesh: RawMesh, { count, noise = 0, seed = 1, density }: ScanOptions): Float64Array {
  const random = seededRandom(seed);
  const { points, indices } = mesh;
  const [totals, normal] = [new Float64Array(indices.length / 3), new Float64Array(3)];
  for (let at = 0; at < totals.length; at++)
    totals[at] = (totals[at - 1] ?? 0) + areaVector({ positions: points, indices }, at, normal);
  const scan = new Float64Array(3 * count);
  for (let kept = 0; kept < count; ) {
    let triangle = 0;
    for (let last = totals.length - 1, pick = random() * totals[last]; triangle < last; ) {
      const middle = (triangle + last) >> 1;
      if (totals[middle] < pick) triangle = middle + 1;
      else last = middle;
    }
    const [root, across] = [Math.sqrt(random()), random()];
    const [a, b, c] = [0, 1, 2].map((corner) => 3 * indices[3 * triangle + corner]);
    const point = vec3(
      (axis) => (1 - root) * points[a + axis] + root * (across * points[b + axis] + (1 - across) * points[c + axis]),
    );
    if (density && random() >= density(point)) continue;
    for (let axis = 0; axis < 3; axis++) scan[3 * kept + axis] = point[axis] + noise * gaussian(random);
    kept++;
  }
  return scan;
}

/** Any turn, and a shift of about `reach`. */
export function randomPose(random: Random, reach: number, scale = 1): Similarity {
  const rotation = rotationOfQuaternion([gaussian(random), gaussian(random), gaussian(random), gaussian(random)]);
  return { rotation, scale, shift: vec3(() => reach * gaussian(random)) };
}

/** Scans of a mesh's two ends, along a random direction, that have `shared` of each one's area in common. */
export function overlappingScans(mesh: RawMesh, options: ScanOptions, shared = 1 / 3): [Float64Array, Float64Array] {
  const { seed = 1 } = options;
  const random = seededRandom(seed + 1000);
  const direction = normalize(vec3(() => gaussian(random)));
  const heights = vectorsIn(scanOf(mesh, { count: 3000, seed })).map((point) => dot(point, direction));
  heights.sort((a, b) => a - b);
  const [low, high] = [1 - 1 / (2 - shared), 1 / (2 - shared)].map((part) => heights[Math.floor(part * 2999)]);
  return [
    scanOf(mesh, { ...options, seed: 2 * seed, density: (point) => +(dot(point, direction) <= high) }),
    scanOf(mesh, { ...options, seed: 2 * seed + 1, density: (point) => +(dot(point, direction) >= low) }),
  ];
}

/** A closed pebble of radius about 1, with dents and knobs, and no symmetry. */
export function pebble(seed: number, cuts = 40): RawMesh {
  const random = seededRandom(seed);
  const knobs = Array.from({ length: 60 }, () => ({
    direction: normalize(vec3(() => gaussian(random))),
    height: 0.36 * (random() - 0.5),
    sharpness: 8 + 40 * random(),
  }));
  const { points, indices } = ball(cuts);
  for (let vertex = 0; vertex < points.length / 3; vertex++) {
    const point = vectorAt(points, vertex);
    const radius = knobs.reduce(
      (sum, knob) => sum + knob.height * Math.exp(knob.sharpness * (dot(point, knob.direction) - 1)),
      0,
    );
    points.set(
      vec3((axis) => point[axis] * Math.exp(radius) * (1.2 - 0.2 * axis)),
      3 * vertex,
    );
  }
  return { points, indices };
}

/** The root mean square of how far a 4 x 4 matrix, given row by row, leaves the points of `start` from those of `truth`. */
export function misfitOf(matrix: number[], start: Float64Array, truth: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < start.length; at++) {
    const [row, point] = [4 * (at % 3), vectorAt(start, Math.floor(at / 3))];
    sum += (dot(point, [matrix[row], matrix[row + 1], matrix[row + 2]]) + matrix[row + 3] - truth[at]) ** 2;
  }
  return Math.sqrt((3 * sum) / start.length);
}
