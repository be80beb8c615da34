import type { Job } from '../../core/job.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { loadCoordinates, loadMesh, type MeshData } from '../../geometry/mesh.ts';
import { pieceStorer } from '../../geometry/mesh-pieces.ts';
import { sequence } from '../../geometry/records.ts';
import type { OutlineRegion } from './region.ts';

/** The part that is inside the region (1) or outside it (0), and its size. Undefined if there is none. */
type Cutter = (side: number) => Promise<{ data: MeshData | CloudData; count: number } | undefined>;

export function cloudCutter(job: Job, cloud: CloudData, region: OutlineRegion): Cutter {
  return async (side) => {
    const data = await keepPoints(job, cloud, async (chunk) => {
      const marks = region.mark(await readExactPoints(job.store, cloud, chunk));
      return side === 1 ? marks : marks.map((mark) => 1 - mark);
    });
    return data.pointCount > 0 ? { data, count: data.pointCount } : undefined;
  };
}

/** A triangle goes with its centre. */
export async function meshCutter(job: Job, data: MeshData, region: OutlineRegion): Promise<Cutter> {
  const mesh = await loadMesh(job.store, data);
  const { indices } = mesh;
  const positions = await loadCoordinates(job.store, data);
  const centres = new Float64Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    for (let axis = 0; axis < 3; axis++)
      centres[at + axis] =
        (positions[3 * indices[at] + axis] +
          positions[3 * indices[at + 1] + axis] +
          positions[3 * indices[at + 2] + axis]) /
        3;
  }
  const marks = region.mark(centres);
  const storePiece = await pieceStorer(job.store, data, mesh);
  return async (side) => {
    await job.advance('Selecting', side / 2);
    const kept = sequence(marks.length).filter((triangle) => marks[triangle] === side);
    return kept.length === 0 ? undefined : { data: await storePiece(kept), count: kept.length };
  };
}
