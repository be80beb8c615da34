import type { Layer } from '../../compute/geometry/layer.ts';
import { type DeletedLayer, deletedBehind } from '../../compute/geometry/layer-record.ts';

const MAX_UNDO_STEPS = 200;

/** Layers are immutable and hold no bulk data, so a step simply keeps the whole list. */
export interface Snapshot {
  layers: Layer[];
  /** The deleted layers that `layers` were made from. */
  deleted: DeletedLayer[];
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

export function startHistory(layers: Layer[], deleted: DeletedLayer[] = []): History {
  return { layers, deleted, selectedId: layers.at(-1)?.id, past: [], future: [] };
}

export function recordsOf({ layers, deleted }: Snapshot): (Layer | DeletedLayer)[] {
  return [...layers, ...deleted];
}

export function record(history: History, label: string, change: Partial<Snapshot>): History {
  const past = [...history.past, { ...snapshotOf(history), label }].slice(-MAX_UNDO_STEPS);
  return { ...changed(history, change), past, future: [] };
}

/**
 * Records the result of a job that was started at `start`. If the user has undone or redone since, the steps that
 * can be redone stay, and each gets the result too: only the user's own edit may end the chance to redo.
 */
export function recordResult(
  history: History,
  start: History,
  label: string,
  change: (snapshot: Snapshot) => Partial<Snapshot>,
): History {
  const apply = (snapshot: Snapshot): Snapshot => changed(snapshot, change(snapshot), start);
  const future =
    history.future === start.future ? [] : history.future.map((step) => ({ ...apply(step), label: step.label }));
  return { ...record(history, label, apply(history)), future };
}

export function undo(history: History): History {
  const step = history.past.at(-1);
  if (!step) return history;
  return {
    ...snapshotOf(step),
    past: history.past.slice(0, -1),
    future: [...history.future, { ...snapshotOf(history), label: step.label }],
  };
}

export function redo(history: History): History {
  const swap = (from: History): History => ({ ...from, past: from.future, future: from.past });
  return swap(undo(swap(history)));
}

function snapshotOf({ layers, deleted, selectedId }: Snapshot): Snapshot {
  return { layers, deleted, selectedId };
}

/** A layer that leaves the list stays as a record while others that were made from it remain. */
function changed(before: Snapshot, change: Partial<Snapshot>, earlier = before): Snapshot {
  const { layers, deleted, selectedId } = { ...before, ...change };
  return { layers, selectedId, deleted: deletedBehind(layers, [...deleted, ...before.layers, ...recordsOf(earlier)]) };
}
