import type { Vec3 } from '../../geometry/vector.ts';

/**
 * Longitudes about the line of sight run from 0 to `TURN` along a square. In each of its four sides, or sectors,
 * the direction (1, t, h) has t from -1 to 1, and a great circle is the straight line `h = middle + slope t`.
 * The height h is -∞ straight behind the eye and +∞ straight ahead.
 */
export const TURN = 8;

function middleOfSector(longitude: number): number {
  return longitude | 1;
}

/** Each arc lies in one sector. Its change is 1 if the side of greater heights is covered, and -1 if the other is. */
export const [FROM, TO, MIDDLE, SLOPE, CHANGE, ARC_WORDS] = [0, 1, 2, 3, 4, 5];
const STRETCH_BYTES = 40;

/** The stretches of a view's silhouettes that have nothing on one side. */
export class ViewOutline {
  readonly values: number[] = [];

  /** `stretches` are from sweep.as.ts: two longitudes from a sector's middle, a line, and then two integers. */
  constructor(
    stretches: DataView,
    private readonly areaOfLine: (middle: number, slope: number, from: number, to: number) => number,
  ) {
    for (let at = 0; at < stretches.byteLength; at += STRETCH_BYTES) {
      const float = (word: number): number => stretches.getFloat64(at + 8 * word, true);
      const middle = 2 * stretches.getInt32(at + 36, true) + 1;
      const [from, to] = [middle + float(FROM), middle + float(TO)];
      if (to > from) this.values.push(from, to, float(MIDDLE), float(SLOPE), stretches.getInt32(at + 32, true));
    }
  }

  get count(): number {
    return this.values.length / ARC_WORDS;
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
    const at = ARC_WORDS * arc;
    const middle = middleOfSector(this.values[at + FROM]);
    return this.areaOfLine(this.values[at + MIDDLE], this.values[at + SLOPE], from - middle, to - middle);
  }
}
