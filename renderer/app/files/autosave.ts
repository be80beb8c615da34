import { describeError } from '../../../compute/core/errors.ts';
import { bridge } from '../../bridge.ts';
import { hasUnsavedChanges, useDocument } from '../../document/document.ts';
import { holdingBlobs } from '../../jobs/blob-lifetimes.ts';
import { notify } from '../../jobs/notices.ts';
import { presentProject, switchTo } from './project-actions.ts';

/** A run of changes, as from a slider, is kept once in this many milliseconds. */
const AUTOSAVE_DELAY = 1000;

/** Brings back the work that a crash left unsaved, and from then on keeps all unsaved work against the next. */
export async function startAutosave(): Promise<void> {
  const recovered = await bridge
    .recover()
    .catch((error: unknown) => notify('error', `Unsaved work could not be recovered: ${describeError(error)}`));
  if (recovered) {
    await holdingBlobs(recovered, () => switchTo(recovered));
    useDocument.setState({ savedLayers: [] });
    notify('warning', 'Meshwright did not close properly. Your unsaved work has been recovered; save it to keep it.');
  }
  let timer: ReturnType<typeof setTimeout> | undefined;
  useDocument.subscribe((state, before) => {
    if (state.layers === before.layers && state.savedLayers === before.savedLayers) return;
    if (!hasUnsavedChanges(state)) keep();
    else timer ??= setTimeout(keep, AUTOSAVE_DELAY);
  });

  function keep(): void {
    clearTimeout(timer);
    timer = undefined;
    const project = hasUnsavedChanges(useDocument.getState()) ? presentProject() : undefined;
    holdingBlobs(project, () => bridge.autosave(project)).catch((error: unknown) =>
      notify('warning', `Autosave failed: ${describeError(error)}`),
    );
  }
}
