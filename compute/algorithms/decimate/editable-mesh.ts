import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { add, length, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Bvh } from '../spatial/bvh.ts';
import { type CornerLinks, linkCorners, NONE } from './corner-links.ts';
import { CrossingGuard } from './crossing-guard.ts';
import { type Edit, isGone, swapEdit } from './edit.ts';
import {
  commonPlanes,
  DentTally,
  facesPlane,
  type Holds,
  hasPlane,
  MAX_PLANES,
  PLANE_BITS,
  PlaneSolver,
} from './holds.ts';

/** The least height of a new triangle, as a fraction of its longest edge. */
export const MIN_HEIGHT = 0.002;
/** Edits round a vertex with more triangles than this would cost too much to try. */
const MAX_FAN = 64;

export interface HeldSurface extends Surface {
  /**
   * For each corner, which set of attributes it has. Where two triangles differ at an edge, the edge is a seam.
   * Absent if there is no seam; a corner's wedge is then its vertex.
   */
  wedges?: Uint32Array;
  holds?: Holds;
}

export interface EditRules {
  locksBorders: boolean;
  /** Infinity for no limit. */
  maxEdge: number;
}

/** Makes the local edits that keep a mesh's topology, seams and flat faces. Each maker returns undefined if it cannot. */
export class EditableMesh {
  /** It has room for new triangles, which are gone until they are made. */
  readonly surface: Surface;
  readonly guard: CrossingGuard;
  triangleCount: number;
  private used: number;
  private readonly links: CornerLinks;
  private readonly fans = new Map<number, number[]>();
  private readonly holds: Holds | undefined;
  private readonly solver: PlaneSolver | undefined;
  private readonly normal = new Float64Array(3);
  private readonly otherNormal = new Float64Array(3);

  /** Takes over the positions of `mesh`, and its hierarchy. */
  constructor(
    private readonly mesh: HeldSurface,
    bvh: Bvh,
    private readonly rules: EditRules,
    room = 0,
  ) {
    this.used = this.triangleCount = mesh.indices.length / 3;
    this.surface = { positions: mesh.positions, indices: new Uint32Array(mesh.indices.length + 3 * room) };
    this.surface.indices.set(mesh.indices);
    this.links = linkCorners(mesh.indices, mesh.positions.length / 3);
    this.guard = new CrossingGuard(bvh, this.surface);
    this.holds = mesh.holds && { ...mesh.holds, ofVertex: mesh.holds.ofVertex.slice() };
    this.solver = mesh.holds && new PlaneSolver(mesh.holds.planes);
  }

  positionOf(vertex: number): Vec3 {
    return vectorAt(this.surface.positions, vertex);
  }

  cornersOf(triangle: number): number[] {
    const { indices } = this.surface;
    return [indices[3 * triangle], indices[3 * triangle + 1], indices[3 * triangle + 2]];
  }

  /** As long as twice the triangle's area. */
  normalOf(triangle: number): Vec3 {
    areaVector(this.surface, triangle, this.normal);
    return vectorAt(this.normal, 0);
  }

  /** The triangles at a vertex. */
  fanOf(vertex: number): number[] {
    let fan = this.fans.get(vertex);
    if (fan) return fan;
    fan = [];
    for (let corner = this.links.heads[vertex]; corner !== NONE; corner = this.links.nexts[corner])
      fan.push((corner / 3) | 0);
    this.fans.set(vertex, fan);
    return fan;
  }

  neighboursOf(vertex: number): number[] {
    const found: number[] = [];
    for (const triangle of this.fanOf(vertex))
      for (const other of this.cornersOf(triangle)) if (other !== vertex && !found.includes(other)) found.push(other);
    return found;
  }

  /** Whether the mesh had it when editing began, or has it now. */
  hasVertex(vertex: number): boolean {
    return this.links.heads[vertex] !== NONE || (this.fans.get(vertex)?.length ?? 0) > 0;
  }

  isOnSeam(vertex: number): boolean {
    const { wedges } = this.mesh;
    const { heads, nexts } = this.links;
    for (let corner = heads[vertex]; wedges && corner !== NONE; corner = nexts[corner])
      if (wedges[corner] !== wedges[heads[vertex]]) return true;
    return false;
  }

  /** Off every border and every edge that more than two triangles share. */
  isInterior(vertex: number): boolean {
    return this.neighboursOf(vertex).every((other) => this.trianglesOn(vertex, other).length === 2);
  }

  move(vertex: number, place: Vec3): Edit | undefined {
    const triangles = this.fanOf(vertex);
    if (triangles.length > MAX_FAN || (this.rules.locksBorders && !this.isInterior(vertex))) return undefined;
    const corners: number[] = [];
    for (const triangle of triangles) corners.push(...this.cornersOf(triangle));
    return { vertex, place: this.held(this.planesOf(vertex), place), triangles, corners };
  }

  /** Puts the other diagonal in place of the edge from `a` to `b`. */
  flip(a: number, b: number): Edit | undefined {
    const triangles = this.trianglesOn(a, b);
    if (triangles.length !== 2) return undefined;
    const [c, d] = triangles.map((triangle) => this.apexOf(triangle, a, b));
    if (c === d || this.trianglesOn(c, d).length > 0 || [a, b, c, d].some((vertex) => this.isOnSeam(vertex)))
      return undefined;
    const planes = commonPlanes(this.planesOf(a), this.planesOf(b));
    if (commonPlanes(planes, this.planesOf(c)) !== commonPlanes(planes, this.planesOf(d))) return undefined;
    const corners = [...this.replaced(triangles[0], b, d), ...this.replaced(triangles[1], a, c)];
    return { vertex: a, place: this.positionOf(a), triangles, corners };
  }

  /** Puts `vertex`, which the mesh does not have yet, into the edge from `a` to `b`. */
  split(a: number, b: number, vertex: number, place: Vec3): Edit | undefined {
    const old = this.trianglesOn(a, b);
    const isFull = 3 * (this.used + old.length) > this.surface.indices.length;
    if (isFull || this.mesh.wedges || old.length > 2 || (old.length === 1 && this.rules.locksBorders)) return undefined;
    const planes = commonPlanes(this.planesOf(a), this.planesOf(b));
    if (this.holds) this.holds.ofVertex[vertex] = planes;
    return {
      vertex,
      place: this.held(planes, place),
      triangles: [...old, ...old.map((_, index) => this.used + index)],
      corners: [a, b].flatMap((end) => old.flatMap((triangle) => this.replaced(triangle, end, vertex))),
    };
  }

  /** Merges `gone` into `kept`, which moves to any `place` that is given. */
  collapse(kept: number, gone: number, place?: Vec3): Edit | undefined {
    const neighbours = this.neighboursOf(gone);
    const others = this.neighboursOf(kept);
    const planes = this.planesOf(gone);
    if (
      neighbours.length + others.length > MAX_FAN ||
      neighbours.length + others.length <= 6 ||
      neighbours.filter((other) => others.includes(other)).length !== 2 ||
      commonPlanes(planes, this.planesOf(kept)) !== planes ||
      this.isOnSeam(kept) ||
      this.isOnSeam(gone) ||
      !this.isInterior(gone) ||
      (place && !this.isInterior(kept))
    )
      return undefined;
    const triangles = [...new Set([...this.fanOf(gone), ...(place ? this.fanOf(kept) : [])])];
    const lost = this.trianglesOn(kept, gone);
    return {
      vertex: kept,
      place: place ? this.held(this.planesOf(kept), place) : this.positionOf(kept),
      triangles,
      corners: triangles.flatMap((triangle) =>
        lost.includes(triangle) ? [kept, kept, kept] : this.replaced(triangle, gone, kept),
      ),
    };
  }

  /** Whether the edit turns no triangle by more than `minCosine`, makes none a sliver or too long, and dents no face. */
  keepsShape(edit: Edit, minCosine: number): boolean {
    const { surface, normal, otherNormal, rules } = this;
    const { triangles } = edit;
    const olds = triangles.filter((triangle) => !isGone(surface, triangle));
    const before = olds.map((triangle) => {
      const size = areaVector(surface, triangle, normal);
      const longest = this.longestEdge(triangle);
      return { x: normal[0] / size, y: normal[1] / size, z: normal[2] / size, height: size / longest ** 2, longest };
    });
    swapEdit(surface, edit);
    const isSound = triangles.every((triangle, index) => {
      if (isGone(surface, triangle)) return true;
      // A new triangle is half of an old one, in the same order.
      const { x, y, z, height, longest } = before[index % before.length];
      const size = areaVector(surface, triangle, otherNormal);
      const edge = this.longestEdge(triangle);
      return (
        (!(x * otherNormal[0] + y * otherNormal[1] + z * otherNormal[2] < minCosine * size) ||
          this.joinsFace(triangle)) &&
        size > Math.min(MIN_HEIGHT, height) * edge * edge &&
        edge <= Math.max(rules.maxEdge, longest)
      );
    });
    swapEdit(surface, edit);
    return isSound && !this.dentsFace(edit);
  }

  /** Makes the edit. Committing it again undoes it. */
  commit(edit: Edit): void {
    const relink = (change: (fan: number[], triangle: number) => number[], step: number): void => {
      for (const triangle of edit.triangles) {
        if (isGone(this.surface, triangle)) continue;
        for (const vertex of this.cornersOf(triangle)) this.fans.set(vertex, change(this.fanOf(vertex), triangle));
        this.triangleCount += step;
      }
    };
    relink((fan, triangle) => fan.filter((other) => other !== triangle), -1);
    this.guard.commit(edit);
    relink((fan, triangle) => [...fan, triangle], 1);
    this.used = Math.max(this.used, Math.max(...edit.triangles) + 1);
  }

  /** The mesh as it now is, in its old numbering of vertices. */
  result(): HeldSurface {
    const { surface, mesh, links } = this;
    const indices = new Uint32Array(3 * this.triangleCount);
    const wedges = mesh.wedges && new Uint32Array(indices.length);
    for (let corner = 0, at = 0; at < indices.length; corner++) {
      if (isGone(surface, (corner / 3) | 0)) continue;
      const vertex = surface.indices[corner];
      // Only a vertex that is on no seam is given a corner that it did not have.
      if (wedges && mesh.wedges)
        wedges[at] = mesh.wedges[vertex === mesh.indices[corner] ? corner : links.heads[vertex]];
      indices[at++] = vertex;
    }
    return { positions: surface.positions, indices, wedges, holds: this.holds };
  }

  private joinsFace(triangle: number): boolean {
    const planes = this.cornersOf(triangle)
      .map((vertex) => this.planesOf(vertex))
      .reduce(commonPlanes);
    return this.holds !== undefined && facesPlane(this.holds.planes, planes, ...this.normalOf(triangle));
  }

  private dentsFace(edit: Edit): boolean {
    if (!this.holds) return false;
    const tally = new DentTally(this.holds.planes);
    for (let rest = this.planesOf(edit.vertex); rest > 0 && !tally.isDented; rest >>>= PLANE_BITS) {
      const plane = rest & MAX_PLANES;
      tally.start(plane);
      for (const isAfter of [false, true]) {
        for (const triangle of edit.triangles) {
          const isInFace = this.cornersOf(triangle).every((vertex) => hasPlane(this.planesOf(vertex), plane));
          tally.add(isAfter, isInFace, ...this.normalOf(triangle));
        }
        swapEdit(this.surface, edit);
      }
    }
    return tally.isDented;
  }

  private trianglesOn(a: number, b: number): number[] {
    const { indices } = this.surface;
    return this.fanOf(a).filter((t) => indices[3 * t] === b || indices[3 * t + 1] === b || indices[3 * t + 2] === b);
  }

  private apexOf(triangle: number, a: number, b: number): number {
    return this.cornersOf(triangle).reduce((sum, vertex) => sum + vertex, -a - b);
  }

  private replaced(triangle: number, old: number, fresh: number): number[] {
    return this.cornersOf(triangle).map((vertex) => (vertex === old ? fresh : vertex));
  }

  private longestEdge(triangle: number): number {
    const [a, b, c] = this.cornersOf(triangle).map((vertex) => this.positionOf(vertex));
    return Math.max(length(subtract(a, b)), length(subtract(b, c)), length(subtract(c, a)));
  }

  private planesOf(vertex: number): number {
    return this.holds?.ofVertex[vertex] ?? 0;
  }

  private held(planes: number, place: Vec3): Vec3 {
    const step: Vec3 = [0, 0, 0];
    if (planes !== 0 && this.solver) {
      this.solver.gather(planes, 0, place, 0, step);
      if (this.solver.isOutside) this.solver.project(step);
    }
    return add(place, step);
  }
}
