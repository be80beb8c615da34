import type { Layer } from '../../compute/geometry/layer.ts';

const MAX_UNDO_STEPS = 200;

/** Layers are immutable and hold no bulk data, so a step simply keeps the whole list. */
export interface Snapshot {
  layers: Layer[];
  selectedId: string | undefined;
}

export interface Step extends Snapshot {
  /** The edit between this snapshot and the one next nearer the present. */
  label: string;
}

export interface History extends Snapshot {
  past: Step[];
  future: Step[];
}

export function startHistory(layers: Layer[]): History {
  return { layers, selectedId: layers.at(-1)?.id, past: [], future: [] };
}

export function record({ layers, selectedId, past }: History, label: string, next: Snapshot): History {
  return { ...next, past: [...past, { label, layers, selectedId }].slice(-MAX_UNDO_STEPS), future: [] };
}

export function undo(history: History): History {
  const { layers, selectedId, past, future } = history;
  const step = past.at(-1);
  if (!step) return history;
  return {
    layers: step.layers,
    selectedId: step.selectedId,
    past: past.slice(0, -1),
    future: [...future, { label: step.label, layers, selectedId }],
  };
}

export function redo(history: History): History {
  const swap = (from: History): History => ({ ...from, past: from.future, future: from.past });
  return swap(undo(swap(history)));
}
