import { defaultColorOf } from '../../compute/display/colors.ts';
import { extensionOf, fileNameOf } from '../../compute/formats/io/paths.ts';
import { PROJECT_EXTENSION, type Project } from '../../compute/formats/project/project.ts';
import type { Provenance } from '../../compute/geometry/layer.ts';
import type { JobRequest } from '../../compute/hosts/worker/protocol.ts';
import type { NamedModel, Sample } from '../../resources/samples/catalogue.ts';
import { bridge } from '../bridge.ts';
import { cancelJobs, runJob } from '../jobs/jobs.ts';
import { notify } from '../jobs/notices.ts';
import { showToolFor } from '../panels/tools/tool-state.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { addLayers, hasUnsavedChanges, projectName, replaceDocument, useDocument } from './document.ts';
import { applySettings, presentSettings } from './project-settings.ts';

/** Opens a project among the paths first, then adds the other files to it as layers. */
export async function openPaths(paths: string[]): Promise<void> {
  const projects = paths.filter((path) => extensionOf(path) === PROJECT_EXTENSION);
  if (projects.length > 1)
    notify('warning', `Only one project can be open, so only ${fileNameOf(projects[0])} is opened.`);
  if (projects.length > 0 && !(await openProject(projects[0]))) return;
  const others = paths.filter((path) => !projects.includes(path));
  await Promise.all(
    others.map((path) => addModels(`Open ${fileNameOf(path)}`, { kind: 'import', path }, { type: 'file', path })),
  );
}

export async function openTiles([path, ...tiles]: string[]): Promise<void> {
  if (tiles.length === 0) await openPaths(path ? [path] : []);
  else
    await addModels(`Open ${tiles.length + 1} tiles`, { kind: 'import', path, tiles }, { type: 'file', path, tiles });
}

export function openSample({ id, title }: Sample): Promise<boolean> {
  return addModels(`Generate ${title}`, { kind: 'sample', sample: id }, { type: 'sample', sample: id });
}

function addModels(title: string, request: JobRequest<'import' | 'sample'>, made: Provenance): Promise<boolean> {
  const documentId = useDocument.getState().id;
  const use = (models: NamedModel[]): void => {
    if (useDocument.getState().id !== documentId) return;
    const added = addLayers(
      title,
      models.map((model) => ({ ...model, made, colorBy: defaultColorOf(model.data) })),
    );
    const clouds = useDocument.getState().layers.filter(({ data, visible }) => visible && data.kind === 'cloud');
    // Cameras mean little without the cloud that they look at.
    viewer.frame(added[0].data.kind === 'cameras' ? [...clouds, ...added] : added);
    showToolFor(added[0].data.kind);
  };
  return runJob({ title, request, use });
}

/** Whether the open project may go: it is saved, or the user has said so. */
export async function mayDiscardDocument(): Promise<boolean> {
  const state = useDocument.getState();
  if (!hasUnsavedChanges(state)) return true;
  const answer = await bridge.askAboutChanges(projectName(state));
  return answer === 'discard' || (answer === 'save' && (await saveProject(state.path)) && mayDiscardDocument());
}

function switchTo({ layers, viewpoint, settings }: Project, path?: string): void {
  cancelJobs(({ kind }) => kind === 'import' || kind === 'sample' || kind === 'tool');
  replaceDocument(layers, path);
  if (settings) applySettings(settings);
  if (viewpoint) viewer.setViewpoint(viewpoint);
  else viewer.frame(layers);
}

export async function newProject(): Promise<void> {
  if (await mayDiscardDocument()) switchTo({ layers: [] });
}

/** The question about unsaved changes comes last, so a bad file costs nothing and edits made meanwhile are asked about. */
async function openProject(path: string): Promise<boolean> {
  let isOpen = false;
  const use = async (project: Project): Promise<void> => {
    const before = useDocument.getState().savedLayers;
    if (!(await mayDiscardDocument())) return;
    const state = useDocument.getState();
    // Answering "Save" has just rewritten the file that was read.
    const isStale = state.path === path && state.savedLayers !== before;
    if (!isStale) switchTo(project, path);
    isOpen = true;
  };
  await runJob({ title: `Open ${fileNameOf(path)}`, request: { kind: 'open', path }, use });
  return isOpen;
}

let lastSave: Promise<unknown> = Promise.resolve();

/** Asks for a path if none is given. Saves run one after another, so that the newest is the one that stays. */
export async function saveProject(knownPath?: string): Promise<boolean> {
  const opened = useDocument.getState();
  const path =
    knownPath ??
    (await bridge.chooseProjectPath(opened.path ? projectName(opened) : (opened.layers[0]?.name ?? 'Untitled')));
  if (!path) return false;
  const save = lastSave.then(() => {
    const { id, layers } = useDocument.getState();
    if (id !== opened.id) return false;
    const use = (): void => useDocument.setState((state) => (state.id === id ? { path, savedLayers: layers } : {}));
    return runJob({
      title: `Save ${fileNameOf(path)}`,
      request: { kind: 'save', project: { layers, viewpoint: viewer.viewpoint, settings: presentSettings() }, path },
      use,
    });
  });
  lastSave = save;
  return save;
}
