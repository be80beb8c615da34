import { BACKGROUND, type Rgb } from '../../compute/display/colors.ts';
import type { UpAxis } from '../../compute/geometry/frame.ts';
import { COMMANDS, type CommandId } from '../../electron/contract/commands.ts';
import { bridge } from '../bridge.ts';
import {
  type DocumentState,
  deleteLayers,
  hasUnsavedChanges,
  projectName,
  selectedLayer,
  selectedLayers,
  useDocument,
} from '../document/document.ts';
import { redo, undo } from '../document/history.ts';
import { isStoppedBy } from '../document/leaving.ts';
import { exportReport } from '../document/reports.ts';
import { type JobEntry, useJobs } from '../jobs/job-state.ts';
import { findAdapter } from '../jobs/jobs.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { isScan, slicedLayerOf } from '../viewport/slices/sliced-layer.ts';
import { viewFrom } from '../viewport/standard-views.ts';
import {
  hasSliceViews,
  sidePairOf,
  toggleView,
  useViewSettings,
  type ViewSettings,
  type ViewSwitch,
  wipePairOf,
} from '../viewport/view-settings.ts';
import { useViewStatus } from '../viewport/view-status.ts';
import { toggleTheme, useApp } from './app-state.ts';
import { showPalette } from './command-palette.tsx';
import { resetLayout } from './dock-layout.ts';
import { showBatchDialog } from './files/batch-dialog.tsx';
import { exportLayer, exportRecipe, saveScreenshot } from './files/export-actions.ts';
import { openAsOneLayer, openPaths } from './files/file-actions.ts';
import { mayDiscardDocument, newProject, saveFromEditor } from './files/project-actions.ts';

const LIGHT_BACKGROUND: Rgb = [226, 231, 238];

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
  const { isMeasuring, isProbing } = useViewStatus.getState();
  const [hasMesh, hasCloud] = ['mesh', 'cloud'].map((kind) => state.layers.some(({ data }) => data.kind === kind));
  const sliced = slicedLayerOf(state);
  const hasSlices = hasSliceViews(sliced, settings);
  const when = (applies: unknown, run: () => unknown, isOn?: boolean): Action | undefined =>
    applies ? { run, isOn } : undefined;
  const inView = (run: () => unknown, isOn?: boolean): Action | undefined => when(visible.length > 0, run, isOn);
  const toggle = (setting: ViewSwitch, applies: unknown = visible.length > 0): Action | undefined =>
    when(applies, () => toggleView(setting), settings[setting]);
  const shade = (shading: ViewSettings['shading']): Action | undefined =>
    when(hasMesh, () => useViewSettings.setState({ shading }), settings.shading === shading);
  const turnUp = (up: UpAxis): Action | undefined =>
    inView(() => viewer.fit(visible.map((other) => ({ ...other, up }))), viewer.viewpoint.up === up);
  return {
    newProject: { run: newProject },
    open: { run: async () => openPaths(await bridge.chooseFiles()) },
    openTiles: { run: async () => openAsOneLayer(await bridge.chooseFiles()) },
    openFolder: { run: async () => openPaths([(await bridge.choosePath('folder')) ?? []].flat()) },
    save: when(canSave, () => saveFromEditor(state.path)),
    saveAs: when(canSave, () => saveFromEditor()),
    savePacked: when(
      state.layers.some(({ made }) => made.type === 'file' && made.fingerprint),
      () => saveFromEditor(undefined, true),
    ),
    exportLayer: layer && { run: () => exportLayer(layer) },
    exportRecipe: layer && when(layer.made.type === 'tool', () => exportRecipe(layer)),
    runRecipe: { run: showBatchDialog },
    exportReport: layer && when(layer.made.type === 'tool', () => exportReport(layer)),
    screenshot: inView(saveScreenshot),
    close: { run: async () => (await mayDiscardDocument('close')) && bridge.closeWindow() },
    undo: when(state.past.length > 0, () => useDocument.setState(undo)),
    redo: when(state.future.length > 0, () => useDocument.setState(redo)),
    deleteLayer: layer && { run: () => deleteLayers(selectedLayers(state)) },
    palette: { run: openPalette },
    measure: inView(() => useViewStatus.setState({ isMeasuring: !isMeasuring }), isMeasuring),
    probe: inView(() => useViewStatus.setState({ isProbing: !isProbing }), isProbing),
    fitAll: inView(() => viewer.fit(visible, true)),
    fitLayer: layer && { run: () => viewer.fit(selectedLayers(state), true) },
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
    slices: when(
      sliced,
      () => useViewSettings.setState({ slices: hasSlices === isScan(sliced) ? (hasSlices ? 'off' : 'on') : 'auto' }),
      hasSlices,
    ),
    wipe: toggle('isWiping', wipePairOf(state) ?? false),
    sideBySide: toggle('isSideBySide', sidePairOf(state) ?? false),
    lightTheme: { run: toggleTheme, isOn: useApp.getState().theme === 'light' },
    resetLayout: { run: resetLayout },
  };
}

function openPalette(): Promise<void> {
  const actions = actionsFor(useDocument.getState());
  const ids = (Object.keys(COMMANDS) as CommandId[]).filter((id) => actions[id] && id !== 'palette');
  return showPalette(
    ids.map((id) => ({ label: COMMANDS[id].label, detail: shortcutOf(id) ?? '', run: () => runCommand(id) })),
  );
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

function showTheme(): void {
  const { theme } = useApp.getState();
  document.documentElement.dataset.theme = theme;
  viewer.painter.background = theme === 'light' ? LIGHT_BACKGROUND : BACKGROUND;
  viewer.invalidate();
}

function hasJobs({ jobs }: { jobs: JobEntry[] }): boolean {
  return jobs.some((job) => isStoppedBy('close', job));
}

function publishWindowState(): void {
  const state = useDocument.getState();
  const actions = actionsFor(state);
  const ids = Object.keys(COMMANDS) as CommandId[];
  const { theme } = useApp.getState();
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
  showTheme();
  publishWindowState();
  // Deferred, so that the view has followed the same change.
  for (const store of [useDocument, useViewSettings]) store.subscribe(() => queueMicrotask(publishWindowState));
  useJobs.subscribe((state, before) => hasJobs(state) !== hasJobs(before) && queueMicrotask(publishWindowState));
  useViewStatus.subscribe(({ isMeasuring }, before) => isMeasuring !== before.isMeasuring && publishWindowState());
  useApp.subscribe(({ theme }, before) => theme !== before.theme && showTheme());
  bridge.on('command', runMenuCommand);
  void findAdapter().then(() => viewer.start());
}
