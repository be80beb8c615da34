import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { COLOR } from '../../compute/geometry/attribute.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { add, type Vec3 } from '../../compute/geometry/vector.ts';
import { noiseFrom } from './noise.ts';
import { CORNER, groundAt, PILE } from './quarry-plan.ts';

const [WIDTH, DEPTH] = [100, 70];
const POINTS = 160_000;
const NOISE = 0.02;
const STRAY_SHARE = 0.001;
const TREES = [12, 27, 45, 58, 76, 90].map((x, index) => ({
  x,
  y: 60 + 3 * Math.sin(2 * index),
  radius: 3.5 + (index % 3),
}));

function seenAt(x: number, y: number, random: () => number): [height: number, color: Vec3] {
  const ground = groundAt(x, y);
  if (random() < STRAY_SHARE) return [ground + 30 * random() - 8, [200, 200, 200]];
  if (Math.abs(x - 72) < 7 && Math.abs(y - 38) < 4)
    return [groundAt(72, 38) + 6 - 0.4 * Math.abs(y - 38), [176, 88, 66]];
  for (const tree of TREES) {
    const inside = 1 - ((x - tree.x) ** 2 + (y - tree.y) ** 2) / tree.radius ** 2;
    if (inside > 0 && random() < 0.8)
      return [ground + 4 + tree.radius * Math.sqrt(inside) * (1 - 0.4 * random()), [62, 112, 58]];
  }
  const piled = PILE.height * (1 - Math.hypot(x - PILE.x, y - PILE.y) / PILE.radius);
  return piled > 0 ? [ground + piled, [214, 186, 130]] : [ground, y > 50 ? [112, 146, 84] : [140, 134, 124]];
}

/** A sloping yard with a conical stockpile, a shed, trees and stray points, as a drone's lidar would give it. */
export function buildQuarry(job: Job): Promise<CloudData> {
  const random = seededRandom(5);
  const points = new Float64Array(3 * POINTS);
  const bytes = new Uint8Array(3 * POINTS);
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, shade] = [WIDTH * random(), DEPTH * random(), 0.88 + 0.12 * random()];
    const [height, color] = seenAt(x, y, random);
    points.set(add(CORNER, [x, y, height + NOISE * noiseFrom(random)]), at);
    bytes.set(
      color.map((channel) => shade * channel),
      at,
    );
  }
  return buildCloudFromColumns(job, points, [{ name: COLOR, type: 'uint8', components: 3, bytes }]);
}
