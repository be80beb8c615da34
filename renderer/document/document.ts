import { create } from 'zustand';
import { counted } from '../../compute/core/wording.ts';
import { labelOf } from '../../compute/display/fact-text.ts';
import { stemOf } from '../../compute/formats/io/paths.ts';
import { unusedName } from '../../compute/geometry/attribute.ts';
import type { Layer, ParameterValues } from '../../compute/geometry/layer.ts';
import type { DeletedLayer } from '../../compute/geometry/layer-record.ts';
import { retainBlobs } from '../jobs/blob-lifetimes.ts';
import { type History, record, recordResult, type Snapshot, startHistory } from './history.ts';
import { checkedAgainst } from './outdated.ts';

export interface DocumentState extends History {
  /** Changes when another project takes this one's place, so that late results are not added to it. */
  id: string;
  path: string | undefined;
  savedLayers: Layer[];
  /** How often the user has chosen another layer, so that a late result does not take the selection from that choice. */
  selections: number;
  /** The layers that were chosen together, in the order of choosing. They count while the selected one is among them. */
  groupIds: string[];
}

function documentOf(layers: Layer[], deleted?: DeletedLayer[], path?: string): DocumentState {
  const id = crypto.randomUUID();
  return { ...startHistory(layers, deleted), id, path, savedLayers: layers, selections: 0, groupIds: [] };
}

/** The open project: its layers, the selection and the undo history. */
export const useDocument = create<DocumentState>(() => documentOf([]));

useDocument.subscribe(
  retainBlobs(() => {
    const state = useDocument.getState();
    return [state, ...state.past, ...state.future].flatMap(({ layers }) => layers.map(({ data }) => data));
  }),
);

export function replaceDocument(layers: Layer[], deleted?: DeletedLayer[], path?: string): void {
  useDocument.setState(documentOf(layers, deleted, path));
}

export function hasUnsavedChanges({ layers, savedLayers }: DocumentState): boolean {
  return layers !== savedLayers && layers.length + savedLayers.length > 0;
}

export function projectName({ path }: DocumentState): string {
  return path ? stemOf(path) : 'Untitled';
}

export function selectedLayer({ layers, selectedId }: Snapshot): Layer | undefined {
  return layers.find(({ id }) => id === selectedId);
}

/** The selected layer, and any that were chosen with it. */
export function selectedLayers({ layers, selectedId, groupIds }: DocumentState): Layer[] {
  const ids = groupIds.includes(selectedId ?? '') ? groupIds : [selectedId];
  return ids.flatMap((id) => layers.filter((layer) => layer.id === id));
}

export function selectLayer(selectedId: string, groupIds: string[] = []): void {
  useDocument.setState((state) => ({
    selectedId,
    groupIds,
    selections: state.selections + Number(selectedId !== state.selectedId),
  }));
}

export type NewLayer = Omit<Layer, 'id' | 'visible'> & { visible?: boolean };

/** Records a job's result as one undo step. `start` is the document as it was when the job began. */
export function commitResult(
  start: DocumentState,
  label: string,
  change: (snapshot: Snapshot) => Partial<Snapshot>,
): void {
  useDocument.setState((state) => (state.id === start.id ? recordResult(state, start, label, change) : state));
}

interface Sources {
  /** The layers that the new ones were made from, as the job was given them. */
  inputs?: Layer[];
  /** Whether the new layers would be drawn on top of this one, which is then hidden in the same step. */
  isCovered?: (layer: Layer) => boolean;
}

/** Adds a job's results as one undo step, and returns them. There are none if another project is open by now. */
export function addLayers(
  start: DocumentState,
  label: string,
  made: NewLayer[],
  { inputs = [], isCovered }: Sources = {},
): Layer[] {
  const state = useDocument.getState();
  if (state.id !== start.id) return [];
  const named = [state, ...(state.future === start.future ? [] : state.future)].flatMap(({ layers }) => layers);
  const added: Layer[] = [];
  for (const layer of made)
    added.push({
      visible: true,
      ...layer,
      name: unusedName(layer.name, [...named, ...added], ' '),
      id: crypto.randomUUID(),
    });
  commitResult(start, label, (snapshot) => ({
    layers: [
      ...snapshot.layers.map((layer) => (isCovered?.(layer) ? { ...layer, visible: false } : layer)),
      ...added.map((layer) => checkedAgainst(layer, inputs, snapshot.layers)),
    ],
    selectedId: (state.selections !== start.selections && snapshot.selectedId) || added[0].id,
  }));
  return added;
}

export function changeLayer(
  label: string,
  id: string,
  change: Partial<Pick<Layer, 'name' | 'visible' | 'colorBy' | 'units' | 'up' | 'isUpGuessed' | 'photoFolder'>>,
): void {
  useDocument.setState((state) =>
    record(state, label, {
      layers: state.layers.map((layer) => (layer.id === id ? { ...layer, ...change } : layer)),
    }),
  );
}

/** Edits one layer. Edits with the same label in a row, as from a slider, are one undo step. */
export function adjustLayer(label: string, id: string, edit: (layer: Layer) => Layer): void {
  useDocument.setState((state) => {
    const layers = state.layers.map((layer) => (layer.id === id ? edit(layer) : layer));
    const continues = state.past.at(-1)?.label === label && state.future.length === 0;
    return continues ? { layers } : record(state, label, { layers });
  });
}

export function changeStyle({ id, name }: Layer, change: ParameterValues): void {
  const settings = Object.keys(change).map((setting) => labelOf(setting).toLowerCase());
  adjustLayer(`Change the ${settings.join(', ')} of ${name}`, id, (layer) => ({
    ...layer,
    style: { ...layer.style, ...change },
  }));
}

function namesOf(layers: Layer[]): string {
  return layers.length === 1 ? layers[0].name : counted(layers.length, 'layer');
}

export function showLayers(chosen: Layer[], visible: boolean): void {
  useDocument.setState((state) =>
    record(state, `${visible ? 'Show' : 'Hide'} ${namesOf(chosen)}`, {
      layers: state.layers.map((layer) => (chosen.some(({ id }) => id === layer.id) ? { ...layer, visible } : layer)),
    }),
  );
}

export function deleteLayers(chosen: Layer[]): void {
  useDocument.setState((state) => {
    const isChosen = (layer: Layer): boolean => chosen.some(({ id }) => id === layer.id);
    const layers = state.layers.filter((layer) => !isChosen(layer));
    if (layers.length === state.layers.length) return state;
    const neighbour = layers[state.layers.findIndex(isChosen)] ?? layers.at(-1);
    return record(state, `Delete ${namesOf(chosen)}`, {
      layers,
      selectedId: layers.some(({ id }) => id === state.selectedId) ? state.selectedId : neighbour?.id,
    });
  });
}
