import type { Job } from '../core/job.ts';
import { type BlobRef, putBlob } from '../core/store.ts';
import type { CloudData } from '../geometry/cloud/cloud.ts';
import type { MeshData } from '../geometry/mesh.ts';
import type { Vec3 } from '../geometry/vector.ts';
import { type CloudStyle, sampleCloud } from './cloud-sample.ts';
import { meshColors } from './mesh-colors.ts';

/** What the viewport needs beyond a layer's own data. It reads these blobs once and releases them. */
export interface DisplayCopy {
  /** Red, green and blue bytes. */
  colors?: BlobRef;
  sample?: { origin: Vec3; spacing: number; positions: BlobRef };
}

export async function makeDisplayCopy(job: Job, data: MeshData | CloudData, style: CloudStyle): Promise<DisplayCopy> {
  if (data.kind === 'mesh') {
    const colors = await meshColors(job.store, data, style.colorBy);
    return { colors: colors && (await putBlob(job.store, colors)) };
  }
  const { origin, spacing, positions, colors } = await sampleCloud(job, data, style);
  return {
    colors: await putBlob(job.store, colors),
    sample: { origin, spacing, positions: await putBlob(job.store, positions) },
  };
}
