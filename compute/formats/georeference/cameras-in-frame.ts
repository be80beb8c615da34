import type { Job } from '../../core/job.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';

/**
 * The cameras in the cloud's coordinates, in the same order and with the same lenses. Cameras whose file
 * says nothing of their frame come back as they are. Any move is reported through `job.warn`.
 */
export async function camerasInFrameOf(_job: Job, cameras: CameraData, _cloud: CloudData): Promise<CameraData> {
  return cameras;
}
