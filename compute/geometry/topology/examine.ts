import type { Job } from '../../core/job.ts';
import { enclosedVolume } from '../enclosed-volume.ts';
import { inBatches } from './batches.ts';
import { DEFECT } from './defects.ts';
import { DisjointSets } from './disjoint-sets.ts';
import { partsOf } from './parts.ts';
import { type Connectivity, standsForEdge } from './surface.ts';
import { areaOf, nextCorner, previousCorner } from './triangles.ts';

/** In the order in which a report lists them. */
export type HealthReport = {
  closed: boolean;
  manifold: boolean;
  oriented: boolean;
  parts: number;
  /** Summed over the parts. Null unless the mesh is manifold and oriented. */
  genus: number | null;
  /** Negative for a mesh that is inside out. Null unless the triangles bound a solid. */
  volume: number | null;
  area: number;
  euler: number;
  borderEdges: number;
  nonManifoldEdges: number;
  nonManifoldVertices: number;
  misorientedEdges: number;
  degenerateFaces: number;
};

type Mark = (point: number, defect: number) => void;

/** A surface's health, and the defect at each vertex. */
export async function examine(job: Job, surface: Connectivity): Promise<{ report: HealthReport; defects: Uint8Array }> {
  const { pointOfVertex, points, collapsed } = surface;
  const defects = new Uint8Array(pointOfVertex.length);
  const mark: Mark = (point, defect) => {
    defects[point] = Math.max(defects[point], defect);
  };
  const edges = await examineEdges(job, surface, mark);
  const fans = await examineFans(job, surface, mark);
  const flatFaces = await countFlatFaces(job, surface, mark);
  const { areas } = await partsOf(job, surface);
  for (const point of collapsed) mark(point, DEFECT.degenerate);
  for (let vertex = 0; vertex < defects.length; vertex++) defects[vertex] = defects[pointOfVertex[vertex]];

  const manifold = edges.nonManifold + fans.nonManifold === 0;
  const oriented = edges.misoriented === 0;
  const euler = fans.points - edges.all + points.length / 3;
  const report: HealthReport = {
    closed: edges.border === 0 && points.length > 0,
    manifold,
    oriented,
    parts: areas.length,
    genus: manifold && oriented ? areas.length - (euler + edges.borderLoops) / 2 : null,
    volume: edges.unbalanced === 0 ? enclosedVolume(surface.mesh) : null,
    area: areas.reduce((sum, area) => sum + area, 0),
    euler,
    borderEdges: edges.border,
    nonManifoldEdges: edges.nonManifold,
    nonManifoldVertices: fans.nonManifold,
    misorientedEdges: edges.misoriented,
    degenerateFaces: flatFaces + collapsed.length / 3,
  };
  return { report, defects };
}

type EdgeCounts = Record<'all' | 'border' | 'borderLoops' | 'nonManifold' | 'misoriented' | 'unbalanced', number>;

async function examineEdges(job: Job, surface: Connectivity, mark: Mark): Promise<EdgeCounts> {
  const { points, nextOnEdge } = surface;
  const counts = { all: 0, border: 0, borderLoops: 0, nonManifold: 0, misoriented: 0, unbalanced: 0 };
  const borders = new DisjointSets(surface.pointOfVertex.length);
  await inBatches(job, 'Checking edges', points.length, (first, end) => {
    for (let side = first; side < end; side++) {
      if (!standsForEdge(surface, side)) continue;
      let sides = 1;
      // Sides that run this way, less those that run back.
      let balance = 1;
      for (let other = nextOnEdge[side]; other !== side; other = nextOnEdge[other], sides++)
        balance += points[other] === points[side] ? 1 : -1;
      counts.all++;
      if (sides === 2 && balance === 0) continue;
      const [from, to] = [points[side], points[nextCorner(side)]];
      if (balance !== 0) counts.unbalanced++;
      if (Math.abs(balance) > 1) counts.misoriented++;
      if (sides > 2) counts.nonManifold++;
      if (sides === 1) counts.border++;
      if (sides === 1 && !borders.join(from, to)) counts.borderLoops++;
      const defect = sides === 1 ? DEFECT.border : sides === 2 ? DEFECT.misoriented : DEFECT.nonManifold;
      mark(from, defect);
      mark(to, defect);
    }
  });
  return counts;
}

/** A fan is the triangles round a point that edges join. A point with two is where surfaces only touch. */
async function examineFans(
  job: Job,
  { points, nextOnEdge, pointOfVertex }: Connectivity,
  mark: Mark,
): Promise<{ points: number; nonManifold: number }> {
  const counts = { points: 0, nonManifold: 0 };
  const fansAt = new Uint8Array(pointOfVertex.length);
  const isReached = new Uint8Array(points.length);
  const waiting: number[] = [];
  const reachAcross = (side: number, point: number): void => {
    const other = nextOnEdge[side];
    const corner = points[other] === point ? other : nextCorner(other);
    if (isReached[corner]) return;
    isReached[corner] = 1;
    waiting.push(corner);
  };
  await inBatches(job, 'Checking vertices', points.length, (first, end) => {
    for (let start = first; start < end; start++) {
      if (isReached[start]) continue;
      const point = points[start];
      isReached[start] = 1;
      for (let corner: number | undefined = start; corner !== undefined; corner = waiting.pop()) {
        reachAcross(corner, point);
        reachAcross(previousCorner(corner), point);
      }
      if (fansAt[point] === 0) counts.points++;
      if (fansAt[point] === 1) {
        counts.nonManifold++;
        mark(point, DEFECT.nonManifold);
      }
      fansAt[point] = Math.min(2, fansAt[point] + 1);
    }
  });
  return counts;
}

async function countFlatFaces(job: Job, { mesh, points }: Connectivity, mark: Mark): Promise<number> {
  let count = 0;
  await inBatches(job, 'Measuring', points.length / 3, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      if (areaOf(mesh, triangle) > 0) continue;
      count++;
      for (let k = 0; k < 3; k++) mark(points[3 * triangle + k], DEFECT.degenerate);
    }
  });
  return count;
}
