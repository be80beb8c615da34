import { seededRandom } from '../../core/random.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { sortByMortonCode } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import type { Spots } from '../../geometry/spots.ts';

/** Its multiples stay evenly spread however a triangle is stretched. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Passes over the surface once in steps of equal area. It follows a Morton curve, so any stretch of it is compact. */
export class SurfaceWalk {
  readonly area: number;
  /** The triangles that have an area. */
  private readonly order: Uint32Array;
  /** The area up to the end of each triangle in `order`. */
  private readonly ends: Float64Array;
  /** Shifts each step within its fraction, or a row of like triangles would get its spots in lines. */
  private readonly jitter = seededRandom(1);
  private place = 0;
  private steps = 0;
  private across = 0;

  constructor(private readonly mesh: Mesh) {
    const { positions, indices } = mesh;
    const centres = new Float32Array(indices.length);
    for (let at = 0; at < indices.length; at++) {
      for (let axis = 0; axis < 3; axis++) centres[at - (at % 3) + axis] += positions[3 * indices[at] + axis];
    }
    const order = sequence(indices.length / 3);
    sortByMortonCode(centres, order, boundsOfPoints(centres));

    const normal = new Float64Array(3);
    this.ends = new Float64Array(order.length);
    let [area, count] = [0, 0];
    for (let i = 0; i < order.length; i++) {
      const own = areaVector({ positions, indices }, order[i], normal) / 2;
      if (area + own === area) continue;
      area += own;
      this.ends[count] = area;
      order[count++] = order[i];
    }
    this.area = area;
    this.order = order.subarray(0, count);
  }

  /** Takes the next `count` of `total` steps. */
  advance(count: number, total: number, spots: Spots): void {
    const { order, ends } = this;
    const { positions, indices } = this.mesh;
    for (let spot = 0; spot < count; spot++) {
      const covered = ((this.steps++ + this.jitter()) / total) * this.area;
      while (ends[this.place] < covered && this.place < order.length - 1) this.place++;
      const start = this.place > 0 ? ends[this.place - 1] : 0;
      const outwards = Math.sqrt((covered - start) / (ends[this.place] - start));
      this.across = (this.across + GOLDEN_RATIO) % 1;

      const triangle = order[this.place];
      const first = 1 - outwards;
      const third = outwards * this.across;
      const second = outwards - third;
      spots.triangles[spot] = triangle;
      spots.weights[3 * spot] = first;
      spots.weights[3 * spot + 1] = second;
      spots.weights[3 * spot + 2] = third;
      for (let axis = 0; axis < 3; axis++) {
        const apex = positions[3 * indices[3 * triangle] + axis];
        spots.positions[3 * spot + axis] =
          apex +
          second * (positions[3 * indices[3 * triangle + 1] + axis] - apex) +
          third * (positions[3 * indices[3 * triangle + 2] + axis] - apex);
      }
    }
  }
}
