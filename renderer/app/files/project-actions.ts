import { fileNameOf } from '../../../compute/formats/io/paths.ts';
import type { OpenedProject, Project } from '../../../compute/formats/project/project.ts';
import { bridge } from '../../bridge.ts';
import { hasUnsavedChanges, projectName, replaceDocument, useDocument } from '../../document/document.ts';
import { type Leaving, mayLeaveJobs } from '../../document/leaving.ts';
import { cancelJobs, runJob } from '../../jobs/jobs.ts';
import { notify } from '../../jobs/notices.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { projectFrameOf, viewpointIn } from '../../viewport/view-frames.ts';
import { applySettings, presentSettings } from './project-settings.ts';

export function presentProject(): Project {
  const { layers, deleted } = useDocument.getState();
  return {
    layers,
    deleted,
    viewpoint: viewpointIn(viewer.viewpoint, viewer.sharedFrame, projectFrameOf(layers)),
    settings: presentSettings(),
  };
}

/** Whether the open project may go: its jobs are done and it is saved, or the user has said so. */
export async function mayDiscardDocument(leaving: Leaving): Promise<boolean> {
  return (await mayLeaveJobs(leaving)) && mayDiscardChanges();
}

async function mayDiscardChanges(): Promise<boolean> {
  const state = useDocument.getState();
  if (!hasUnsavedChanges(state)) return true;
  const answer = await bridge.askAboutChanges(projectName(state));
  return answer === 'discard' || (answer === 'save' && (await saveFromEditor(state.path)) && mayDiscardChanges());
}

/** A project that has lost layers gets no path, so that saving it cannot replace the file that may still hold them. */
export function switchTo({ layers, deleted, viewpoint, settings, losses }: OpenedProject, path?: string): void {
  cancelJobs(({ kind }) => kind === 'import' || kind === 'sample' || kind === 'tool');
  replaceDocument(layers, deleted, losses ? undefined : path);
  if (settings) applySettings(settings);
  if (viewpoint) viewer.setViewpoint(viewpointIn(viewpoint, projectFrameOf(layers), viewer.sharedFrame));
  else viewer.fit(layers);
  if (losses) notify('warning', `The project opened as an unsaved copy, without these layers. ${losses.join('. ')}.`);
}

export async function newProject(): Promise<void> {
  if (await mayDiscardDocument('switch')) switchTo({ layers: [] });
}

/** The question about unsaved changes comes last, so a bad file costs nothing and edits made meanwhile are asked about. */
export async function openInEditor(path: string, hints: string[] = []): Promise<boolean> {
  let isOpen = false;
  const use = async (project: OpenedProject): Promise<void> => {
    const answer = project.missingFiles ? await bridge.askAboutMissingFile(project.missingFiles[0]) : 'skip';
    const hint = answer === 'locate' && (await bridge.choosePath('file'));
    if (hint) isOpen = await openInEditor(path, [...hints, hint]);
    const before = useDocument.getState().savedLayers;
    if (answer !== 'skip' || !(await mayDiscardDocument('switch'))) return;
    const state = useDocument.getState();
    // Answering "Save" has just rewritten the file that was read.
    const isStale = state.path === path && state.savedLayers !== before;
    if (!isStale) switchTo(project, path);
    // Only a save records where the linked files now are.
    if (!isStale && hints.length > 0) useDocument.setState({ savedLayers: [] });
    isOpen = true;
  };
  await runJob({ title: `Open ${fileNameOf(path)}`, request: { kind: 'open', path, hints }, use });
  return isOpen;
}

let lastSave: Promise<unknown> = Promise.resolve();

/** Asks for a path if none is given. Saves run one after another, so that the newest is the one that stays. */
export async function saveFromEditor(knownPath?: string, packs = false): Promise<boolean> {
  const opened = useDocument.getState();
  const path =
    knownPath ??
    (await bridge.chooseProjectPath(opened.path ? projectName(opened) : (opened.layers[0]?.name ?? 'Untitled')));
  if (!path) return false;
  const save = lastSave.then(() => {
    const { id, layers } = useDocument.getState();
    if (id !== opened.id) return false;
    // A packed cloud stays so in later saves, because it no longer vouches for its file.
    const kept = packs
      ? layers.map((layer) =>
          layer.made.type === 'file' ? { ...layer, made: { ...layer.made, fingerprint: undefined } } : layer,
        )
      : layers;
    const use = (): void =>
      useDocument.setState((state) =>
        state.id === id ? { path, savedLayers: kept, layers: state.layers === layers ? kept : state.layers } : {},
      );
    return runJob({
      title: `Save ${fileNameOf(path)}`,
      request: { kind: 'save', project: { ...presentProject(), layers: kept }, path },
      use,
    });
  });
  lastSave = save;
  return save;
}
