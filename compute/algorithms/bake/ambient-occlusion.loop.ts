// Ambient occlusion by interleaved sampling (Keller and Heidrich): each texel of a small square casts its own part of
// one set of directions, and a filter as wide as the square then gives every texel the whole set.
import { defineLoop } from '../../parallel/parallel-for.ts';
import { NO_TRIANGLE, type Texels } from '../atlas/texels.ts';
import { RAY_WORDS } from '../spatial/ray-caster.ts';

const DIRECTIONS = 49;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export interface Interleaving {
  /** The square's side, which is odd. */
  side: number;
  raysPerTexel: number;
}

/** A larger atlas has a larger square, which is still a smaller part of the model. */
export function interleavingFor(size: number): Interleaving {
  const side = size <= 256 ? 1 : size <= 512 ? 3 : size <= 2048 ? 5 : 7;
  return { side, raysPerTexel: Math.ceil(DIRECTIONS / side ** 2) };
}

/** Aims texels' rays over the hemisphere, as densely as the cosine. */
export class Hemisphere {
  private readonly directions: Float64Array;

  constructor(private readonly interleaving: Interleaving) {
    const count = interleaving.raysPerTexel * interleaving.side ** 2;
    this.directions = new Float64Array(3 * count);
    for (let index = 0; index < count; index++) {
      const [squared, angle] = [(index + 0.5) / count, GOLDEN_ANGLE * index];
      const radius = Math.sqrt(squared);
      this.directions.set([radius * Math.cos(angle), radius * Math.sin(angle), Math.sqrt(1 - squared)], 3 * index);
    }
  }

  /** Writes the rays of the texel in `column` and `row`, which is the `index`th of its batch. */
  aim(column: number, row: number, point: Float64Array, normal: Float64Array, rays: Float32Array, index: number): void {
    const { side, raysPerTexel } = this.interleaving;
    const { directions } = this;
    const [x, y, z] = [normal[0], normal[1], normal[2]];
    // Duff and others' basis round a unit vector.
    const sign = z < 0 ? -1 : 1;
    const a = -1 / (sign + z);
    const b = x * y * a;
    // Every row and every column of the square has both steep and shallow directions.
    const place = side * ((column + 2 * row) % side) + ((column + row) % side);
    for (let ray = 0, at = RAY_WORDS * raysPerTexel * index; ray < raysPerTexel; ray++, at += RAY_WORDS) {
      const from = 3 * (ray * side * side + place);
      const [u, v, w] = [directions[from], directions[from + 1], directions[from + 2]];
      rays[at] = point[0];
      rays[at + 1] = point[1];
      rays[at + 2] = point[2];
      rays[at + 3] = u * (1 + sign * x * x * a) + v * b + w * x;
      rays[at + 4] = u * sign * b + v * (sign + y * y * a) + w * y;
      rays[at + 5] = w * z - u * sign * x - v * y;
    }
  }
}

interface Filtering extends Interleaving {
  texels: Texels;
  /** Of each triangle. */
  charts: Uint32Array;
  /** How many of each texel's rays met nothing. */
  open: Uint8Array;
  image: Uint8Array;
}

/** Over rows. The filter keeps to a texel's own chart. */
export const FILTER_OCCLUSION = defineLoop(
  'ambient-occlusion',
  ({ texels: { size, triangles }, charts, open, image, side, raysPerTexel }: Filtering) =>
    (first, end) => {
      const half = side >> 1;
      for (let row = first; row < end; row++) {
        const [top, bottom] = [Math.max(0, row - half), Math.min(size - 1, row + half)];
        for (let column = 0; column < size; column++) {
          const own = triangles[row * size + column];
          if (own === NO_TRIANGLE) continue;
          const [left, right] = [Math.max(0, column - half), Math.min(size - 1, column + half)];
          let sum = 0;
          let count = 0;
          for (let y = top; y <= bottom; y++) {
            for (let texel = y * size + left, last = y * size + right; texel <= last; texel++) {
              const other = triangles[texel];
              if (other !== own && (other === NO_TRIANGLE || charts[other] !== charts[own])) continue;
              sum += open[texel];
              count++;
            }
          }
          image[row * size + column] = Math.round((255 * sum) / (count * raysPerTexel));
        }
      }
    },
);
