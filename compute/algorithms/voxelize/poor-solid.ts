import type { Job } from '../../core/job.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import { MAX_GRID_SIDE, type VoxelData } from '../../geometry/voxel-grid.ts';
import type { ClosedMesh } from '../repair/close-mesh.ts';

/** Caps of more than this fraction of the mesh's own area are more guess than repair. */
const MAX_CAP_FRACTION = 0.5;
/** A mesh this thin on average, in voxels, is missed by enough centres to fall apart. */
const LEAST_THICKNESS = 0.5;

function areasOf(closed: ClosedMesh): { ownArea: number; capArea: number } {
  const normal = new Float64Array(3);
  let ownArea = 0;
  let capArea = 0;
  for (let triangle = 0; 3 * triangle < closed.indices.length; triangle++) {
    if (triangle < closed.ownTriangles) ownArea += areaVector(closed, triangle, normal) / 2;
    else capArea += areaVector(closed, triangle, normal) / 2;
  }
  return { ownArea, capArea };
}

/** Says where a solid is not what the user may take it for. */
export function warnOfPoorSolid(job: Job, closed: ClosedMesh, { dims, voxelSize, voxelCount }: VoxelData): void {
  const { ownArea, capArea } = areasOf(closed);
  // A plate's thickness is twice its volume over its area.
  const thickness = (2 * closed.volume) / (ownArea + capArea || 1) / Math.min(...voxelSize);
  if (voxelCount === 0 || thickness < LEAST_THICKNESS) {
    const resolution = Math.max(2 * Math.max(...dims), Math.ceil((2 * Math.max(...dims)) / thickness));
    const state =
      voxelCount === 0 ? 'no voxel has its centre inside the mesh' : 'much of the mesh is thinner than a voxel';
    const cure =
      resolution <= MAX_GRID_SIDE
        ? `use a resolution of ${resolution} or more, or add`
        : 'no grid is fine enough for it, so use';
    job.warn(`${state}; ${cure} the surface's voxels`);
  } else warnOfCapArea(job, capArea, ownArea);
}

export function isFarFromClosed(closed: ClosedMesh): boolean {
  if (closed.openEdges === 0) return false;
  const { ownArea, capArea } = areasOf(closed);
  return capArea > MAX_CAP_FRACTION * ownArea;
}

export function warnOfCaps(job: Job, closed: ClosedMesh): void {
  const { ownArea, capArea } = areasOf(closed);
  warnOfCapArea(job, capArea, ownArea);
}

export function warnOfCapArea(job: Job, capArea: number, ownArea: number): void {
  if (capArea > MAX_CAP_FRACTION * ownArea) {
    job.warn('the mesh is far from closed, so much of the solid is bounded by caps that span its openings');
  }
}
