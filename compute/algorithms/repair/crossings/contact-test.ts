import { orient2d, orient3d } from 'robust-predicates';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { openVertices } from '../../../geometry/topology/open-vertices.ts';

/**
 * Tests exactly whether two triangles have a point in common besides the corners and the edge that they share: they
 * cross, overlap in one plane, or touch. Vertices at one position must be one vertex. A triangle with no area meets
 * nothing. Every decision is the sign of one of Shewchuk's predicates, so none depends on a tolerance.
 */
export class ContactTest {
  private readonly positions: Float32Array;
  private readonly indices: Uint32Array;

  constructor({ positions, indices }: Surface) {
    this.positions = positions;
    this.indices = indices;
  }

  meets(one: number, other: number): boolean {
    const first = this.cornersOf(one);
    const second = this.cornersOf(other);
    // The shared corners go to the front of both lists.
    let shared = 0;
    for (let at = 0; at < 3; at++) {
      const place = second.indexOf(first[at]);
      if (place < 0) continue;
      swap(first, at, shared);
      swap(second, place, shared++);
    }
    if (this.isClearOf(first, second, shared) || this.isClearOf(second, first, shared)) return false;
    const axis = this.axisOf(first);
    if (axis < 0 || this.axisOf(second) < 0) return false;
    if (shared === 3) return true;
    if (shared === 2)
      return this.turn(first[0], first[1], first[2], axis) === this.turn(first[0], first[1], second[2], axis);
    // What two triangles have in common beside a corner reaches the side across from that corner in one of them.
    for (let side = shared; side < 3 - shared; side++) {
      const end = (side + 1) % 3;
      if (this.edgeMeets(first[side], first[end], second) || this.edgeMeets(second[side], second[end], first))
        return true;
    }
    return false;
  }

  hasArea(triangle: number): boolean {
    return this.axisOf(this.cornersOf(triangle)) >= 0;
  }

  /**
   * 1 for each vertex whose triangles close round it once, without a fold, as seen along some axis. No two of those can
   * meet, which spares nearly every test in a sound mesh.
   */
  plainFans(isPlain: Uint8Array): Uint8Array {
    const { positions, indices } = this;
    // For each axis, a bit that stays while every triangle turns left, and one while every triangle turns right.
    const turns = new Uint8Array(isPlain.length).fill(63);
    // How often the ring round a vertex passes the vertex's level: twice for each time round.
    const passes = new Uint32Array(positions.length);
    for (let at = 0; at < indices.length; at += 3) {
      const a = indices[at];
      const b = indices[at + 1];
      const c = indices[at + 2];
      let bits = 0;
      for (let axis = 0; axis < 3; axis++) {
        const turn = this.turn(a, b, c, axis);
        bits |= (+(turn > 0) | (+(turn < 0) << 1)) << (2 * axis);
        const level = axis === 2 ? 0 : axis + 1;
        const atA = positions[3 * a + level];
        const atB = positions[3 * b + level];
        const atC = positions[3 * c + level];
        passes[3 * a + axis] += +(atB > atA) ^ +(atC > atA);
        passes[3 * b + axis] += +(atC > atB) ^ +(atA > atB);
        passes[3 * c + axis] += +(atA > atC) ^ +(atB > atC);
      }
      turns[a] &= bits;
      turns[b] &= bits;
      turns[c] &= bits;
    }
    const open = openVertices({ positions, indices });
    for (let vertex = 0; vertex < isPlain.length; vertex++)
      for (let axis = 0; axis < 3 && open[vertex] === 0; axis++)
        if ((turns[vertex] >> (2 * axis)) & 3 && passes[3 * vertex + axis] === 2) isPlain[vertex] = 1;
    return isPlain;
  }

  private cornersOf(triangle: number): number[] {
    const { indices } = this;
    return [indices[3 * triangle], indices[3 * triangle + 1], indices[3 * triangle + 2]];
  }

  /** Whether the corners that `other` does not share lie strictly on one side of the plane of `own`. */
  private isClearOf(own: number[], other: number[], shared: number): boolean {
    let sum = 0;
    for (let at = shared; at < 3; at++) sum += this.side(own[0], own[1], own[2], other[at]);
    return shared < 3 && Math.abs(sum) === 3 - shared;
  }

  private edgeMeets(from: number, to: number, triangle: number[]): boolean {
    const [a, b, c] = triangle;
    const start = this.side(a, b, c, from);
    const end = this.side(a, b, c, to);
    if (start !== end) {
      const one = this.side(from, to, a, b);
      const two = this.side(from, to, b, c);
      const three = this.side(from, to, c, a);
      return one * two >= 0 && two * three >= 0 && three * one >= 0;
    }
    if (start !== 0) return false;
    const axis = this.axisOf(triangle);
    const outside = -this.turn(a, b, c, axis);
    for (let k = 0; k < 3; k++) {
      const p = triangle[k];
      const q = triangle[(k + 1) % 3];
      if (this.turn(p, q, from, axis) === outside && this.turn(p, q, to, axis) === outside) return false;
    }
    return Math.abs(this.turn(from, to, a, axis) + this.turn(from, to, b, axis) + this.turn(from, to, c, axis)) < 3;
  }

  /** An axis along which a triangle is seen with some area, or -1. */
  private axisOf(corners: number[]): number {
    for (let axis = 0; axis < 3; axis++) if (this.turn(corners[0], corners[1], corners[2], axis) !== 0) return axis;
    return -1;
  }

  private turn(a: number, b: number, c: number, axis: number): number {
    const { positions: p } = this;
    const u = axis === 2 ? 0 : axis + 1;
    const v = axis === 0 ? 2 : axis - 1;
    return signOf(orient2d(p[3 * a + u], p[3 * a + v], p[3 * b + u], p[3 * b + v], p[3 * c + u], p[3 * c + v]));
  }

  private side(a: number, b: number, c: number, d: number): number {
    const { positions: p } = this;
    const i = 3 * a;
    const j = 3 * b;
    const k = 3 * c;
    const l = 3 * d;
    // biome-ignore format: a row for each two points
    return signOf(orient3d(
      p[i], p[i + 1], p[i + 2], p[j], p[j + 1], p[j + 2],
      p[k], p[k + 1], p[k + 2], p[l], p[l + 1], p[l + 2],
    ));
  }
}

function signOf(value: number): number {
  return +(value > 0) - +(value < 0);
}

function swap(list: number[], one: number, other: number): void {
  const kept = list[one];
  list[one] = list[other];
  list[other] = kept;
}
