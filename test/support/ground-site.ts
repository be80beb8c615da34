import { seededRandom } from '../../compute/core/random.ts';

export type Cover = 'ground' | 'roof' | 'wall' | 'tree' | 'bush' | 'outlier';

export interface SiteOptions {
  /** In metres, as is everything here. */
  side?: number;
  /** Points on each square metre. */
  density?: number;
  noise?: number;
  slope?: number;
  hills?: number;
  /** The fraction of points under a crown that reach the ground. */
  penetration?: number;
  /** The fraction of points that lie from 0.5 to 8 below the ground. */
  outliers?: number;
  seed?: number;
}

export function gaussian(random: () => number) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** A slope with hills, a heap, a hall a third of the site wide, houses, a van, trees and bushes, laid out for a side of 200. */
export function groundSite(options: SiteOptions = {}) {
  const {
    side = 200,
    density = 4,
    noise = 0.03,
    slope = 0.1,
    hills = 2,
    penetration = 0.2,
    outliers = 0,
    seed = 1,
  } = options;
  const random = seededRandom(seed);
  const k = side / 200;
  const heap = (x: number, y: number) => Math.max(0, 0.7 * (14 * k - Math.hypot(x - 160 * k, y - 40 * k)));
  const terrainAt = (x: number, y: number) =>
    slope * (0.8 * x + 0.6 * y) + hills * Math.sin(x / 23) * Math.cos(y / 17) + heap(x, y);
  const buildings = [
    { x: 55 * k, y: 140 * k, long: 38 * k, wide: 28 * k, eaves: 5, pitch: 0 },
    { x: 40 * k, y: 40 * k, long: 8, wide: 5, eaves: 3, pitch: 0.8 },
    { x: 100 * k, y: 60 * k, long: 12, wide: 7, eaves: 6, pitch: 0.3 },
    { x: 75 * k, y: 20 * k, long: 2.5, wide: 1, eaves: 1.5, pitch: 0 },
  ].map((building) => {
    const corners = Array.from({ length: 64 }, (_, i) => {
      const [u, v] = [((i % 8) / 3.5 - 1) * building.long, ((i >> 3) / 3.5 - 1) * building.wide];
      return terrainAt(building.x + 0.96 * u - 0.28 * v, building.y + 0.28 * u + 0.96 * v);
    });
    return { ...building, top: Math.max(...corners) + building.eaves };
  });
  const plants = Array.from({ length: 90 }, (_, i) => ({
    x: (115 + 85 * random()) * k,
    y: (85 + 115 * random()) * k,
    radius: i < 60 ? (3 + 4 * random()) * Math.min(1, k) : 0.7 + random(),
    isTree: i < 60,
  }));

  const count = Math.round(density * side * side);
  const points = new Float64Array(3 * count);
  const covers: Cover[] = [];
  for (let i = 0; i < count; i++) {
    const [x, y] = [side * random(), side * random()];
    const earth = terrainAt(x, y);
    let [z, cover]: [number, Cover] = [earth, 'ground'];
    for (const { radius, isTree, ...at } of x > 105 * k ? plants : []) {
      const dome = 1 - ((x - at.x) ** 2 + (y - at.y) ** 2) / radius ** 2;
      if (dome <= 0 || cover !== 'ground') continue;
      const height = isTree ? 3 + 10 * Math.sqrt(dome) * (1 - 0.5 * random() ** 2) : 0.5 + Math.sqrt(dome) * random();
      [z, cover] = [earth + height, isTree ? 'tree' : 'bush'];
    }
    if (cover !== 'ground' && random() < penetration) [z, cover] = [earth, 'ground'];
    for (const { long, wide, top, pitch, ...at } of buildings) {
      const [dx, dy] = [x - at.x, y - at.y];
      const [u, v] = [long - Math.abs(0.96 * dx + 0.28 * dy), wide - Math.abs(0.96 * dy - 0.28 * dx)];
      if (u < 0 || v < 0) continue;
      if (Math.min(u, v) < 0.15) [z, cover] = [earth + 0.3 + (top - earth - 0.3) * random(), 'wall'];
      else [z, cover] = [top + pitch * v, 'roof'];
    }
    if (random() < outliers) [z, cover] = [earth - 0.5 - 7.5 * random() ** 2, 'outlier'];
    points.set([x, y, z + noise * gaussian(random)], 3 * i);
    covers.push(cover);
  }
  return { points, covers, terrainAt };
}
