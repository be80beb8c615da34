import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { COLOR } from '../../compute/geometry/attribute.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import {
  aboutPivot,
  moved,
  NO_MOTION,
  rotationOfDegrees,
  type Similarity,
} from '../../compute/geometry/motion/similarity.ts';
import { cross, dot, normalize, subtract, type Vec3, vec3, vectorAt } from '../../compute/geometry/vector.ts';
import { noiseFrom } from './noise.ts';
import { blendedTubes, surfaceAtZero, type TubeKnot } from './tubes.ts';

const POINTS_PER_SCAN = 30_000;
const NOISE_MM = 0.05;
/** A scan, made of many passes, reaches surfaces that are turned this far from it, as a cosine. */
const LEAST_FACING = -0.5;

// biome-ignore format: body, neck and head, beak, wings, feet and eyes, one a line
const PARTS: TubeKnot[][] = [
  [[16, 0, 24, 16], [0, 0, 22, 18], [-18, 0, 24, 14], [-32, 2, 34, 7], [-38, 5, 45, 2.5]],
  [[18, 0, 30, 10], [22, 0, 44, 7], [22, -1, 58, 12]],
  [[30, -4, 56, 5], [38, -8, 55, 3.5], [44, -11, 56, 2.4]],
  [[8, 13, 28, 6], [-8, 14, 29, 5], [-22, 13, 36, 2.4]],
  [[8, -13, 28, 6], [-6, -15, 33, 4.5], [-16, -16, 44, 2.4]],
  [[4, 8, 8, 4], [8, 10, 3, 3.5], [20, 13, 3, 3]],
  [[4, -8, 8, 4], [8, -10, 3, 3.5], [22, -9, 3, 3]],
  [[29, 5, 63, 2.4], [24, -10, 63, 2.4]],
];

/** `size` is a factor on its height of 70. */
export function buildDuck(job: Job, size: number): Promise<MeshData> {
  const { points, indices } = surfaceAtZero(blendedTubes(PARTS));
  return buildMesh(job, { points: points.map((value) => size * value), indices });
}

/** Scans of its two sides, which overlap. The second lies as the duck was turned for it. */
export async function scansOfDuck(job: Job): Promise<CloudData[]> {
  const { points, indices } = surfaceAtZero(blendedTubes(PARTS));
  const random = seededRandom(4);
  const scanFrom = (towards: Vec3, pose: Similarity): Promise<CloudData> => {
    const scanned = new Float64Array(3 * POINTS_PER_SCAN);
    const bytes = new Uint8Array(3 * POINTS_PER_SCAN);
    for (let count = 0; count < POINTS_PER_SCAN; ) {
      const [a, b, c] = vectorAt(indices, Math.floor((random() * indices.length) / 3)).map((vertex) =>
        vectorAt(points, vertex),
      );
      if (!(dot(normalize(cross(subtract(b, a), subtract(c, a))), towards) > LEAST_FACING)) continue;
      const [out, along] = [Math.sqrt(random()), random()];
      const point = vec3(
        (axis) => a[axis] + out * (b[axis] - a[axis] + along * (c[axis] - b[axis])) + NOISE_MM * noiseFrom(random),
      );
      const isOrange = point[2] < 5.5 || (point[0] > 33 && point[2] > 48);
      scanned.set(moved(pose, point), 3 * count);
      bytes.set(isOrange ? [230, 110, 30] : [240, 200, 60], 3 * count++);
    }
    return buildCloudFromColumns(job, scanned, [{ name: COLOR, type: 'uint8', components: 3, bytes }]);
  };
  const turned = aboutPivot(rotationOfDegrees([25, 10, 130]), 1, [0, 0, 30], [90, 50, 30]);
  return [await scanFrom([0, -1, 0], NO_MOTION), await scanFrom([0, 1, 0], turned)];
}
