import type { UpAxis } from '../../compute/geometry/frame.ts';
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
import { exportLayer, exportRecipe, saveScreenshot } from '../document/export-actions.ts';
import { openPaths, openTiles } from '../document/file-actions.ts';
import { redo, undo } from '../document/history.ts';
import { isStoppedBy } from '../document/leaving.ts';
import { mayDiscardDocument, newProject, saveProject } from '../document/project-actions.ts';
import { toggleMeasuring, useMeasuring } from '../features/measure/measuring.ts';
import { type JobEntry, useJobs } from '../jobs/jobs.ts';
import { findAdapter } from '../jobs/settings.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { viewFrom } from '../viewport/standard-views.ts';
import {
  sidePairOf,
  toggleView,
  useViewSettings,
  type ViewSettings,
  type ViewSwitch,
  wipePairOf,
} from '../viewport/view-settings.ts';
import { resetLayout } from './dock-layout.ts';
import { usePalette } from './palette-state.ts';
import { toggleTheme, usePreferences } from './preferences.ts';

/** What a command would do now. */
export interface Action {
  run: () => unknown;
  isOn?: boolean;
}

/** Undefined for a command that does not apply. */
export function actionsFor(state: DocumentState): Record<CommandId, Action | undefined> {
  const layer = selectedLayer(state);
  const visible = state.layers.filter((candidate) => candidate.visible);
  const canSave = state.layers.length > 0 || hasUnsavedChanges(state);
  const settings = useViewSettings.getState();
  const [hasMesh, hasCloud] = ['mesh', 'cloud'].map((kind) => state.layers.some(({ data }) => data.kind === kind));
  const when = (applies: unknown, run: () => unknown, isOn?: boolean): Action | undefined =>
    applies ? { run, isOn } : undefined;
  const inView = (run: () => unknown, isOn?: boolean): Action | undefined => when(visible.length > 0, run, isOn);
  const toggle = (setting: ViewSwitch, applies: unknown = visible.length > 0): Action | undefined =>
    when(applies, () => toggleView(setting), settings[setting]);
  const shade = (shading: ViewSettings['shading']): Action | undefined =>
    when(hasMesh, () => useViewSettings.setState({ shading }), settings.shading === shading);
  const turnUp = (up: UpAxis): Action | undefined =>
    inView(() => viewer.frame(visible.map((other) => ({ ...other, up }))), viewer.viewpoint.up === up);
  return {
    newProject: { run: newProject },
    open: { run: async () => openPaths(await bridge.chooseFiles()) },
    openTiles: { run: async () => openTiles(await bridge.chooseFiles()) },
    openFolder: { run: async () => openPaths([(await bridge.choosePath('folder')) ?? []].flat()) },
    save: when(canSave, () => saveProject(state.path)),
    saveAs: when(canSave, () => saveProject()),
    savePacked: when(
      state.layers.some(({ made }) => made.type === 'file' && made.fingerprint),
      () => saveProject(undefined, true),
    ),
    exportLayer: layer && { run: () => exportLayer(layer) },
    exportRecipe: layer && when(layer.made.type === 'tool', () => exportRecipe(layer)),
    screenshot: inView(saveScreenshot),
    close: { run: async () => (await mayDiscardDocument('close')) && bridge.closeWindow() },
    undo: when(state.past.length > 0, () => useDocument.setState(undo)),
    redo: when(state.future.length > 0, () => useDocument.setState(redo)),
    deleteLayer: layer && { run: () => deleteLayer(layer) },
    palette: { run: () => usePalette.setState({ isOpen: true }) },
    measure: inView(toggleMeasuring, useMeasuring.getState().isOn),
    fitAll: inView(() => viewer.frame(visible, true)),
    fitLayer: layer && { run: () => viewer.frame([layer], true) },
    viewFront: inView(() => viewFrom('Front')),
    viewBack: inView(() => viewFrom('Back')),
    viewLeft: inView(() => viewFrom('Left')),
    viewRight: inView(() => viewFrom('Right')),
    viewTop: inView(() => viewFrom('Top')),
    viewBottom: inView(() => viewFrom('Bottom')),
    orthographic: toggle('isOrthographic'),
    upY: turnUp('y'),
    upZ: turnUp('z'),
    textured: shade('textured'),
    shaded: shade('shaded'),
    flat: shade('flat'),
    wireframe: toggle('hasWireframe', hasMesh),
    eyeDome: toggle('hasEyeDome', hasCloud),
    grid: toggle('hasGrid'),
    sections: toggle('hasSections'),
    wipe: toggle('isWiping', wipePairOf(state) ?? false),
    sideBySide: toggle('isSideBySide', sidePairOf(state) ?? false),
    lightTheme: { run: toggleTheme, isOn: usePreferences.getState().theme === 'light' },
    resetLayout: { run: resetLayout },
  };
}

export function runCommand(id: CommandId): void {
  actionsFor(useDocument.getState())[id]?.run();
  // A menu flips its own tick when clicked, even if nothing changed.
  publishWindowState();
}

export function shortcutOf(id: CommandId): string | undefined {
  return COMMANDS[id].accelerator?.replace('CmdOrCtrl', navigator.platform.startsWith('Mac') ? 'Cmd' : 'Ctrl');
}

function runMenuCommand(id: CommandId): void {
  const { activeElement } = document;
  const isTyping = activeElement instanceof HTMLInputElement && activeElement.type === 'text';
  if ((id === 'undo' || id === 'redo') && isTyping && document.execCommand(id)) return;
  // A name that is being typed counts once its field is left.
  if (isTyping && /^(save|export|close|newProject)/.test(id)) activeElement.blur();
  runCommand(id);
}

function hasJobs({ jobs }: { jobs: JobEntry[] }): boolean {
  return jobs.some((job) => isStoppedBy('close', job));
}

function publishWindowState(): void {
  const state = useDocument.getState();
  const actions = actionsFor(state);
  const ids = Object.keys(COMMANDS) as CommandId[];
  const { theme } = usePreferences.getState();
  document.documentElement.dataset.theme = theme;
  void bridge.setWindowState({
    title: `${hasUnsavedChanges(state) ? '• ' : ''}${projectName(state)} – Meshwright`,
    hasUnsavedChanges: hasUnsavedChanges(state),
    hasJobs: hasJobs(useJobs.getState()),
    enabledCommands: ids.filter((id) => actions[id]),
    checkedCommands: ids.filter((id) => actions[id]?.isOn),
    theme,
  });
}

/** Keeps the title and the menus in step with the document, and carries out what the menus ask. */
export function connectWindow(): void {
  publishWindowState();
  // Deferred, so that the view has followed the same change.
  for (const store of [useDocument, useViewSettings, useMeasuring])
    store.subscribe(() => queueMicrotask(publishWindowState));
  useJobs.subscribe((state, before) => hasJobs(state) !== hasJobs(before) && queueMicrotask(publishWindowState));
  bridge.on('command', runMenuCommand);
  void findAdapter().then(() => viewer.start());
}
