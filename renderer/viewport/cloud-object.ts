import { Points, ShaderMaterial } from 'three';
import { getBlob } from '../../compute/core/store.ts';
import type { DisplayCopy } from '../../compute/display/display-copy.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { layerStore } from '../bridge.ts';
import { withDisplayCopy } from './display-job.ts';
import { geometryOf, type LayerObject, type ObjectOrder, placed } from './layer-object.ts';
import pointFragment from './shaders/points.frag.glsl?raw';
import pointVertex from './shaders/points.vert.glsl?raw';

export function buildCloudObject(order: ObjectOrder<CloudData>): Promise<LayerObject | undefined> {
  return withDisplayCopy(order, buildCloud);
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
