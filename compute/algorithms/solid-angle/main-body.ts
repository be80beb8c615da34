import type { Job } from '../../core/job.ts';
import { putBlob } from '../../core/store.ts';
import { counted } from '../../core/wording.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { type Extent, extentOfMesh, trianglesOfBody } from '../../geometry/extent.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';

/** In diagonals of the body. A speck beyond this adds nothing that can be measured to a view from near the body. */
const FAR = 8;

export interface MainBody {
  /** Its shape alone, without far strays. */
  mesh: MeshData;
  extent: Extent;
  /** A default that goes by a subject's radius takes no more than this, since a nearer stray widens that radius. */
  radiusLimit: number;
}

/** The mesh without strays that lie so far off that they would set the search's size. */
export async function mainBodyOf(job: Job, data: MeshData): Promise<MainBody> {
  const shape = await loadMeshShape(job.store, data);
  const extent = extentOfMesh(shape);
  if (diagonalOf(data.bounds) <= FAR * extent.diagonal || extent.strays === 0)
    return { mesh: data, extent, radiusLimit: extent.strays > 0 ? extent.diagonal / 2 : Infinity };
  job.warn(`left out ${counted(extent.strays, 'stray triangle')} far from the rest`);
  const indices = trianglesOfBody(shape);
  const { origin, positions, vertexCount } = data;
  const mesh: MeshData = {
    kind: 'mesh',
    origin,
    bounds: extent.bounds,
    vertexCount,
    triangleCount: indices.length / 3,
    positions,
    indices: await putBlob(job.store, indices),
    attributes: [],
  };
  return { mesh, extent, radiusLimit: Infinity };
}
