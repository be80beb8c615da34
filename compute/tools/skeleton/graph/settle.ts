// Moves a curve of voxel centres to where the field's pushes balance, and smooths it.
import { add, dot, length, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { Field } from '../field/field.ts';
import type { Volume } from '../solid/volume.ts';

/** How a curve is held. A ring's last point repeats its first. */
export type Hold = 'free' | 'last' | 'both' | 'ring';

/** Nodes a third of the radius apart straighten quickly; those a voxel apart then find the middle. */
const ROUNDS = [
  { spacing: (depth: number): number => Math.max(1, depth / 3), steps: 24 },
  { spacing: (): number => 1, steps: 8 },
];

const between = (a: Vec3, b: Vec3, share: number): Vec3 => add(a, scale(subtract(b, a), share));

/** Points evenly along the same line. There are three edges at least, so that no loop closes up. */
function respaced(volume: Volume, points: Vec3[], spacing: (depth: number) => number): Vec3[] {
  const places = [0];
  for (let i = 1; i < points.length; i++)
    places.push(places[i - 1] + length(subtract(points[i], points[i - 1])) / spacing(volume.depthAt(points[i])));
  const total = places[places.length - 1];
  const edges = Math.max(3, Math.round(total));
  const result = [points[0]];
  for (let node = 1, i = 1; node < edges; node++) {
    const place = (total * node) / edges;
    while (places[i] < place) i++;
    const share = (place - places[i - 1]) / (places[i] - places[i - 1]) || 0;
    const point = between(points[i - 1], points[i], share);
    result.push(isWellInside(volume, point) ? point : points[i - 1 + Math.round(share)]);
  }
  return [...result, points[points.length - 1]];
}

/** Not so near a face of the solid that rounding could put it outside. */
function isWellInside(volume: Volume, point: Vec3): boolean {
  const depth = volume.depthAt(point);
  return depth >= 2 || (depth > 0 && point.every((place) => Math.abs(place - Math.round(place)) < 0.49));
}

class Chain {
  /** No node may come nearer to the wall than this, whatever the field says. */
  private readonly floors: number[];
  private readonly last: number;

  constructor(
    private readonly volume: Volume,
    public points: Vec3[],
    private readonly hold: Hold,
  ) {
    this.floors = points.map((point) => 0.85 * volume.depthAt(point) - 1);
    this.last = points.length - 1;
  }

  at(index: number): Vec3 {
    const { last } = this;
    return this.points[this.hold === 'ring' ? ((index % last) + last) % last : Math.max(0, Math.min(last, index))];
  }

  /** From a node to halfway between those `span` before and after it. */
  sag(index: number, span: number): Vec3 {
    return subtract(between(this.at(index - span), this.at(index + span), 0.5), this.at(index));
  }

  /** The nearest place to `index` that has `span` nodes on both sides. */
  inner(index: number, span: number): number {
    return this.hold === 'ring' ? index : Math.max(span, Math.min(this.last - span, index));
  }

  move(shiftOf: (index: number, depth: number) => Vec3): void {
    const { volume, hold, last } = this;
    this.points = this.points.map((point, index) => {
      if ((index === 0 && hold === 'both') || (index === last && hold !== 'free')) return point;
      const moved = add(point, shiftOf(index, volume.depthAt(point)));
      return isWellInside(volume, moved) && volume.depthAt(moved) >= this.floors[index] ? moved : point;
    });
    if (hold === 'ring') this.points[last] = this.points[0];
  }
}

export function settle(field: Field, start: Vec3[], hold: Hold): Vec3[] {
  const { volume, strength } = field;
  // Off the axis of a tube the force grows by about a third of the strength for each radius.
  const gain = 1.5 / Math.max(3, strength);
  let chain = new Chain(volume, start, hold);
  for (const { spacing, steps } of ROUNDS) {
    chain = new Chain(volume, respaced(volume, chain.points, spacing), hold);
    const shiftOf = (index: number, depth: number): Vec3 => {
      const span = Math.max(2, Math.round(depth / spacing(depth) / 2));
      const along = subtract(chain.at(index + span), chain.at(index - span));
      const force = scale(field.forceAt(chain.at(index)), gain * depth);
      const push = scale(force, Math.min(1, (0.5 * spacing(depth)) / length(force)));
      const across = subtract(push, scale(along, dot(push, along) / (dot(along, along) || 1)));
      return chain.inner(index, 1) === index ? add(across, scale(chain.sag(index, 1), 0.5)) : across;
    };
    for (let step = 0; step < steps; step++) chain.move(shiftOf);
  }

  // In a bend the outer wall is the larger, and the pushes balance inside the axis: at strength k, by
  // (k - 4) / (k - 2)² of the sag of an arc that goes one radius each way.
  const bias = strength > 4 ? (strength - 4) / (strength - 2) ** 2 : 0;
  chain.move((index, depth) => {
    const span = Math.max(1, Math.min(Math.round(depth), (chain.points.length - 1) >> 1));
    return scale(chain.sag(chain.inner(index, span), span), -bias);
  });
  // Taubin's pair of steps takes out the grid's ripple and shrinks nothing.
  for (const share of [0.5, -0.53, 0.5, -0.53, 0.5, -0.53, 0.5, -0.53])
    chain.move((index) => (chain.inner(index, 1) === index ? scale(chain.sag(index, 1), share) : [0, 0, 0]));
  return chain.points;
}

/** Moves the one node of a round part to where the force is zero. */
export function settlePoint(field: Field, start: Vec3): Vec3 {
  const { volume } = field;
  const depth = volume.depthAt(start);
  let point = start;
  for (let step = 0; step < 24; step++) {
    const force = scale(field.forceAt(point), depth / Math.max(3, field.strength));
    const moved = add(point, scale(force, Math.min(1, 0.5 / length(force))));
    if (isWellInside(volume, moved) && volume.depthAt(moved) >= depth - 1) point = moved;
  }
  return point;
}
