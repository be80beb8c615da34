import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { squaredDistances } from '../../compute/geometry/distance-transform.ts';
import { type Vec3, vec3 } from '../../compute/geometry/vector.ts';

test.each(['set', 'unset'] as const)('distances to %s voxels equal those found by brute force', (to) => {
  const random = seededRandom(5);
  for (let trial = 0; trial < 60; trial++) {
    const dims = vec3(() => 1 + Math.floor(random() * 9));
    const spacing = vec3(() => (trial % 2 ? 0.3 + 3 * random() : 1));
    const share = [0, 0.02, 0.5, 0.9, 0.98, 1][Math.floor(trial / 10)];
    const mask = Uint8Array.from({ length: dims[0] * dims[1] * dims[2] }, () => (random() < share ? 7 : 0));
    const place = (at: number): Vec3 => [
      at % dims[0],
      Math.floor(at / dims[0]) % dims[1],
      Math.floor(at / (dims[0] * dims[1])),
    ];
    const between = (a: Vec3, b: Vec3) => a.reduce((sum, v, axis) => sum + ((v - b[axis]) * spacing[axis]) ** 2, 0);
    const targets = [...mask.keys()].filter((at) => mask[at] > 0 === (to === 'set')).map(place);
    const nearest = new Int32Array(mask.length);
    const squared = squaredDistances(mask, dims, { to, spacing, nearest });
    const wrong = [...mask.keys()].filter((at) => {
      const voxel = place(at);
      const beyond = voxel.map((v, axis) => (Math.min(v + 1, dims[axis] - v) * spacing[axis]) ** 2);
      const outside = to === 'unset' ? Math.min(...beyond) : Infinity;
      const truth = Math.min(outside, ...targets.map((target) => between(voxel, target)));
      const named = nearest[at] < 0 ? outside : between(voxel, place(nearest[at]));
      return [squared[at], named].some((found) => found !== truth && !(Math.abs(found - truth) < 1e-6 * truth));
    });
    expect(wrong, `trial ${trial}`).toEqual([]);
  }
});
