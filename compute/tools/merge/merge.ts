import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { grouped } from '../../core/wording.ts';
import { type CameraData, MAX_CAMERAS } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { joinClouds } from '../../geometry/cloud/join-clouds.ts';
import { joinMeshes } from '../../geometry/join-meshes.ts';
import { KINDS } from '../../geometry/kinds.ts';
import type { LayerData } from '../../geometry/layer.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { merge } from './declaration.ts';

export const run: ToolFunction<typeof merge> = async ({ job }, { layers }) => {
  if (layers.length < 2) throw new UsageError('merging takes two or more layers');
  const other = layers.find(({ kind }) => kind !== layers[0].kind);
  if (other) throw new InputError(`${KINDS[layers[0].kind].name} cannot be merged with ${KINDS[other.kind].name}`);
  return { data: await joined(job, layers), report: { merged: layers.length } };
};

async function joined(job: Job, layers: LayerData[]): Promise<LayerData> {
  if (layers[0].kind === 'mesh') return joinMeshes(job, layers as MeshData[]);
  return layers[0].kind === 'cloud'
    ? joinClouds(job, layers as CloudData[])
    : (layers as CameraData[]).reduce(joinCameras);
}

function joinCameras(a: CameraData, b: CameraData): CameraData {
  if (JSON.stringify(a.frame) !== JSON.stringify(b.frame))
    throw new InputError('the camera sets are in different frames; place each by the cloud first');
  if (a.cameras.length + b.cameras.length > MAX_CAMERAS)
    throw new InputError(`that is more than ${grouped(MAX_CAMERAS)} cameras, which is the limit`);
  const added = b.cameras.map((camera) => ({ ...camera, lens: camera.lens + a.lenses.length }));
  const addedModels = (b.sparseModels ?? []).map((model) => ({
    ...model,
    firstCamera: model.firstCamera + a.cameras.length,
    firstLens: model.firstLens + a.lenses.length,
  }));
  const sparseModels = [...(a.sparseModels ?? []), ...addedModels];
  return {
    ...a,
    lenses: [...a.lenses, ...b.lenses],
    cameras: [...a.cameras, ...added],
    ...(sparseModels.length > 0 && { sparseModels }),
  };
}
