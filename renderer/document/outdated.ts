// A job's result reaches the document late, when the layers that it was made from may have changed.
import { attributesOf, type Layer, type LayerData, type Provenance } from '../../compute/geometry/layer.ts';
import {
  type DeletedLayer,
  inputIdsOf,
  isLayer,
  type LayerRecord,
  signatureOf,
  withAncestors,
} from '../../compute/geometry/layer-record.ts';
import { recordsOf, type Snapshot } from './history.ts';

const INPUT_CHANGED = 'a layer that it was made from has changed since';

/** What a layer becomes when its step is run again. */
export interface Remade extends Pick<Layer, 'made' | 'colorBy'> {
  /** Absent if the step failed. The layer then keeps its data. */
  data?: LayerData;
  /** The layers that the run was given. */
  inputs?: Layer[];
  /** The step as it was when it was run again. If the user has changed it since, that change stands. */
  replaces?: Provenance;
}

export function withProblem(made: Provenance, problem: string): Provenance {
  return made.type === 'tool' ? { ...made, problem } : made;
}

/** Marked out of date if one of the `inputs` that it was made from has other data among `layers`. */
export function checkedAgainst<T extends LayerRecord>(record: T, inputs: Layer[], layers: LayerRecord[]): T {
  const hasChanged = inputs.some(({ id, data }) =>
    layers.some((other) => other.id === id && isLayer(other) && other.data !== data),
  );
  return hasChanged ? outdated(record) : record;
}

/** Puts remade layers in their places, and marks out of date whatever else was made from them. */
export function withRemade(snapshot: Snapshot, remade: Map<string, Remade>): Partial<Snapshot> {
  const changed = new Map<string, LayerRecord>();
  for (const record of withAncestors(recordsOf(snapshot), [])) {
    const fresh = remade.get(record.id);
    if (fresh && (!fresh.replaces || settingsOf(fresh.replaces) === settingsOf(record.made))) {
      const present = snapshot.layers.map((layer) => changed.get(layer.id) ?? layer);
      changed.set(record.id, checkedAgainst(replaced(record, fresh), fresh.inputs ?? [], present));
    } else if (inputIdsOf(record).some((id) => changed.has(id))) changed.set(record.id, outdated(record));
  }
  return {
    layers: snapshot.layers.map((layer) => (changed.get(layer.id) as Layer | undefined) ?? layer),
    deleted: snapshot.deleted.map((layer) => (changed.get(layer.id) as DeletedLayer | undefined) ?? layer),
  };
}

function outdated<T extends LayerRecord>(record: T): T {
  return { ...record, made: withProblem(record.made, INPUT_CHANGED) };
}

function replaced(record: LayerRecord, { made, data, colorBy }: Remade): LayerRecord | Layer | DeletedLayer {
  if (!data) return { ...record, made };
  if (!isLayer(record)) return { ...record, made, signature: signatureOf(data) };
  const keepsColor = attributesOf(data).some(({ name }) => name === record.colorBy);
  return { ...record, made, data, colorBy: keepsColor ? record.colorBy : colorBy };
}

function settingsOf(made: Provenance): string {
  return JSON.stringify(made.type === 'tool' && made.parameters);
}
