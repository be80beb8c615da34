import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { movedTriples, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { dot, normalize, vectorsIn } from '../../compute/geometry/vector.ts';
import { camerasOf, FRAMES } from '../fuzz/models.ts';
import { seenBy } from '../support/seen-by.ts';
import { ball } from '../support/shapes.ts';
import { newJob } from '../support/workspace.ts';

const DISTANCE = 4.5;

test('a coarse ball is seen up to its outline, within three spacings, however it is turned', async () => {
  const random = seededRandom(3);
  const cameras = camerasOf([0, 0, -DISTANCE], FRAMES.plain);
  const { points } = ball(24);
  const spacing = Math.sqrt((4 * Math.PI) / (points.length / 3));
  const counts = { hidden: 0, leaked: 0, visible: 0, found: 0 };
  for (let trial = 0; trial < 8; trial++) {
    const rotation = rotationOfDegrees([0, 1, 2].map(() => 360 * random()));
    const turned = movedTriples({ rotation, scale: 1, shift: [0, 0, 0] }, points);
    const [seen] = await seenBy(newJob(), await buildCloudFromColumns(newJob(), turned), cameras);
    for (const [at, point] of vectorsIn(turned).entries()) {
      const pastOutline = Math.acos(dot(normalize(point), [0, 0, -1])) - Math.acos(1 / DISTANCE);
      if (Math.abs(pastOutline) < 3 * spacing) continue;
      counts[pastOutline > 0 ? 'hidden' : 'visible']++;
      counts[pastOutline > 0 ? 'leaked' : 'found'] += seen[at];
    }
  }
  expect(counts.leaked / counts.hidden).toBeLessThanOrEqual(0.005);
  expect(counts.found / counts.visible).toBeGreaterThanOrEqual(0.97);
});
