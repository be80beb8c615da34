import type { Job } from '../../core/job.ts';
import { sequence } from '../../geometry/records.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { partsOf } from '../../geometry/topology/parts.ts';
import { NONE, type Surface, standsForEdge } from '../../geometry/topology/surface.ts';
import { areaOf, previousCorner, triangleOf, withoutTriangles } from '../../geometry/topology/triangles.ts';
import type { Repair } from './repair.ts';

const STAGE = 'Finding duplicates';
/** A part with more than this share of its area back to back is a two-sided sheet, of which one side must stay. */
const MAX_FIN_SHARE = 0.5;

/** Of the triangles on the same three points keeps the first, or none if they are a fin or an inner wall. */
export async function dropDuplicates(job: Job, surface: Surface): Promise<Repair> {
  const { mesh, points, nextOnEdge } = surface;
  const originals = sequence(points.length / 3);
  // For an original: how many on its points face its way, less how many face the other.
  const balances = new Int32Array(originals.length).fill(1);
  const lastEdgeFacing = new Int32Array(surface.pointOfVertex.length).fill(NONE);
  const firstSideFacing = new Int32Array(lastEdgeFacing.length);
  const isDropped = new Uint8Array(originals.length);
  await inBatches(job, STAGE, points.length, (first, end) => {
    for (let edge = first; edge < end; edge++) {
      if (!standsForEdge(surface, edge)) continue;
      let side = edge;
      do {
        side = nextOnEdge[side];
        const apex = points[previousCorner(side)];
        const triangle = triangleOf(side);
        if (lastEdgeFacing[apex] !== edge) {
          lastEdgeFacing[apex] = edge;
          firstSideFacing[apex] = side;
        } else if (!isDropped[triangle]) {
          isDropped[triangle] = 1;
          originals[triangle] = triangleOf(firstSideFacing[apex]);
          balances[originals[triangle]] += points[side] === points[firstSideFacing[apex]] ? 1 : -1;
        }
      } while (side !== edge);
    }
  });
  if (balances.includes(0)) await dropFins(job, surface, (triangle) => balances[originals[triangle]] === 0, isDropped);
  const kept = withoutTriangles(mesh, isDropped);
  return { mesh: kept, count: (points.length - kept.indices.length) / 3 };
}

/**
 * Scans have fins, and solids that touch have walls, of triangles back to back. Keeping one side would leave a
 * flap, so both go, unless the surface needs one: then an odd number of triangles meet at the patch's rim.
 */
async function dropFins(
  job: Job,
  surface: Surface,
  isBackToBack: (triangle: number) => boolean,
  isDropped: Uint8Array,
): Promise<void> {
  const { mesh, nextOnEdge } = surface;
  const { partOfTriangle, areas } = await partsOf(job, surface);
  const patches = new DisjointSets(isDropped.length);
  const isNeeded = new Uint8Array(isDropped.length);
  await inBatches(job, STAGE, nextOnEdge.length, (first, end) => {
    for (let edge = first; edge < end; edge++) {
      if (!standsForEdge(surface, edge)) continue;
      let [side, sides, member] = [edge, 0, NONE];
      do {
        side = nextOnEdge[side];
        sides++;
        if (!isBackToBack(triangleOf(side))) continue;
        if (member === NONE) member = triangleOf(side);
        patches.join(member, triangleOf(side));
      } while (side !== edge);
      if (member !== NONE && sides % 2 === 1) isNeeded[member] = 1;
    }
  });
  const finAreas = new Float64Array(areas.length);
  for (let triangle = 0; triangle < isDropped.length; triangle++) {
    if (!isBackToBack(triangle)) continue;
    isNeeded[patches.find(triangle)] |= isNeeded[triangle];
    finAreas[partOfTriangle[triangle]] += areaOf(mesh, triangle);
  }
  for (let triangle = 0; triangle < isDropped.length; triangle++) {
    const part = partOfTriangle[triangle];
    if (isBackToBack(triangle) && !isNeeded[patches.find(triangle)] && finAreas[part] <= MAX_FIN_SHARE * areas[part])
      isDropped[triangle] = 1;
  }
}
