import { COMMANDS, type CommandId } from '../../electron/contract/commands.ts';
import { bridge } from '../bridge.ts';
import {
  type DocumentState,
  deleteLayer,
  hasUnsavedChanges,
  projectName,
  selectedLayer,
  useDocument,
} from '../document/document.ts';
import { exportLayer, mayDiscardDocument, newProject, openPaths, saveProject } from '../document/file-actions.ts';
import { redo, undo } from '../document/history.ts';
import { findAdapter } from '../jobs/settings.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { toggleView, wipePairOf } from '../viewport/view-settings.ts';
import { resetLayout } from './dock-layout.ts';

type Action = () => unknown;

/** What each command would do now; undefined for one that does not apply. */
export function actionsFor(state: DocumentState): Record<CommandId, Action | undefined> {
  const layer = selectedLayer(state);
  const visible = state.layers.filter((candidate) => candidate.visible);
  const canSave = state.layers.length > 0 || hasUnsavedChanges(state);
  const when = (applies: boolean, action: Action): Action | undefined => (applies ? action : undefined);
  return {
    newProject,
    open: async () => openPaths(await bridge.chooseFiles()),
    openCameras: async () => openPaths([(await bridge.choosePath('folder')) ?? []].flat()),
    save: when(canSave, () => saveProject(state.path)),
    saveAs: when(canSave, () => saveProject()),
    exportLayer: layer && (() => exportLayer(layer)),
    close: async () => (await mayDiscardDocument()) && bridge.closeWindow(),
    undo: when(state.past.length > 0, () => useDocument.setState(undo)),
    redo: when(state.future.length > 0, () => useDocument.setState(redo)),
    deleteLayer: layer && (() => deleteLayer(layer)),
    fitAll: when(visible.length > 0, () => viewer.frame(visible, true)),
    fitLayer: layer && (() => viewer.frame([layer], true)),
    wireframe: when(
      state.layers.some(({ data }) => data.kind === 'mesh'),
      () => toggleView('hasWireframe'),
    ),
    wipe: wipePairOf(state) && (() => toggleView('isWiping')),
    resetLayout,
  };
}

export function runCommand(id: CommandId): void {
  actionsFor(useDocument.getState())[id]?.();
}

function runMenuCommand(id: CommandId): void {
  const { activeElement } = document;
  const isTyping = activeElement instanceof HTMLInputElement && activeElement.type === 'text';
  if ((id === 'undo' || id === 'redo') && isTyping && document.execCommand(id)) return;
  runCommand(id);
}

/** Keeps the title and the menus in step with the document, and carries out what the menus ask. */
export function connectWindow(): void {
  const publish = (state: DocumentState): void => {
    const actions = actionsFor(state);
    void bridge.setWindowState({
      title: `${hasUnsavedChanges(state) ? '• ' : ''}${projectName(state)} – Meshwright`,
      hasUnsavedChanges: hasUnsavedChanges(state),
      enabledCommands: (Object.keys(COMMANDS) as CommandId[]).filter((id) => actions[id]),
    });
  };
  publish(useDocument.getState());
  useDocument.subscribe(publish);
  bridge.on('command', runMenuCommand);
  void findAdapter();
}
