import { seededRandom } from '../../compute/core/random.ts';
import { gaussian, groundSite } from './ground-site.ts';

/** x, y, z triples, and what each point is. */
export class Labelled {
  readonly coordinates: number[] = [];
  readonly labels: string[] = [];

  add(label: string, count: number, place: (index: number) => number[]) {
    for (let i = 0; i < count; i++) {
      this.coordinates.push(...place(i));
      this.labels.push(label);
    }
    return this;
  }

  get points() {
    return Float64Array.from(this.coordinates);
  }
}

/** Buildings and trees with a thin crown and two wires, among a haze of strays, lone spikes and floating clumps. */
export function noisySurvey({ side = 80, density = 12, haze = 0.01, seed = 1 } = {}) {
  const { points, covers, terrainAt } = groundSite({ side, density, seed, noise: 0.02 });
  const random = seededRandom(seed + 100);
  const scan = new Labelled();
  for (const [i, cover] of covers.entries()) scan.add(cover, 1, () => [...points.subarray(3 * i, 3 * i + 3)]);
  const above = (x: number, y: number, height: number) => [x, y, terrainAt(x, y) + height];
  for (const [label, step, y] of [
    ['wire', 0.4, 0.45],
    ['sparse wire', 2, 0.52],
  ] as const)
    scan.add(label, side / step, (i) => {
      const x = (i + 0.6 * random()) * step;
      return [x, y * side + 0.02 * gaussian(random), 28 + 12 * (x / side - 0.5) ** 2 + 0.02 * gaussian(random)];
    });
  scan.add('thin crown', 120, () => {
    const [way, radius] = [[0, 1, 2].map(() => gaussian(random)), 5 * Math.cbrt(random())];
    return above(0.6 * side, 0.1 * side, 11).map((value, axis) => value + (radius * way[axis]) / Math.hypot(...way));
  });
  const top = 0.15 * side + 40;
  scan.add('haze', haze * covers.length, () => {
    const [x, y] = [side * random(), side * random()];
    return random() < 0.4 ? above(x, y, -3 - 15 * random()) : [x, y, top - 22 * random()];
  });
  scan.add('spike', 30, () => above((0.7 + 0.3 * random()) * side, 0.35 * side * random(), -1 - random()));
  for (let clump = 0; clump < 8; clump++) {
    const centre = above((side * (clump + 0.5)) / 8, side * random(), clump % 2 ? -8 : 40);
    scan.add('clump', 10 + 25 * clump, () => centre.map((value) => value + (0.15 + 0.04 * clump) * gaussian(random)));
  }
  return scan;
}

/** From a tripod: rings that lie ever farther apart, a distant wall and a tree, and strays in the air. */
export function tripodScan(step = 0.012) {
  const random = seededRandom(7);
  const scan = new Labelled();
  for (let down = 0.02; down < 1; down += step)
    scan.add(down < 0.1 ? 'far' : 'near', (2 * Math.PI) / step, (i) => {
      const range = 2 / Math.tan(down);
      return [range * Math.cos(i * step), range * Math.sin(i * step), 0.004 * gaussian(random)];
    });
  const pitch = 60 * step;
  scan.add('far wall', 300, (i) => [
    60 + 0.01 * gaussian(random),
    pitch * (i % 25),
    pitch * (0.5 + Math.floor(i / 25)),
  ]);
  scan.add('far tree', 150, () => [-40, 0, 5].map((value) => value + 1.3 * gaussian(random)));
  return scan.add('haze', 150, () => [40 * random() - 20, 40 * random() - 20, 2 + 15 * random()]);
}
