import type { CameraData } from '../../../compute/geometry/camera.ts';
import type { Layer, LayerData } from '../../../compute/geometry/layer.ts';
import { placeCameras } from '../../../compute/tools/place-cameras/declaration.ts';
import { askTool } from '../../document/tool-actions.ts';

export type CameraLayer = Layer & { data: CameraData };

export function isCameraLayer(layer: Layer): layer is CameraLayer {
  return layer.data.kind === 'cameras';
}

/** The cloud that cameras are taken to be looking at. */
export function shownCloud(layers: Layer[]): Layer | undefined {
  return layers.findLast(({ data, visible }) => visible && data.kind === 'cloud');
}

const answers = new WeakMap<LayerData, WeakMap<LayerData, Promise<CameraData | undefined>>>();

/** The cameras in the cloud's coordinates, as the tools take them. Undefined if they are there already. */
export async function movedToCloud(layer: CameraLayer, cloud: Layer | undefined): Promise<CameraData | undefined> {
  if (!cloud || !layer.data.frame) return undefined;
  const byCloud = answers.get(layer.data) ?? new WeakMap();
  answers.set(layer.data, byCloud);
  const ask = async (): Promise<CameraData | undefined> => {
    let moved: CameraData | undefined;
    await askTool(placeCameras, [layer, cloud], {}, ({ data, report }) => {
      if (report.facts.move !== 'none') moved = data as CameraData;
    });
    return moved;
  };
  if (!byCloud.has(cloud.data)) byCloud.set(cloud.data, ask());
  return byCloud.get(cloud.data);
}
