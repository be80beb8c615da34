import {
  type Consumer,
  findVisibility,
  type VisibilityOptions,
} from '../../compute/algorithms/visibility/visibility.ts';
import type { Job } from '../../compute/core/job.ts';
import { StageClock } from '../../compute/core/stage-clock.ts';
import { getBlob } from '../../compute/core/store.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { GpuSession } from '../../compute/gpu/session.ts';

/** For each camera, how often it is said to see each point, in source order. */
export async function seenBy(
  job: Job,
  cloud: CloudData,
  cameras: CameraData,
  device?: Gpu,
  options?: VisibilityOptions,
) {
  const sourceIndices = await getBlob(job.store, cloud.sourceIndices, Uint32Array);
  const seen = cameras.cameras.map(() => new Uint8Array(cloud.pointCount));
  const see: Consumer['see'] = async ({ chunk: { first, count }, visibilities }) => {
    for (const { cameraView, mask } of visibilities)
      for (let i = 0; i < count; i++) seen[cameraView.index][sourceIndices[first + i]] += (mask[i >> 5] >>> i) & 1;
  };
  const find = (gpu?: GpuSession) =>
    findVisibility({ job, gpu, clock: new StageClock(), units: 'm', up: 'z' }, cloud, cameras, [{ see }], options);
  await (device ? GpuSession.run(device, find) : find());
  return seen;
}
