import type { CameraData } from '../../../compute/geometry/camera.ts';
import type { Layer, LayerData } from '../../../compute/geometry/layer.ts';
import { placeCameras } from '../../../compute/tools/place-cameras/declaration.ts';
import type { ToolResult } from '../../../compute/tools/run-tool.ts';
import { addLayers, useDocument } from '../../document/document.ts';
import { askTool, resultLayers } from '../../document/tool-actions.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

export type CameraLayer = Layer & { data: CameraData };

export function isCameraLayer(layer: Layer): layer is CameraLayer {
  return layer.data.kind === 'cameras';
}

/** The cloud that cameras are taken to be looking at. */
export function shownCloud(layers: Layer[]): Layer | undefined {
  return layers.findLast(({ data, visible }) => visible && data.kind === 'cloud');
}

const answers = new WeakMap<LayerData, WeakMap<LayerData, Promise<ToolResult | undefined>>>();

/** What Place cameras gives for this cloud. Undefined if the cameras are in its coordinates already. */
export async function moveToCloud(layer: CameraLayer, cloud: Layer | undefined): Promise<ToolResult | undefined> {
  if (!cloud || !layer.data.frame) return undefined;
  const byCloud = answers.get(layer.data) ?? new WeakMap();
  answers.set(layer.data, byCloud);
  const ask = async (): Promise<ToolResult | undefined> => {
    let moved: ToolResult | undefined;
    await askTool(placeCameras, [layer, cloud], {}, (result) => {
      if (result.report.facts.move !== 'none') moved = result;
    });
    return moved;
  };
  if (!byCloud.has(cloud.data)) byCloud.set(cloud.data, ask());
  return byCloud.get(cloud.data);
}

/** The layer itself if it lies by the cloud that is shown; otherwise a placed copy, which takes its place in the view. */
export async function layerByCloud(layer: CameraLayer): Promise<CameraLayer> {
  const start = useDocument.getState();
  const cloud = shownCloud(start.layers);
  const result = await moveToCloud(layer, cloud);
  const { layers } = useDocument.getState();
  if (!cloud || !result || !layers.some(({ id }) => id === layer.id)) return layer;
  const earlier = layers.filter(isCameraLayer).find(({ data }) => data === result.data);
  if (earlier) return earlier;
  const made = resultLayers(placeCameras, [layer, cloud], result);
  const [placed] = addLayers(start, `Place ${layer.name}`, made, {
    inputs: [layer, cloud],
    isCovered: ({ id }) => id === layer.id,
  });
  if (!placed) return layer;
  viewer.fit([cloud, placed]);
  return placed as CameraLayer;
}
