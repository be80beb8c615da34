import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import type { Mesh } from '../mesh.ts';
import { firstAtSamePosition } from '../weld.ts';
import { inBatches } from './batches.ts';
import { closedUp, nextCorner, withoutTriangles } from './triangles.ts';

/** Ends a linked list. */
export const NONE = -1;
const STAGE = 'Finding edges';

/** A mesh's connectivity across its seams. A point is the first of the vertices at one position. */
export interface Connectivity {
  /** Without the collapsed triangles, which have no place in the connectivity. */
  mesh: Mesh;
  /** Three points for each triangle that had two corners at one position. */
  collapsed: Uint32Array;
  pointOfVertex: Uint32Array;
  /** The point at each corner of `mesh`. */
  points: Uint32Array;
  /** The sides that lie on one edge form a ring. A side on a border is its own successor. */
  nextOnEdge: Int32Array;
}

export type WeldedSurface = Omit<Connectivity, 'nextOnEdge'>;

export async function connectivityOf(job: Job, whole: Mesh): Promise<Connectivity> {
  return linked(job, await weldedOf(job, whole));
}

export async function linked(job: Job, welded: WeldedSurface): Promise<Connectivity> {
  return { ...welded, nextOnEdge: await linkSides(job, welded.points, welded.pointOfVertex.length) };
}

export async function weldedOf(job: Job, whole: Mesh): Promise<WeldedSurface> {
  await job.advance(STAGE, 0);
  const pointOfVertex = firstAtSamePosition(whole.positions);
  const { indices } = whole;
  const allPoints = new Uint32Array(indices.length);
  const isCollapsed = new Uint8Array(allPoints.length / 3);
  const collapsed = new TripleList(Uint32Array);
  await inBatches(job, STAGE, isCollapsed.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      const a = pointOfVertex[indices[3 * triangle]];
      const b = pointOfVertex[indices[3 * triangle + 1]];
      const c = pointOfVertex[indices[3 * triangle + 2]];
      allPoints[3 * triangle] = a;
      allPoints[3 * triangle + 1] = b;
      allPoints[3 * triangle + 2] = c;
      if (a !== b && b !== c && c !== a) continue;
      isCollapsed[triangle] = 1;
      collapsed.push(a, b, c);
    }
  });
  const mesh = withoutTriangles(whole, isCollapsed);
  const points = mesh === whole ? allPoints : closedUp(allPoints, 3, isCollapsed);
  return { mesh, collapsed: collapsed.toArray(), pointOfVertex, points };
}

/** Lists the sides under their lower point, then joins those of each list that share their higher point too. */
export async function linkSides(job: Job, points: Uint32Array, pointCount: number): Promise<Int32Array> {
  const firstSide = new Int32Array(pointCount).fill(NONE);
  const next = new Int32Array(points.length);
  await inBatches(job, STAGE, points.length, (first, end) => {
    for (let side = first; side < end; side++) {
      const low = Math.min(points[side], points[nextCorner(side)]);
      next[side] = firstSide[low];
      firstSide[low] = side;
    }
  });
  const lastLow = new Int32Array(pointCount).fill(NONE);
  const ringTo = new Int32Array(pointCount);
  await inBatches(job, STAGE, pointCount, (first, end) => {
    for (let low = first; low < end; low++) {
      for (let side = firstSide[low], following = NONE; side !== NONE; side = following) {
        following = next[side];
        const high = Math.max(points[side], points[nextCorner(side)]);
        if (lastLow[high] === low) {
          next[side] = next[ringTo[high]];
          next[ringTo[high]] = side;
        } else {
          lastLow[high] = low;
          ringTo[high] = side;
          next[side] = side;
        }
      }
    }
  });
  return next;
}

/** The other side on an edge of exactly two triangles, or `NONE`. */
export function twinOf({ nextOnEdge }: Pick<Connectivity, 'nextOnEdge'>, side: number): number {
  const other = nextOnEdge[side];
  return other !== side && nextOnEdge[other] === side ? other : NONE;
}

/** True for one side of each edge: a ring climbs from side to side, and steps down only once. */
export function standsForEdge({ nextOnEdge }: Pick<Connectivity, 'nextOnEdge'>, side: number): boolean {
  return nextOnEdge[side] <= side;
}
