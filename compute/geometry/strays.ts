import { median } from '../core/quantile.ts';
import { type Vec3, vec3 } from './vector.ts';

/** Shells about the centre, each this many times as wide as the last. */
const SHELLS_PER_DOUBLING = 8;
const SHELLS = 2048;
/** An empty stretch of this many shells parts off what lies beyond it, if that is at most this fraction of the whole. */
const GAPS = [
  { shells: SHELLS_PER_DOUBLING, fraction: 0.01 },
  { shells: 3, fraction: 0.001 },
];

/**
 * Finds how far a model's main body reaches from its middle. Strays are a small fraction of its points or area that
 * lie beyond a wide, empty gap. Only distances count, so the answer does not depend on how the model is turned.
 */
export class RadialProfile {
  private readonly weights = new Float64Array(SHELLS);
  /** Summed from the inside out, how many things span each shell. */
  private readonly spanChanges = new Float64Array(SHELLS + 1);

  /** One shell for each squared distance. */
  static shellOf(squaredDistance: number): number {
    const shell = Math.floor((SHELLS_PER_DOUBLING / 2) * Math.log2(squaredDistance)) + SHELLS / 2;
    return shell > 0 ? Math.min(shell, SHELLS - 1) : 0;
  }

  /** Something that reaches from one shell to another, as a triangle does. */
  add(innerShell: number, outerShell: number, weight: number): void {
    this.weights[outerShell] += weight;
    this.spanChanges[innerShell]++;
    this.spanChanges[outerShell + 1]--;
  }

  /** The body's outermost shell. `leastStray` is a weight that always counts as small, such as one point's. */
  lastShellOfBody(leastStray = 0): number {
    const total = this.weights.reduce((sum, weight) => sum + weight, 0);
    let [last, inside, spans] = [0, 0, 0];
    for (let shell = 0; shell < SHELLS; shell++) {
      spans += this.spanChanges[shell];
      if (spans === 0) continue;
      const isParted = GAPS.some(
        ({ shells, fraction }, index) =>
          shell - last > shells && total - inside <= Math.max(fraction * total, index === 0 ? leastStray : 0),
      );
      if (last > 0 && total > 0 && isParted) return last;
      inside += this.weights[shell];
      last = shell;
    }
    return last;
  }
}

/** The median along each axis of x, y, z triples, which no stray can move far. */
export function medianPoint(points: ArrayLike<number>): Vec3 {
  const count = points.length / 3;
  return vec3((axis) => median(Array.from({ length: count }, (_, index) => points[3 * index + axis])));
}
