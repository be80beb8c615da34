// How the editor shows every kind of data.
import { Boxes, Camera, Grip, type LucideIcon, Pyramid, Spline } from 'lucide-react';
import type { DisplayCopy } from '../../compute/display/display-copy.ts';
import { needsMeshCopy } from '../../compute/display/mesh-copy.ts';
import type { DataOfKind, Layer, LayerData, LayerKind } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { runJob } from '../jobs/jobs.ts';
import { buildCameraObject } from './camera-object.ts';
import { buildCloudObject } from './cloud-object.ts';
import { buildCurveObject } from './curve-object.ts';
import type { LayerObject, MeshOptions, ObjectOrder } from './layer-object.ts';
import { buildMeshObject } from './mesh-object.ts';
import { buildVoxelObject } from './voxel-object.ts';

interface KindView<Data extends LayerData> {
  icon: LucideIcon;
  /** Undefined if it was cancelled, or if the job that prepares it failed and has said so. */
  build(order: ObjectOrder<Data>): Promise<LayerObject | undefined> | LayerObject;
  /** What the object is built again for, besides its data and colouring. */
  buildKey?(layer: Layer, options: MeshOptions): string;
  /** What the Properties panel calls colouring by no attribute, where that is not "Plain". */
  uncolored?(data: Data): string | undefined;
  /** Whether eye-dome lighting shades it. */
  isUnlit?: boolean;
}

const VIEWS: { [Kind in LayerKind]: KindView<DataOfKind<Kind>> } = {
  mesh: {
    icon: Pyramid,
    build: buildMesh,
    buildKey: (_, { hasWireframe, shading }) => `${hasWireframe} ${shading}`,
    uncolored: ({ materials }) => materials && 'Materials',
  },
  cloud: { icon: Grip, build: buildCloudObject, buildKey: ({ up }) => up, uncolored: () => 'Height', isUnlit: true },
  voxels: { icon: Boxes, build: buildVoxelObject },
  cameras: { icon: Camera, build: buildCameraObject },
  curves: { icon: Spline, build: buildCurveObject },
};

export function viewOf({ kind }: LayerData): KindView<LayerData> {
  return VIEWS[kind];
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
