import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { lensOfParameters } from '../../compute/formats/colmap/lens-models.ts';
import { type Lens, MAX_FISHEYE_ANGLE, pixelOf, radiusLimit, rayOf } from '../../compute/geometry/lens.ts';
import { near } from '../support/camera-checks.ts';

const plain = (f: number, terms = {}) => lensOfParameters(1200, 900, { f, cx: 600, cy: 450, ...terms });

test("a lens's radius limit is its image corner, or the turning point if that comes first", () => {
  // r (1 - 0.1 r²) reaches the corner's 0.75 at r = 0.8015, and turns at r = sqrt(10 / 3).
  expect(radiusLimit(plain(1000, { k1: -0.1 }))).toBeGreaterThan(0.8015);
  expect(radiusLimit(plain(1000, { k1: -0.1 }))).toBeLessThan(0.81);
  expect(radiusLimit(plain(300, { k1: -0.1 }))).toBeCloseTo(Math.sqrt(10 / 3), 2);
  // r (1 - 0.1 r⁸) turns where 0.9 r⁸ = 1.
  expect(radiusLimit({ ...plain(300), radial8: -0.1 })).toBeCloseTo(0.9 ** -0.125, 2);
});

test("a fisheye's limit is found in angles, and stops short of 90°", () => {
  const angle = (f, k1) => Math.atan(radiusLimit({ ...plain(f, { k1 }), fisheye: true }));
  expect(angle(750, 0)).toBeCloseTo(1, 2);
  expect(angle(300, -0.25)).toBeCloseTo(Math.sqrt(4 / 3), 2);
  expect(angle(300, 0)).toBeCloseTo(MAX_FISHEYE_ANGLE, 9);
  expect(rayOf({ ...plain(300), fisheye: true }, 0, 0)).toBeUndefined();
});

test('every ray that lands in the image within the limit is the one that its pixel gives back', () => {
  const random = seededRandom(4);
  const about = (size: number) => size * (2 * random() - 1);
  let checked = 0;
  for (let trial = 0; trial < 60; trial++) {
    const terms = { k1: about(0.2), k2: about(0.03), k3: about(0.005), p1: about(0.003), p2: about(0.003) };
    const lens: Lens = {
      ...plain(700 + about(200), { ...terms, cx: 600 + about(60) }),
      fisheye: trial % 2 === 0,
      radial8: about(0.001),
      prism: [about(0.002), about(0.002)],
      skew: about(5),
    };
    const limit = radiusLimit(lens);
    for (let sample = 0; sample < 100; sample++) {
      const [r, turn] = [Math.tan(random() * Math.atan(limit)), about(Math.PI)];
      const ray = [r * Math.cos(turn), r * Math.sin(turn)];
      const [u, v] = pixelOf(lens, ray[0], ray[1]);
      if (u < 0 || v < 0 || u > 1200 || v > 900) continue;
      expect(rayOf(lens, u, v, limit)).toEqual(near(ray, 5));
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(3000);
});

test('the limit leaves out no corner of an ordinary lens', () => {
  const lens = { ...plain(900, { k1: -0.12, k2: 0.03, p1: 0.004, p2: -0.003, cy: 400 }), skew: 30 };
  for (const [u, v] of [0, 1200].flatMap((side) => [0, 900].map((end) => [side, end]))) {
    expect(pixelOf(lens, ...rayOf(lens, u, v))).toEqual(near([u, v], 6));
  }
});
