import { incircle } from 'robust-predicates';
import { mix32 } from '../../../core/random.ts';
import { HalfEdges } from '../../../geometry/topology/half-edges.ts';
import { NONE } from '../../../geometry/topology/surface.ts';
import { nextCorner, previousCorner, triangleOf } from '../../../geometry/topology/triangles.ts';
import { compare, type ExactPoint, type ExactPoints, type ExactTriangle, planeAlong } from './exact-points.ts';

/** A segment in a triangle. Its ends may be one point. */
export type Cut = [ExactPoint, ExactPoint];

/**
 * The pieces of a triangle that has every cut as edges, three point numbers each: a constrained Delaunay triangulation,
 * by Lawson's flips and Sloan's, in exact arithmetic. Cuts may cross and overlap. About linear in the points.
 */
export function cutTriangle(points: ExactPoints, triangle: ExactTriangle, cuts: Cut[]): number[] {
  return new Triangulation(points, triangle, cuts).pieces();
}

class Triangulation {
  /** An edge's mark is one more than the place of the cut that it lies on. */
  private readonly mesh = new HalfEdges([0, 1, 2], [NONE, NONE, NONE]);
  private readonly vertices: ExactPoint[] = [];
  private readonly vertexOf = new Map<ExactPoint, number>();
  private steps = 0;

  constructor(
    private readonly points: ExactPoints,
    private readonly triangle: ExactTriangle,
    private readonly cuts: Cut[],
  ) {
    for (const corner of triangle.corners) this.add(corner);
  }

  pieces(): number[] {
    const { mesh, cuts } = this;
    // Points go in from coarse to fine, each beside one that is there, which keeps walks short and flips few.
    const sorted = [...new Set(cuts.flat())].sort(compare);
    this.insertPoint(sorted[0], 0);
    for (let stride = 2 ** Math.floor(Math.log2(sorted.length)); stride >= 1; stride /= 2)
      for (let at = stride; at < sorted.length; at += 2 * stride)
        this.insertPoint(sorted[at], this.vertexOf.get(sorted[at - stride]) ?? 0);
    for (let cut = 0; cut < cuts.length; cut++) this.insertCut(cut);
    this.makeDelaunay([...mesh.corners.keys()]);
    return mesh.corners.map((vertex) => this.vertices[vertex].id);
  }

  private add(point: ExactPoint): number {
    this.vertexOf.set(point, this.vertices.length);
    return this.vertices.push(point) - 1;
  }

  private turn(a: number, b: number, c: number): number {
    const { vertices, triangle } = this;
    return triangle.facing * this.points.turn(vertices[a], vertices[b], vertices[c], triangle.axis);
  }

  private insertPoint(point: ExactPoint, near: number): void {
    if (this.vertexOf.has(point)) return;
    const { mesh } = this;
    const vertex = this.add(point);
    let [side] = mesh.around(near);
    let [passed, onEdge] = [0, NONE];
    while (passed < 3) {
      const turn = this.turn(mesh.corners[side], mesh.endOf(side), vertex);
      if (turn === 0) onEdge = side;
      if (turn >= 0) [side, passed] = [nextCorner(side), passed + 1];
      else {
        // A walk that always tried the same side first could go round in a circle.
        const across = mesh.twins[side];
        side = mix32(++this.steps) & 1 ? nextCorner(across) : previousCorner(across);
        [passed, onEdge] = [0, NONE];
      }
    }
    if (onEdge === NONE) mesh.splitTriangle(triangleOf(side), vertex);
    else mesh.split(onEdge, vertex);
    this.makeDelaunay(mesh.around(vertex).map(nextCorner));
  }

  private insertCut(cut: number): void {
    const { mesh } = this;
    const waiting = [this.cuts[cut].map((point) => this.vertexOf.get(point) ?? 0)];
    for (let stretch = waiting.pop(); stretch; stretch = waiting.pop()) {
      const [from, to] = stretch;
      if (from === to) continue;
      const { crossed, end, barrier } = this.walk(from, to);
      if (barrier === NONE) {
        this.flipAway(crossed, from, end);
        mesh.mark(mesh.sideBetween(from, end), cut + 1);
        waiting.push([end, to]);
      } else {
        // The cuts' own ends give the crossing, so that its numbers do not grow with each one before it.
        const other = planeAlong(...this.cuts[mesh.marks[barrier] - 1], this.triangle.axis);
        const vertex = this.add(this.points.meeting(...this.cuts[cut], other));
        mesh.split(barrier, vertex);
        waiting.push([vertex, to], [from, vertex]);
      }
    }
  }

  /** The edges that a line crosses, up to the first vertex on it or the side of another cut that bars it. */
  private walk(from: number, to: number): { crossed: number[][]; end: number; barrier: number } {
    const { mesh } = this;
    const crossed: number[][] = [];
    let side = NONE;
    for (const leaving of mesh.around(from)) {
      const right = this.turn(from, to, mesh.endOf(leaving));
      const left = right > 0 ? -1 : this.turn(from, to, mesh.apexOf(leaving));
      if (left < 0) continue;
      if (right === 0) return { crossed, end: mesh.endOf(leaving), barrier: NONE };
      if (left === 0) return { crossed, end: mesh.apexOf(leaving), barrier: NONE };
      side = nextCorner(leaving);
      break;
    }
    while (mesh.marks[side] === 0) {
      crossed.push([mesh.corners[side], mesh.endOf(side)]);
      const across = mesh.twins[side];
      const turn = this.turn(from, to, mesh.apexOf(across));
      if (turn === 0) return { crossed, end: mesh.apexOf(across), barrier: NONE };
      side = turn > 0 ? nextCorner(across) : previousCorner(across);
    }
    return { crossed, end: NONE, barrier: side };
  }

  private flipAway(crossed: number[][], from: number, to: number): void {
    const { mesh } = this;
    for (const edge of crossed) {
      const side = mesh.sideBetween(edge[0], edge[1]);
      if (!this.isConvex(side)) {
        crossed.push(edge);
        continue;
      }
      mesh.flip(side);
      const [one, other] = [mesh.corners[side], mesh.endOf(side)];
      if (this.turn(from, to, one) * this.turn(from, to, other) < 0) crossed.push([one, other]);
    }
  }

  private isConvex(side: number): boolean {
    const { mesh } = this;
    const [apex, other] = [mesh.apexOf(side), mesh.apexOf(mesh.twins[side])];
    return this.turn(apex, mesh.corners[side], other) > 0 && this.turn(other, mesh.endOf(side), apex) > 0;
  }

  /** Only the shape of the pieces depends on the circle test, so it need not be exact. */
  private makeDelaunay(sides: number[]): void {
    const { mesh, vertices } = this;
    const { axis, facing } = this.triangle;
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    mesh.flipWhile(sides, (side) => {
      const a = vertices[mesh.corners[side]].near;
      const b = vertices[mesh.endOf(side)].near;
      const c = vertices[mesh.apexOf(side)].near;
      const d = vertices[mesh.apexOf(mesh.twins[side])].near;
      return facing * incircle(a[u], a[v], b[u], b[v], c[u], c[v], d[u], d[v]) > 0 && this.isConvex(side);
    });
  }
}
