import { closest, distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import type { HalfEdges } from '../../geometry/topology/half-edges.ts';
import type { Connectivity } from '../../geometry/topology/surface.ts';
import { normalOf, triangleOf } from '../../geometry/topology/triangles.ts';
import { dot } from '../../geometry/vector.ts';
import { Bvh } from '../spatial/bvh.ts';

/** A walk goes on through triangles at up to this many times the least squared distance, which takes it over noise. */
const SLACK = 2;
const ON_EDGE = 1e-9;

/** Finds the nearest place on one patch by walking over it, so a point never jumps across a thin wall or a seam. */
export class SurfaceFollower {
  /** The place that `follow` found, and its barycentric coordinates. */
  readonly place = new Float64Array(3);
  readonly weights = new Float64Array(3);
  private readonly across: Int32Array;
  private readonly visits: Uint32Array;
  private visit = 0;
  private readonly waiting: number[] = [];

  private bvh: Bvh | undefined;

  constructor(
    private readonly surface: Connectivity,
    { twins, marks }: HalfEdges,
    private readonly patchOf: Uint32Array,
  ) {
    this.visits = new Uint32Array(patchOf.length);
    this.across = Int32Array.from(twins, (twin, side) => triangleOf(marks[side] === 0 ? twin : side));
  }

  /** As `follow`, but a walk that a line has stopped, as at a hole in a flat face, is made good by a search. */
  find(x: number, y: number, z: number, start: number): number {
    const reached = this.follow(x, y, z, start);
    const { across, weights, place, patchOf, surface } = this;
    let isStopped = false;
    for (let k = 0; k < 3; k++) isStopped ||= across[3 * reached + k] === reached;
    if (!isStopped || Math.min(weights[0], weights[1], weights[2]) > ON_EDGE) return reached;
    this.bvh ??= new Bvh(surface.mesh);
    const nearest = this.bvh.nearest(x, y, z, reached, Math.hypot(x - place[0], y - place[1], z - place[2]) / 2);
    const isAlike = dot(normalOf(surface.mesh, nearest), normalOf(surface.mesh, start)) > 0;
    return isAlike && patchOf[nearest] === patchOf[reached] ? this.follow(x, y, z, nearest) : reached;
  }

  /** The triangle nearest to a point, of those that a walk from `start` reaches. */
  follow(x: number, y: number, z: number, start: number): number {
    const { across, visits, waiting, weights } = this;
    const { mesh } = this.surface;
    const visit = ++this.visit;
    let best = start;
    let least = distanceToTriangle(mesh, start, x, y, z);
    visits[start] = visit;
    waiting[0] = start;
    waiting[1] = least;
    for (let depth = 2; depth > 0; ) {
      const distance = waiting[--depth];
      const triangle = waiting[--depth];
      if (distance > SLACK * least) continue;
      const bottom = depth;
      for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const next = across[side];
        if (visits[next] === visit) continue;
        visits[next] = visit;
        const toNext = distanceToTriangle(mesh, next, x, y, z);
        if (toNext < least) {
          least = toNext;
          best = next;
        }
        // The nearest neighbour is taken first.
        let at = depth;
        for (; at > bottom && waiting[at - 1] < toNext; at -= 2) {
          waiting[at] = waiting[at - 2];
          waiting[at + 1] = waiting[at - 1];
        }
        waiting[at] = next;
        waiting[at + 1] = toNext;
        depth += 2;
      }
    }
    distanceToTriangle(mesh, best, x, y, z);
    weights[0] = 1 - closest.s - closest.t;
    weights[1] = closest.s;
    weights[2] = closest.t;
    this.place.fill(0);
    for (let k = 0; k < 3; k++)
      for (let axis = 0; axis < 3; axis++)
        this.place[axis] += weights[k] * mesh.positions[3 * mesh.indices[3 * best + k] + axis];
    return best;
  }
}
