import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import type { Column } from '../../geometry/attribute.ts';
import { withCoordinates } from '../../geometry/build-mesh.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { keepPoints } from '../../geometry/cloud/keep-points.ts';
import { compactMesh, loadCoordinates, loadMesh, type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { sequence } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import type { Region } from './region.ts';

/** The part that is inside the region (1) or outside it (0), and its size. Undefined if there is none. */
type Cutter = (side: number) => Promise<{ data: MeshData | CloudData; count: number } | undefined>;

export function cloudCutter(job: Job, cloud: CloudData, region: Region): Cutter {
  return async (side) => {
    const data = await keepPoints(job, cloud, async (chunk) => {
      const marks = region.mark(await readExactPoints(job.store, cloud, chunk));
      return side === 1 ? marks : marks.map((mark) => 1 - mark);
    });
    return data.pointCount > 0 ? { data, count: data.pointCount } : undefined;
  };
}

/** A triangle goes with its centre. */
export async function meshCutter(job: Job, data: MeshData, region: Region): Promise<Cutter> {
  const mesh = await loadMesh(job.store, data);
  const { indices, triangleMaterials } = mesh;
  const positions = await loadCoordinates(job.store, data);
  const centres = new Float64Array(indices.length);
  // The exact coordinates of a wide mesh go through the compaction as one more column.
  const exact: Column[] = data.coordinates
    ? [{ name: 'exact', type: 'float64', components: 3, bytes: bytesOf(positions) }]
    : [];
  for (let at = 0; at < indices.length; at += 3) {
    for (let axis = 0; axis < 3; axis++)
      centres[at + axis] =
        (positions[3 * indices[at] + axis] +
          positions[3 * indices[at + 1] + axis] +
          positions[3 * indices[at + 2] + axis]) /
        3;
  }
  const marks = region.mark(centres);
  return async (side) => {
    await job.advance('Selecting', side / 2);
    const kept = sequence(marks.length).filter((triangle) => marks[triangle] === side);
    if (kept.length === 0) return undefined;
    const part = compactMesh({
      ...mesh,
      columns: [...mesh.columns, ...exact],
      indices: new Uint32Array(gather(bytesOf(indices), 12, kept).buffer),
      triangleMaterials: triangleMaterials && new Uint16Array(gather(bytesOf(triangleMaterials), 2, kept).buffer),
    });
    const [points] = part.columns.splice(mesh.columns.length);
    const stored = await storeMesh(job.store, part);
    return {
      data: points ? await withCoordinates(job.store, stored, new Float64Array(points.bytes.buffer)) : stored,
      count: kept.length,
    };
  };
}
