import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshPhongMaterial,
  Points,
  ShaderMaterial,
  Sphere,
} from 'three';
import { getBlob } from '../../compute/core/store.ts';
import { cameraLines } from '../../compute/display/camera-lines.ts';
import { PLAIN_COLORS, type Rgb } from '../../compute/display/colors.ts';
import type { DisplayCopy } from '../../compute/display/display-copy.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { layerStore } from '../bridge.ts';
import { holdingBlobs } from '../document/blob-lifetimes.ts';
import { runJob } from '../jobs/jobs.ts';
import { type LayerObject, placed } from './layer-object.ts';
import pointFragment from './shaders/points.frag.glsl?raw';
import pointVertex from './shaders/points.vert.glsl?raw';
import { buildVoxelObject } from './voxel-object.ts';

export interface BuildOptions {
  maxPoints: number;
  signal: AbortSignal;
}

/** Undefined if it was cancelled, or if the job that prepares it failed and has said so. */
export function buildLayerObject(layer: Layer, options: BuildOptions): Promise<LayerObject | undefined> {
  const { data } = layer;
  return holdingBlobs(data, () => {
    if (data.kind === 'cameras') return buildCameras(data);
    if (data.kind === 'voxels') return buildVoxelObject(data, colorOf(PLAIN_COLORS.voxels));
    if (data.kind === 'mesh' && !layer.colorBy) return buildMesh(data, {});
    return fromDisplayCopy(layer, data, options);
  });
}

export function colorOf([red, green, blue]: Rgb): Color {
  return new Color(red / 255, green / 255, blue / 255);
}

async function fromDisplayCopy(
  { name, colorBy, up }: Layer,
  data: MeshData | CloudData,
  { maxPoints, signal }: BuildOptions,
): Promise<LayerObject | undefined> {
  let built: LayerObject | undefined;
  const use = async (copy: DisplayCopy): Promise<void> => {
    built = await (data.kind === 'mesh' ? buildMesh(data, copy) : buildCloud(copy));
  };
  await runJob({
    title: `Show ${name}`,
    request: { kind: 'display', data, style: { colorBy, up, maxPoints } },
    use,
    isChore: true,
    signal,
  });
  return built;
}

function geometryOf(positions: Float32Array): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  geometry.boundingSphere = new Sphere();
  return geometry;
}

async function addColors(geometry: BufferGeometry, { colors }: DisplayCopy): Promise<void> {
  if (colors)
    geometry.setAttribute('color', new BufferAttribute(await getBlob(layerStore, colors, Uint8Array), 3, true));
}

async function buildMesh(mesh: MeshData, copy: DisplayCopy): Promise<LayerObject> {
  const geometry = geometryOf(await getBlob(layerStore, mesh.positions, Float32Array));
  geometry.setIndex(new BufferAttribute(await getBlob(layerStore, mesh.indices, Uint32Array), 1));
  await addColors(geometry, copy);
  const material = new MeshPhongMaterial({
    color: copy.colors ? 0xffffff : colorOf(PLAIN_COLORS.mesh),
    vertexColors: copy.colors !== undefined,
    specular: 0x181818,
    flatShading: true,
    side: DoubleSide,
  });
  return placed(new Mesh(geometry, material), mesh.origin);
}

async function buildCloud(copy: DisplayCopy): Promise<LayerObject | undefined> {
  if (!copy.sample) return undefined;
  const geometry = geometryOf(await getBlob(layerStore, copy.sample.positions, Float32Array));
  await addColors(geometry, copy);
  const uniforms = { spacing: { value: copy.sample.spacing }, viewHeight: { value: 1 } };
  const points = new Points(
    geometry,
    new ShaderMaterial({ uniforms, vertexShader: pointVertex, fragmentShader: pointFragment, vertexColors: true }),
  );
  points.onBeforeRender = (renderer) => {
    uniforms.viewHeight.value = renderer.domElement.height;
  };
  return placed(points, copy.sample.origin);
}

function buildCameras(cameras: CameraData): LayerObject {
  const { origin, positions } = cameraLines(cameras);
  return placed(
    new LineSegments(geometryOf(positions), new LineBasicMaterial({ color: colorOf(PLAIN_COLORS.cameras) })),
    origin,
  );
}
