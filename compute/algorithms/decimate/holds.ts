import { solveDamped } from './solve.ts';

/** A plane is its unit normal, its distance from the origin, how far a vertex may be from it, and the area that one dent may take. */
export const PLANE_WORDS = 6;
export const PLANE_BITS = 10;
export const MAX_PLANES = 2 ** PLANE_BITS - 1;
/** A plane within about half a degree of those before it, or of their line, would meet them far away. This is the sine, squared. */
export const LEAST_INDEPENDENCE = 1e-4;
const JOINS_FACE = 0.99;

/** The flat faces of a mesh, and the vertices that stay in their planes. */
export interface Holds {
  /** The largest face's plane first. They are numbered from one, so the first place is empty. */
  planes: Float32Array;
  /** For each vertex, up to three planes' numbers of `PLANE_BITS` each, the least in the lowest bits. */
  ofVertex: Uint32Array;
}

/** The planes that two vertices are both held to. */
export function commonPlanes(a: number, b: number): number {
  let common = 0;
  for (let shift = 2 * PLANE_BITS; shift >= 0; shift -= PLANE_BITS) {
    const plane = (a >>> shift) & MAX_PLANES;
    for (let rest = b; plane > 0 && rest > 0; rest >>>= PLANE_BITS)
      if ((rest & MAX_PLANES) === plane) common = (common << PLANE_BITS) | plane;
  }
  return common;
}

export function hasPlane(planes: number, plane: number): boolean {
  return (
    (planes & MAX_PLANES) === plane ||
    ((planes >>> PLANE_BITS) & MAX_PLANES) === plane ||
    planes >>> (2 * PLANE_BITS) === plane
  );
}

/**
 * Whether a triangle with this normal faces as the first of the planes that all its corners are `held` to. It has then
 * joined that face, which the last wall of a pocket may turn by a right angle to do.
 */
export function facesPlane(planes: Float32Array, held: number, x: number, y: number, z: number): boolean {
  const at = PLANE_WORDS * (held & MAX_PLANES);
  return planes[at] * x + planes[at + 1] * y + planes[at + 2] * z > JOINS_FACE * Math.sqrt(x * x + y * y + z * z);
}

/** One edit may cover this fraction of a flat face with triangles that face its way, by this cosine, but lie off it. */
export const DENT = { area: 0.002, cosine: 0.75 };

/**
 * Tells whether an edit dents a flat face. A pocket is nearer to a wide, shallow dent than to no pocket at all, so
 * distances alone would let it spread over the face. `dentsFace` in collapse.wgsl is the same.
 */
export class DentTally {
  private at = 0;
  private lost = 0;
  private isCovered = false;

  constructor(private readonly planes: Float32Array) {}

  get isDented(): boolean {
    return this.isCovered && this.lost > this.planes[this.at + 5];
  }

  start(plane: number): void {
    this.at = PLANE_WORDS * plane;
    this.lost = 0;
    this.isCovered = false;
  }

  /** A triangle from before or after the edit, by its normal of twice its area. */
  add(isAfter: boolean, isInFace: boolean, x: number, y: number, z: number): void {
    const { planes, at } = this;
    const along = planes[at] * x + planes[at + 1] * y + planes[at + 2] * z;
    if (isInFace) this.lost += (isAfter ? -along : along) / 2;
    else if (isAfter) this.isCovered ||= along > DENT.cosine * Math.sqrt(x * x + y * y + z * z);
  }
}

/** Keeps a vertex's step inside the planes that hold it. `holdToPlanes` in cost.wgsl is the same. */
export class PlaneSolver {
  /** The shortest step that reaches every plane. */
  private readonly base = new Float64Array(3);
  /** Projects onto the directions that are left free, row by row. */
  private readonly free = new Float64Array(9);
  private readonly product = new Float64Array(9);
  private readonly system = new Float64Array(6);
  private readonly rest = new Float64Array(3);
  /** Whether the step that `gather` was given leaves a plane. */
  isOutside = false;

  constructor(private readonly planes: Float32Array) {}

  /**
   * Takes the planes of `a` and `b` for a vertex at `positions[at]`, and returns those that can hold together. Where
   * they conflict, the smaller face yields.
   */
  gather(a: number, b: number, positions: ArrayLike<number>, at: number, step: ArrayLike<number>): number {
    const { planes, base, free } = this;
    for (let i = 0; i < 9; i++) free[i] = +(i % 4 === 0);
    base[0] = base[1] = base[2] = 0;
    this.isOutside = false;
    let held = 0;
    for (let restA = a, restB = b, shift = 0; (restA | restB) !== 0; ) {
      const plane = Math.min(restA & MAX_PLANES || MAX_PLANES, restB & MAX_PLANES || MAX_PLANES);
      if ((restA & MAX_PLANES) === plane) restA >>>= PLANE_BITS;
      if ((restB & MAX_PLANES) === plane) restB >>>= PLANE_BITS;
      const x = planes[PLANE_WORDS * plane];
      const y = planes[PLANE_WORDS * plane + 1];
      const z = planes[PLANE_WORDS * plane + 2];
      const rx = free[0] * x + free[1] * y + free[2] * z;
      const ry = free[3] * x + free[4] * y + free[5] * z;
      const rz = free[6] * x + free[7] * y + free[8] * z;
      const size = rx * rx + ry * ry + rz * rz;
      if (size < LEAST_INDEPENDENCE) continue;
      const gap = planes[PLANE_WORDS * plane + 3] - x * positions[at] - y * positions[at + 1] - z * positions[at + 2];
      this.isOutside ||= Math.abs(gap - x * step[0] - y * step[1] - z * step[2]) >= planes[PLANE_WORDS * plane + 4];
      const along = gap - x * base[0] - y * base[1] - z * base[2];
      for (let row = 0; row < 3; row++) {
        const fraction = (row === 0 ? rx : row === 1 ? ry : rz) / size;
        base[row] += fraction * along;
        free[3 * row] -= fraction * rx;
        free[3 * row + 1] -= fraction * ry;
        free[3 * row + 2] -= fraction * rz;
      }
      held |= plane << shift;
      shift += PLANE_BITS;
    }
    return held;
  }

  /** Moves a step, in place, to the nearest one in the gathered planes. */
  project(step: Float64Array | number[]): void {
    const { base, free } = this;
    const x = step[0];
    const y = step[1];
    const z = step[2];
    for (let row = 0; row < 3; row++)
      step[row] = base[row] + free[3 * row] * x + free[3 * row + 1] * y + free[3 * row + 2] * z;
  }

  /** As `solveDamped`, among the steps in the gathered planes. */
  solve(
    m: Float64Array,
    at: number,
    damping: number,
    bx: number,
    by: number,
    bz: number,
    solution: Float64Array,
  ): void {
    const { base, free, product, system, rest } = this;
    for (let row = 0; row < 9; row += 3) {
      product[row] = free[row] * m[at] + free[row + 1] * m[at + 1] + free[row + 2] * m[at + 2];
      product[row + 1] = free[row] * m[at + 1] + free[row + 1] * m[at + 3] + free[row + 2] * m[at + 4];
      product[row + 2] = free[row] * m[at + 2] + free[row + 1] * m[at + 4] + free[row + 2] * m[at + 5];
    }
    for (let row = 0, term = 0; row < 9; row += 3) {
      const x = product[row];
      const y = product[row + 1];
      const z = product[row + 2];
      for (let column = row; column < 9; column += 3)
        system[term++] = x * free[column] + y * free[column + 1] + z * free[column + 2];
      rest[row / 3] =
        free[row] * bx + free[row + 1] * by + free[row + 2] * bz - x * base[0] - y * base[1] - z * base[2];
    }
    solveDamped(system, 0, damping, rest[0], rest[1], rest[2], solution);
    this.project(solution);
  }
}
