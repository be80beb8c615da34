import type { Vec3 } from '../../geometry/vector.ts';

/**
 * Longitudes about the line of sight run from 0 to `TURN` along a square. In each of its four sides, or sectors,
 * the direction (1, t, h) has t from -1 to 1, and a great circle is the straight line `h = middle + slope t`.
 * The height h is -∞ straight behind the eye and +∞ straight ahead.
 */
export const TURN = 8;

export function longitudeOf(x: number, y: number): number {
  if (Math.abs(x) >= Math.abs(y)) return x === 0 ? 1 : y / x + (x > 0 ? 1 : 5);
  return -x / y + (y > 0 ? 3 : 7);
}

export function middleOfSector(longitude: number): number {
  return longitude | 1;
}

/** Each arc lies in one sector. Crossing it towards greater heights changes the cover count by its `change`. */
export const [FROM, TO, MIDDLE, SLOPE, CHANGE, ARC_WORDS] = [0, 1, 2, 3, 4, 5];

export class ArcList {
  count = 0;
  values = new Float64Array(256 * ARC_WORDS);

  push(from: number, to: number, middle: number, slope: number, change: number): void {
    const at = ARC_WORDS * this.count++;
    if (at === this.values.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.values);
      this.values = larger;
    }
    const { values } = this;
    values[at + FROM] = from;
    values[at + TO] = to;
    values[at + MIDDLE] = middle;
    values[at + SLOPE] = slope;
    values[at + CHANGE] = change;
  }

  heightAt(arc: number, longitude: number): number {
    const at = ARC_WORDS * arc;
    return this.values[at + MIDDLE] + this.values[at + SLOPE] * (longitude - middleOfSector(this.values[at + FROM]));
  }

  /** In the axes of the view, and not of unit length. */
  directionAt(arc: number, longitude: number): Vec3 {
    const middle = middleOfSector(this.values[ARC_WORDS * arc + FROM]);
    const [t, h] = [longitude - middle, this.heightAt(arc, longitude)];
    return middle === 1 ? [1, t, h] : middle === 3 ? [-t, 1, h] : middle === 5 ? [-1, -t, h] : [t, -1, h];
  }

  /** The area of the spherical triangle between a stretch of an arc and the pole ahead. */
  areaAhead(arc: number, from: number, to: number): number {
    const middle = middleOfSector(this.values[ARC_WORDS * arc + FROM]);
    const first = from - middle;
    const last = to - middle;
    const product = stereographic(first, this.heightAt(arc, from)) * stereographic(last, this.heightAt(arc, to));
    return 2 * Math.atan((product * (to - from)) / (1 + product * (1 + first * last)));
  }
}

/** (1, t) times this is the direction's stereographic image. Each form is free of cancellation where it is used. */
function stereographic(t: number, h: number): number {
  const flat = 1 + t * t;
  const sum = Math.sqrt(flat + h * h) + Math.abs(h);
  return h > 0 ? 1 / sum : sum / flat;
}
