import { LineBasicMaterial, LineSegments, Points, ShaderMaterial } from 'three';
import { getBlob } from '../../compute/core/store.ts';
import { cameraLines } from '../../compute/display/camera-lines.ts';
import { PLAIN_COLORS } from '../../compute/display/colors.ts';
import type { DisplayCopy, DisplayStyle } from '../../compute/display/display-copy.ts';
import { needsMeshCopy } from '../../compute/display/mesh-copy.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { layerStore } from '../bridge.ts';
import { holdingBlobs } from '../document/blob-lifetimes.ts';
import { runJob } from '../jobs/jobs.ts';
import { colorOf, geometryOf, type LayerObject, placed } from './layer-object.ts';
import { buildMeshObject } from './mesh-object.ts';
import pointFragment from './shaders/points.frag.glsl?raw';
import pointVertex from './shaders/points.vert.glsl?raw';
import { buildVoxelObject } from './voxel-object.ts';

export interface DrawOptions {
  maxPoints: number;
  maxTextureSide: number;
  hasWireframe: boolean;
}

/** Undefined if it was cancelled, or if the job that prepares it failed and has said so. */
export function buildLayerObject(
  { name, data, colorBy, up }: Layer,
  { maxPoints, maxTextureSide, hasWireframe }: DrawOptions,
  signal: AbortSignal,
): Promise<LayerObject | undefined> {
  const style: DisplayStyle = { colorBy, up, maxPoints, hasWireframe };
  return holdingBlobs(data, async () => {
    if (data.kind === 'cameras') return buildCameras(data);
    if (data.kind === 'voxels') return buildVoxelObject(data, colorOf(PLAIN_COLORS.voxels));
    if (data.kind === 'mesh' && !needsMeshCopy(data, style)) return buildMeshObject(data, {}, maxTextureSide);
    let built: LayerObject | undefined;
    const use = async (copy: DisplayCopy): Promise<void> => {
      built = await (data.kind === 'mesh' ? buildMeshObject(data, copy, maxTextureSide) : buildCloud(copy));
      if (built) built.histogram = copy.histogram;
    };
    await runJob({ title: `Show ${name}`, request: { kind: 'display', data, style }, use, isChore: true, signal });
    return built;
  });
}

async function buildCloud({ sample, colors }: DisplayCopy): Promise<LayerObject | undefined> {
  if (!sample || !colors) return undefined;
  const geometry = geometryOf(
    await getBlob(layerStore, sample.positions, Float32Array),
    await getBlob(layerStore, colors, Uint8Array),
  );
  const uniforms = { spacing: { value: sample.spacing }, viewHeight: { value: 1 } };
  const points = new Points(
    geometry,
    new ShaderMaterial({ uniforms, vertexShader: pointVertex, fragmentShader: pointFragment, vertexColors: true }),
  );
  points.onBeforeRender = (renderer) => {
    uniforms.viewHeight.value = renderer.domElement.height;
  };
  return placed(points, sample.origin);
}

function buildCameras(cameras: CameraData): LayerObject {
  const { origin, positions } = cameraLines(cameras);
  return placed(
    new LineSegments(geometryOf(positions), new LineBasicMaterial({ color: colorOf(PLAIN_COLORS.cameras) })),
    origin,
  );
}
