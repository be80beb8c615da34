import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../compute/geometry/cube-cases.ts';
import { type Vec3, vec3 } from '../../compute/geometry/vector.ts';

/** x, y, z and radius, in millimetres. */
export type TubeKnot = [number, number, number, number];

export const SPACING = 0.7;
export const ORIGIN: Vec3 = [-56, -25, -7];
export const DIMS: Vec3 = [160, 70, 165];
const STRIDES = [1, DIMS[0], DIMS[0] * DIMS[1]];
/** The tubes run into one another over about this distance. */
const BLEND = 2;

/** On the Catmull-Rom spline through the balls; `place` counts them from 0. */
function ballAt(balls: TubeKnot[], place: number): number[] {
  const [index, t] = [Math.floor(place), place % 1];
  const [a, b, c, d] = [-1, 0, 1, 2].map((step) => balls[Math.max(0, Math.min(balls.length - 1, index + step))]);
  return b.map(
    (_, i) =>
      b[i] +
      0.5 * t * (c[i] - a[i] + t * (2 * a[i] - 5 * b[i] + 4 * c[i] - d[i] + t * (3 * (b[i] - c[i]) + d[i] - a[i]))),
  );
}

/** The distance from one tube's wall at each point of the grid that is near it, negative inside. */
function distancesFrom(balls: TubeKnot[]): Float32Array {
  const distances = new Float32Array(STRIDES[2] * DIMS[2]).fill(2 * BLEND);
  for (let step = 0; step <= 24 * (balls.length - 1); step++) {
    const ball = ballAt(balls, step / 24);
    const centre = vec3((axis) => (ball[axis] - ORIGIN[axis]) / SPACING);
    const reach = (ball[3] + 2 * BLEND) / SPACING;
    const [low, high] = [-reach, reach].map((side) => vec3((axis) => Math.round(centre[axis] + side)));
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) {
        const across = (y - centre[1]) ** 2 + (z - centre[2]) ** 2;
        for (let x = low[0], at = x + STRIDES[1] * y + STRIDES[2] * z; x <= high[0]; x++, at++)
          distances[at] = Math.min(distances[at], SPACING * Math.sqrt(across + (x - centre[0]) ** 2) - ball[3]);
      }
    }
  }
  return distances;
}

export function surfaceAtZero(distances: Float32Array): RawMesh {
  const corners = Array.from({ length: 8 }, (_, c) => (c & 1) + ((c >> 1) & 1) * STRIDES[1] + (c >> 2) * STRIDES[2]);
  const [points, indices]: number[][] = [[], []];
  const vertices = new Map<number, number>();
  const vertexOn = (from: number, along: number): number => {
    const known = vertices.get(3 * from + along);
    if (known !== undefined) return known;
    const fraction = distances[from] / (distances[from] - distances[from + STRIDES[along]]);
    const place = vec3((axis) => (Math.floor(from / STRIDES[axis]) % DIMS[axis]) + (axis === along ? fraction : 0));
    vertices.set(3 * from + along, vertices.size);
    return points.push(...vec3((axis) => ORIGIN[axis] + SPACING * place[axis])) / 3 - 1;
  };
  for (let at = 0; at < distances.length - corners[7]; at++) {
    if (Math.abs(distances[at]) > BLEND) continue;
    const inside = corners.reduce((bits, corner, c) => (distances[at + corner] < 0 ? bits | (1 << c) : bits), 0);
    for (const edge of CUBE_CASES[inside])
      indices.push(vertexOn(at + corners[CUBE_EDGES[edge].low], CUBE_EDGES[edge].axis));
  }
  return { points: Float64Array.from(points), indices: Uint32Array.from(indices) };
}

/** The distance from tubes that run into one another, at each point of the grid that is near them. */
export function blendedTubes([first, ...others]: TubeKnot[][]): Float32Array {
  const all = distancesFrom(first);
  for (const balls of others) {
    const own = distancesFrom(balls);
    for (let at = 0; at < all.length; at++) {
      if (own[at] === 2 * BLEND) continue;
      const overlap = Math.max(0, BLEND - Math.abs(all[at] - own[at]));
      all[at] = Math.min(all[at], own[at]) - (overlap * overlap) / (4 * BLEND);
    }
  }
  return all;
}
