import type { Job } from '../core/job.ts';
import { type BlobRef, putBlob } from '../core/store.ts';
import type { CloudData } from '../geometry/cloud/cloud.ts';
import type { MeshData } from '../geometry/mesh.ts';
import type { Vec3 } from '../geometry/vector.ts';
import { type CloudStyle, sampleCloud } from './cloud-sample.ts';
import { type MeshCopy, type MeshStyle, makeMeshCopy } from './mesh-copy.ts';

export type DisplayStyle = CloudStyle & MeshStyle;

/** What the viewport needs beyond a layer's own data. It reads these blobs once and releases them. */
export interface DisplayCopy extends MeshCopy {
  sample?: { origin: Vec3; spacing: number; positions: BlobRef };
}

export async function makeDisplayCopy(job: Job, data: MeshData | CloudData, style: DisplayStyle): Promise<DisplayCopy> {
  if (data.kind === 'mesh') return makeMeshCopy(job, data, style);
  const { origin, spacing, positions, colors, histogram } = await sampleCloud(job, data, style);
  return {
    colors: await putBlob(job.store, colors),
    histogram,
    sample: { origin, spacing, positions: await putBlob(job.store, positions) },
  };
}
