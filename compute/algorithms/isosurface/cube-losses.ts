import { countBits } from '../../core/bits.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../geometry/cube-cases.ts';
import { cross, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';

const MIDDLES: readonly Vec3[] = CUBE_EDGES.map(({ low, high }) =>
  vec3((axis) => (((low >> axis) & 1) + ((high >> axis) & 1)) / 2),
);

/** The part of the cube's face at x = 1 that the surface leaves inside. */
function areaOfFarFace(inside: number): number {
  const corners = inside & 0b10101010;
  const isDiagonal = corners === 0b10000010 || corners === 0b00101000;
  return isDiagonal ? 1 / 4 : [0, 1 / 8, 1 / 2, 7 / 8, 1][countBits(corners)];
}

/** By the divergence theorem, as the flux of the field (x, 0, 0). */
function volumeWithin(inside: number): number {
  const edges = CUBE_CASES[inside];
  let flux = areaOfFarFace(inside);
  for (let at = 0; at < edges.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => MIDDLES[edges[at + corner]]);
    flux += (cross(subtract(b, a), subtract(c, a))[0] * (a[0] + b[0] + c[0])) / 6;
  }
  return flux;
}

/**
 * For each of `CUBE_CASES`, with its vertices in the middles of their edges: the volume of the voxels within the cube,
 * less the volume that the surface holds there. It is below zero in a hollow.
 */
const CUBE_LOSSES: readonly number[] = CUBE_CASES.map((_, inside) => countBits(inside) / 8 - volumeWithin(inside));

/** Spreads each cube's loss evenly over the corners of its triangles. */
export function vertexLosses(vertexCount: number, indices: Uint32Array, cases: Uint8Array): Float32Array {
  const losses = new Float32Array(vertexCount);
  for (let triangle = 0; triangle < cases.length; triangle++) {
    const loss = CUBE_LOSSES[cases[triangle]] / CUBE_CASES[cases[triangle]].length;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) losses[indices[corner]] += loss;
  }
  return losses;
}
