import type { Layer } from '../../../compute/geometry/layer.ts';
import { changeLayer, useDocument } from '../../document/document.ts';
import { useTools } from '../../panels/tools/tool-state.ts';
import { isSameSet } from './camera-state.ts';
import { type CameraLayer, isCameraLayer } from './placing.ts';

/** Its own, or else that of a copy of it that lies elsewhere. */
function chosenFolder(layers: Layer[], { id, data }: CameraLayer): string | undefined {
  const copies = layers.filter((layer) => layer.photoFolder && isCameraLayer(layer) && isSameSet(layer.data, data));
  return (copies.find((copy) => copy.id === id) ?? copies.at(-1))?.photoFolder;
}

/** The one that was chosen for these cameras, or else Colorize's: in its form, or in its latest step. Empty if none. */
export function usePhotoFolder(layer: CameraLayer): string {
  const inForm = useTools(({ forms }) => forms.colorize?.entries?.images);
  const inStep = useDocument(({ layers }) =>
    layers
      .map(({ made }) => made.type === 'tool' && made.tool === 'colorize' && made.parameters.images)
      .findLast(Boolean),
  );
  return useDocument(({ layers }) => chosenFolder(layers, layer)) ?? String(inForm || inStep || '');
}

export function setPhotoFolder({ id, name }: CameraLayer, photoFolder: string): void {
  if (photoFolder) changeLayer(`Choose the photo folder of ${name}`, id, { photoFolder });
}
