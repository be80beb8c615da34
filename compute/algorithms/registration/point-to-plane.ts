import { rotationOfQuaternion } from '../../geometry/camera.ts';
import { solveSymmetric } from '../../geometry/cholesky.ts';
import { aboutPivot, type Similarity } from '../../geometry/motion/similarity.ts';
import { add, type Vec3, vec3 } from '../../geometry/vector.ts';

/** Three of shift, three of turn, and one of scale. */
const TERMS = 7;
/** A motion is held if it lifts the points off their planes by this fraction of how far it moves them. */
const LEAST_GRIP = 0.017;
/** Noise passes for this much of its own variance in shape by chance, since ICP seeks out where it matches. */
const CHANCE_GRIP = 0.25;
/** The first only keeps a step finite. The second keeps a motion that nothing holds from following the noise. */
const [DAMPING, LOOSE_DAMPING] = [1e-4, 0.03];

/** Points, each with the plane that it should lie on: the linear step of ICP (Chen and Medioni, 1992). */
export class PlaneMatches {
  count = 0;
  /** Each point's, above its plane. */
  readonly heights: Float64Array;
  private readonly points: Float64Array;
  private readonly normals: Float64Array;
  private readonly weights: Float64Array;
  /** For each match, how each term changes its height. */
  private readonly rows: Float64Array;
  private readonly size: number;

  constructor(
    capacity: number,
    scales: boolean,
    private readonly isLoose = false,
  ) {
    [this.heights, this.weights] = [new Float64Array(capacity), new Float64Array(capacity)];
    [this.points, this.normals] = [new Float64Array(3 * capacity), new Float64Array(3 * capacity)];
    this.rows = new Float64Array(TERMS * capacity);
    this.size = scales ? TERMS : TERMS - 1;
  }

  /** The point is at `points[at]`. */
  add(points: Float64Array, at: number, normal: Float64Array, height: number, weight: number): void {
    for (let c = 0; c < 3; c++) {
      this.points[3 * this.count + c] = points[at + c];
      this.normals[3 * this.count + c] = normal[c];
    }
    this.heights[this.count] = height;
    this.weights[this.count++] = weight;
  }

  /**
   * The motion that best brings the points on to their planes, by Tukey's biweight, which gives a point that is `width`
   * off no say. `heights` become those after it. `travel` is the root mean square of how far it moves the points.
   */
  solve(width: number, rounds: number): { motion: Similarity; travel: number } | undefined {
    const { count, size, rows, heights } = this;
    const { centre, travels } = this.linearize();
    const total = new Float64Array(TERMS);
    for (let round = 0; round < rounds; round++) {
      const [matrix, step] = this.normalEquations(width, travels);
      if (!solveSymmetric(matrix, step, size)) return undefined;
      for (let term = 0; term < size; term++) total[term] += step[term];
      for (let i = 0; i < count; i++)
        for (let term = 0; term < size; term++) heights[i] += rows[TERMS * i + term] * step[term];
    }
    const rotation = rotationOfQuaternion([2, total[3], total[4], total[5]]);
    const squared = travels.reduce(
      (sum, value, at) => sum + value * total[at % size] * total[Math.floor(at / size)],
      0,
    );
    return {
      motion: aboutPivot(rotation, Math.exp(total[6]), centre, add(centre, [total[0], total[1], total[2]])),
      travel: Math.sqrt(Math.max(0, squared)),
    };
  }

  /**
   * Whether no motion slides the points along their planes (after Gelfand and others, 2003). `others` has the same
   * points with the other scan's normals: noise in the two is unrelated, so it cannot pass for shape.
   */
  isHeld(others: PlaneMatches): boolean {
    const { count, size, rows } = this;
    const matrix = this.linearize().travels.map((value) => -value * LEAST_GRIP ** 2);
    others.linearize();
    for (let at = 0; at < TERMS * count; at += TERMS) {
      for (let row = 0; row < size; row++) {
        for (let column = 0; column <= row; column++) {
          const shared = rows[at + row] * others.rows[at + column] + rows[at + column] * others.rows[at + row];
          const noise = (rows[at + row] - others.rows[at + row]) * (rows[at + column] - others.rows[at + column]);
          matrix[size * row + column] += (shared - CHANCE_GRIP * noise) / (2 * count);
        }
      }
    }
    return solveSymmetric(matrix, new Float64Array(size), size);
  }

  private normalEquations(width: number, travels: Float64Array): [Float64Array, Float64Array] {
    const { count, size, rows, heights, weights } = this;
    const [matrix, vector] = [new Float64Array(size * size), new Float64Array(size)];
    let total = 0;
    for (let i = 0, at = 0; i < count; i++, at += TERMS) {
      const nearness = 1 - (heights[i] / width) ** 2;
      if (!(nearness > 0)) continue;
      const weight = weights[i] * nearness * nearness;
      total += weight;
      for (let row = 0; row < size; row++) {
        const value = weight * rows[at + row];
        vector[row] -= value * heights[i];
        for (let column = 0; column <= row; column++) matrix[size * row + column] += value * rows[at + column];
      }
    }
    for (let at = 0; at < matrix.length; at++)
      matrix[at] += (this.isLoose ? LOOSE_DAMPING : DAMPING) * total * travels[at];
    return [matrix, vector];
  }

  /** Fills `rows`, about the points' centre. `travels` is the quadratic form of a motion's mean squared travel. */
  private linearize(): { centre: Vec3; travels: Float64Array } {
    const { count, size, points, normals, rows } = this;
    const centre = vec3((axis) => {
      let sum = 0;
      for (let at = axis; at < 3 * count; at += 3) sum += points[at];
      return sum / count;
    });
    const moments = new Float64Array(9);
    for (let i = 0, at = 0; i < count; i++, at += TERMS) {
      const x = points[3 * i] - centre[0];
      const y = points[3 * i + 1] - centre[1];
      const z = points[3 * i + 2] - centre[2];
      const nx = normals[3 * i];
      const ny = normals[3 * i + 1];
      const nz = normals[3 * i + 2];
      rows[at] = nx;
      rows[at + 1] = ny;
      rows[at + 2] = nz;
      rows[at + 3] = y * nz - z * ny;
      rows[at + 4] = z * nx - x * nz;
      rows[at + 5] = x * ny - y * nx;
      rows[at + 6] = x * nx + y * ny + z * nz;
      for (let c = 0; c < 3; c++) {
        const value = (points[3 * i + c] - centre[c]) / count;
        moments[c] += value * x;
        moments[3 + c] += value * y;
        moments[6 + c] += value * z;
      }
    }
    const trace = moments[0] + moments[4] + moments[8];
    const travels = new Float64Array(size * size);
    for (let term = 0; term < size; term++) travels[(size + 1) * term] = term < 3 ? 1 : trace;
    for (let at = 0; at < 9; at++) travels[size * (3 + Math.floor(at / 3)) + 3 + (at % 3)] -= moments[at];
    return { centre, travels };
  }
}
