// How the editor shows every kind of data.

import { Boxes, Camera, Grip, type LucideIcon, Map as MapIcon, Pyramid, Spline } from 'lucide-react';
import type { DisplayCopy, DisplayStyle } from '../../compute/display/display-copy.ts';
import { needsMeshCopy } from '../../compute/display/mesh-copy.ts';
import type { DataOfKind, Layer, LayerData, LayerKind } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { runJob } from '../jobs/jobs.ts';
import { buildCameraObject } from './camera-object.ts';
import { buildCloudObject } from './cloud-object.ts';
import { buildCurveObject } from './curve-object.ts';
import type { LayerObject, MeshOptions, ObjectOrder } from './layer-object.ts';
import { buildMeshObject } from './mesh-object.ts';
import { buildRasterObject } from './raster-object.ts';
import { buildScanObject, isDrawnAsPlanes } from './slices/scan-object.ts';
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
  voxels: {
    icon: Boxes,
    build: (order) => (isDrawnAsPlanes(order.layer) ? buildScanObject : buildVoxelObject)(order),
    buildKey: (layer) => String(isDrawnAsPlanes(layer)),
  },
  cameras: { icon: Camera, build: buildCameraObject },
  curves: { icon: Spline, build: buildCurveObject },
  raster: {
    icon: MapIcon,
    build: (order) => buildFromCopy(order, (copy) => buildRasterObject(order.data, copy)),
    uncolored: () => 'Shaded relief',
  },
};

export function viewOf({ kind }: LayerData): KindView<LayerData> {
  return VIEWS[kind];
}

function buildMesh(order: ObjectOrder<MeshData>): Promise<LayerObject | undefined> {
  const { data, maxTextureSide } = order;
  const build = (copy: DisplayCopy): Promise<LayerObject> => buildMeshObject(data, copy, maxTextureSide);
  return needsMeshCopy(data, styleOf(order)) ? buildFromCopy(order, build) : build({});
}

function styleOf({ layer: { colorBy, up }, hasWireframe, shading }: ObjectOrder): DisplayStyle {
  return { colorBy, up, hasWireframe, shading };
}

async function buildFromCopy(
  order: ObjectOrder,
  build: (copy: DisplayCopy) => Promise<LayerObject | undefined>,
): Promise<LayerObject | undefined> {
  const { layer, data, signal } = order;
  let built: LayerObject | undefined;
  await runJob({
    title: `Show ${layer.name}`,
    request: { kind: 'display', data, style: styleOf(order) },
    async use(copy) {
      const object = await build(copy);
      built = object && { ...object, histogram: copy.histogram };
    },
    isBackground: true,
    signal,
  });
  return built;
}
