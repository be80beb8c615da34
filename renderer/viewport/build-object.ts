import type { DisplayCopy } from '../../compute/display/display-copy.ts';
import { needsMeshCopy } from '../../compute/display/mesh-copy.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { holdingBlobs } from '../jobs/blob-lifetimes.ts';
import { runJob } from '../jobs/jobs.ts';
import { buildCameraObject } from './camera-object.ts';
import { buildCloudObject } from './cloud-object.ts';
import { buildCurveObject } from './curve-object.ts';
import type { LayerObject, ObjectOrder } from './layer-object.ts';
import { buildMeshObject } from './mesh-object.ts';
import { buildVoxelObject } from './voxel-object.ts';

/** Undefined if it was cancelled, or if the job that prepares it failed and has said so. */
export function buildLayerObject(order: ObjectOrder): Promise<LayerObject | undefined> {
  const { data } = order;
  return holdingBlobs(data, async () => {
    switch (data.kind) {
      case 'mesh':
        return buildMesh({ ...order, data });
      case 'cloud':
        return buildCloudObject({ ...order, data });
      case 'voxels':
        return buildVoxelObject({ ...order, data });
      case 'cameras':
        return buildCameraObject({ ...order, data });
      case 'curves':
        return buildCurveObject({ ...order, data });
    }
  });
}

async function buildMesh(order: ObjectOrder<MeshData>): Promise<LayerObject | undefined> {
  const { layer, data, signal, maxTextureSide, hasWireframe, shading } = order;
  const style = { colorBy: layer.colorBy, up: layer.up, hasWireframe, shading };
  if (!needsMeshCopy(data, style)) return buildMeshObject(data, {}, maxTextureSide);
  let built: LayerObject | undefined;
  const use = async (copy: DisplayCopy): Promise<void> => {
    built = { ...(await buildMeshObject(data, copy, maxTextureSide)), histogram: copy.histogram };
  };
  await runJob({
    title: `Show ${layer.name}`,
    request: { kind: 'display', data, style },
    use,
    isBackground: true,
    signal,
  });
  return built;
}
