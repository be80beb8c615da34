import { create } from 'zustand';
import { labelOf } from '../../compute/display/fact-text.ts';
import { stemOf } from '../../compute/formats/io/paths.ts';
import { unusedName } from '../../compute/geometry/attribute.ts';
import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import { type History, record, startHistory } from './history.ts';

export interface DocumentState extends History {
  /** Changes when another project takes this one's place, so that late results are not added to it. */
  id: string;
  path: string | undefined;
  savedLayers: Layer[];
}

function documentOf(layers: Layer[], path?: string): DocumentState {
  return { ...startHistory(layers), id: crypto.randomUUID(), path, savedLayers: layers };
}

export const useDocument = create<DocumentState>(() => documentOf([]));

export function replaceDocument(layers: Layer[], path?: string): void {
  useDocument.setState(documentOf(layers, path));
}

export function hasUnsavedChanges({ layers, savedLayers }: DocumentState): boolean {
  return layers !== savedLayers && layers.length + savedLayers.length > 0;
}

export function projectName({ path }: DocumentState): string {
  return path ? stemOf(path) : 'Untitled';
}

export function selectedLayer({ layers, selectedId }: DocumentState): Layer | undefined {
  return layers.find(({ id }) => id === selectedId);
}

export function selectLayer(selectedId: string): void {
  useDocument.setState({ selectedId });
}

export type NewLayer = Omit<Layer, 'id' | 'visible'> & { visible?: boolean };

/** One undo step. Layers that the new ones would be drawn on top of are hidden in the same step. */
export function addLayers(label: string, added: NewLayer[], isCovered?: (layer: Layer) => boolean): Layer[] {
  const state = useDocument.getState();
  const layers = state.layers.map((layer) => (isCovered?.(layer) ? { ...layer, visible: false } : layer));
  for (const layer of added)
    layers.push({ visible: true, ...layer, name: unusedName(layer.name, layers, ' '), id: crypto.randomUUID() });
  const result = layers.slice(state.layers.length);
  useDocument.setState(record(state, label, { layers, selectedId: result[0].id }));
  return result;
}

export function changeLayer(
  label: string,
  id: string,
  change: Partial<Pick<Layer, 'name' | 'visible' | 'colorBy' | 'units' | 'up' | 'isUpGuessed' | 'photoFolder'>>,
): void {
  useDocument.setState((state) =>
    record(state, label, {
      layers: state.layers.map((layer) => (layer.id === id ? { ...layer, ...change } : layer)),
      selectedId: state.selectedId,
    }),
  );
}

/** Changes of the same settings in a row, as from a slider, are one undo step. */
export function changeLook({ id, name }: Layer, change: ParameterValues): void {
  const label = `Change the ${Object.keys(change)
    .map((setting) => labelOf(setting).toLowerCase())
    .join(', ')} of ${name}`;
  useDocument.setState((state) => {
    const layers = state.layers.map((layer) =>
      layer.id === id ? { ...layer, look: { ...layer.look, ...change } } : layer,
    );
    const continues = state.past.at(-1)?.label === label && state.future.length === 0;
    return continues ? { layers } : record(state, label, { layers, selectedId: state.selectedId });
  });
}

export function deleteLayer({ id, name }: Layer): void {
  useDocument.setState((state) => {
    const layers = state.layers.filter((layer) => layer.id !== id);
    const neighbour = layers[state.layers.findIndex((layer) => layer.id === id)] ?? layers.at(-1);
    return record(state, `Delete ${name}`, { layers, selectedId: neighbour?.id });
  });
}
