import { add, length, normalize, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { SolidVoxels } from '../solid/volume.ts';

/** Which ends of a curve stay where they are. A ring's last point repeats its first. */
export type Hold = 'free' | 'last' | 'both' | 'ring';

const between = (a: Vec3, b: Vec3, fraction: number): Vec3 => add(a, scale(subtract(b, a), fraction));

/** Not so near a face of the solid that rounding could put it outside. */
export function isWellInside(volume: SolidVoxels, point: Vec3): boolean {
  const depth = volume.depthAt(point);
  return depth >= 2 || (depth > 0 && point.every((place) => Math.abs(place - Math.round(place)) < 0.49));
}

/** Evenly spaced points of a curve, which can be moved but never out of the solid or much nearer to its wall. */
export class Chain {
  points: Vec3[];
  readonly last: number;
  private readonly floors: number[];

  /** `spacing` gives the length of an edge from the depth. There are three at least, so that no loop closes up. */
  constructor(
    private readonly volume: SolidVoxels,
    line: readonly Vec3[],
    private readonly hold: Hold,
    readonly spacing: (depth: number) => number = () => 1,
  ) {
    const places = [0];
    for (let i = 1; i < line.length; i++)
      places.push(places[i - 1] + length(subtract(line[i], line[i - 1])) / spacing(volume.depthAt(line[i])));
    const total = places[places.length - 1];
    this.last = Math.max(3, Math.round(total));
    this.points = [line[0]];
    for (let node = 1, i = 1; node < this.last; node++) {
      const place = (total * node) / this.last;
      while (places[i] < place) i++;
      const fraction = (place - places[i - 1]) / (places[i] - places[i - 1]) || 0;
      const point = between(line[i - 1], line[i], fraction);
      this.points.push(isWellInside(volume, point) ? point : line[i - 1 + Math.round(fraction)]);
    }
    this.points.push(line[line.length - 1]);
    this.floors = this.points.map((point) => 0.85 * volume.depthAt(point) - 1);
  }

  /** An index past an end goes round a ring, and stops at the end of any other curve. */
  wrap(index: number): number {
    const { last } = this;
    return this.hold === 'ring' ? ((index % last) + last) % last : Math.max(0, Math.min(last, index));
  }

  at(index: number): Vec3 {
    return this.points[this.wrap(index)];
  }

  /** A unit vector, from the nodes about half a radius each way. */
  tangent(index: number): Vec3 {
    const depth = this.volume.depthAt(this.at(index));
    const span = Math.min(Math.max(2, Math.round(depth / this.spacing(depth) / 2)), Math.ceil(this.last / 4));
    const along = subtract(this.at(index + span), this.at(index - span));
    return length(along) > 0 ? normalize(along) : [1, 0, 0];
  }

  /** From a node to halfway between its neighbours; nothing at an end. */
  sag(index: number): Vec3 {
    if (this.hold !== 'ring' && (index === 0 || index === this.last)) return [0, 0, 0];
    return subtract(between(this.at(index - 1), this.at(index + 1), 0.5), this.at(index));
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
