import { type Bounds, boundsOfPoints, boxCorners } from '../bounds.ts';
import { type Rotation, transposed } from '../camera.ts';
import { add, cross, dot, length, scale, subtract, type Vec3, vec3 } from '../vector.ts';

/** Takes p to `scale * rotation * p + shift`. It keeps shapes, so it suits cameras and voxels as well as meshes. */
export interface Similarity {
  /** The rows of its matrix, which may mirror. */
  rotation: Rotation;
  scale: number;
  shift: Vec3;
}

export const NO_MOTION: Similarity = { rotation: rotationOfDegrees([0, 0, 0]), scale: 1, shift: [0, 0, 0] };

export function turned(rotation: Rotation, direction: Vec3): Vec3 {
  return vec3((axis) => dot(rotation[axis], direction));
}

export function moved(motion: Similarity, point: Vec3): Vec3 {
  return add(scale(turned(motion.rotation, point), motion.scale), motion.shift);
}

export function isMirroring({ rotation: [x, y, z] }: Similarity): boolean {
  return dot(x, cross(y, z)) < 0;
}

export function turnedFurther(first: Rotation, second: Rotation): Rotation {
  return second.map((row) => turned(transposed(first), row)) as Rotation;
}

/** The least turn that takes one unit vector to another: two reflections, which is exact between axes. */
export function rotationBetween(from: Vec3, to: Vec3): Rotation {
  const across = (normal: Vec3): Rotation =>
    normal.map((term, row) =>
      vec3((at) => Number(at === row) - (2 * term * normal[at]) / dot(normal, normal)),
    ) as Rotation;
  const middle = add(from, to);
  const square = cross(from, Math.abs(from[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]);
  return turnedFurther(across(from), across(length(middle) > 1e-8 ? middle : square));
}

export function inverseOf(motion: Similarity): Similarity {
  return aboutPivot(transposed(motion.rotation), 1 / motion.scale, motion.shift, [0, 0, 0]);
}

export function followedBy(first: Similarity, second: Similarity): Similarity {
  const columns = transposed(first.rotation).map((column) => turned(second.rotation, column));
  return {
    rotation: transposed(columns as Rotation),
    scale: first.scale * second.scale,
    shift: moved(second, first.shift),
  };
}

/** Turns and scales about `pivot`, and puts it at `destination`. */
export function aboutPivot(rotation: Rotation, factor: number, pivot: Vec3, destination: Vec3): Similarity {
  return { rotation, scale: factor, shift: subtract(destination, scale(turned(rotation, pivot), factor)) };
}

/** About x, then about y, then about z. Quarter turns are exact. */
export function rotationOfDegrees(degrees: Vec3): Rotation {
  const [[ca, sa], [cb, sb], [cc, sc]] = degrees.map((angle) => {
    const pair = [Math.cos, Math.sin].map((wave) => wave((angle * Math.PI) / 180));
    return angle % 90 === 0 ? pair.map((value) => Math.round(value)) : pair;
  });
  return [
    [cb * cc, sa * sb * cc - ca * sc, ca * sb * cc + sa * sc],
    [cb * sc, sa * sb * sc + ca * cc, ca * sb * sc - sa * cc],
    [-sb, sa * cb, ca * cb],
  ];
}

/** The 4 x 4 matrix, row by row. */
export function matrixOf({ rotation, scale: factor, shift }: Similarity): number[] {
  return [...rotation.flatMap((row, axis) => [...scale(row, factor), shift[axis]]), 0, 0, 0, 1];
}

/** Moves x, y, z triples. */
export function movedTriples(motion: Similarity, triples: ArrayLike<number>): Float64Array {
  const [a, b, c, d, e, f, g, h, i, j, k, l] = matrixOf(motion);
  const result = new Float64Array(triples.length);
  for (let at = 0; at < triples.length; at += 3) {
    const x = triples[at];
    const y = triples[at + 1];
    const z = triples[at + 2];
    result[at] = a * x + b * y + c * z + d;
    result[at + 1] = e * x + f * y + g * z + h;
    result[at + 2] = i * x + j * y + k * z + l;
  }
  return result;
}

/** The bounds of the moved box, which after a turn may be looser than those of what is in it. */
export function movedBounds(motion: Similarity, { min, max }: Bounds): Bounds {
  return boundsOfPoints(movedTriples(motion, boxCorners(min, max).flat()));
}
