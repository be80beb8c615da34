import { defaultColorOf, displayOf } from '../../../compute/display/kinds.ts';
import type { SeriesListing } from '../../../compute/formats/dicom/list-series.ts';
import { mayBeDicom } from '../../../compute/formats/dicom/signature.ts';
import { extensionOf, fileNameOf } from '../../../compute/formats/io/paths.ts';
import { PROJECT_EXTENSION } from '../../../compute/formats/project/project.ts';
import { diagonalOf, unionOf } from '../../../compute/geometry/bounds.ts';
import { boundsOf, type Layer, type Model, type Provenance } from '../../../compute/geometry/layer.ts';
import type { ImportedModel, JobRequest } from '../../../compute/hosts/worker/protocol.ts';
import type { Sample } from '../../../resources/samples/catalogue.ts';
import { addLayers, useDocument } from '../../document/document.ts';
import { runJob } from '../../jobs/jobs.ts';
import { notify } from '../../jobs/notices.ts';
import { nextTask } from '../../next-task.ts';
import { showToolFor, useTools } from '../../panels/tools/tool-state.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { openInEditor } from './project-actions.ts';
import { askForSeries } from './series-dialog.tsx';

/** A file that opens sooner than this, in milliseconds, needs no preview. */
const PREVIEW_AFTER = 150;

/** Opens a project among the paths first, then adds the other files to it as layers. */
export async function openPaths(paths: string[]): Promise<void> {
  const projects = paths.filter((path) => extensionOf(path) === PROJECT_EXTENSION);
  if (projects.length > 1)
    notify('warning', `Only one project can be open, so only ${fileNameOf(projects[0])} is opened.`);
  if (projects.length > 0 && !(await openInEditor(projects[0]))) return;
  const others = paths.filter((path) => !projects.includes(path));
  const scans = await findScans(others.filter(mayBeDicom));
  const rest = others.filter((path) => !scans.paths.includes(path));
  await Promise.all([openScans(scans), ...rest.map((path) => openAsOneLayer([path]))]);
}

async function findScans([path, ...tiles]: string[]): Promise<SeriesListing> {
  let listing: SeriesListing = { paths: [], choices: [] };
  const use = (found: SeriesListing): void => {
    listing = found;
  };
  if (path)
    await runJob({
      title: 'Look for DICOM series',
      request: { kind: 'listSeries', path, tiles },
      use,
      isBackground: true,
    });
  return listing;
}

/** DICOM files and folders that are opened together are one set of series, from which the user chooses. */
async function openScans({ paths: [path, ...tiles], choices }: SeriesListing): Promise<void> {
  const series = choices.length > 1 ? await askForSeries(choices) : undefined;
  if (series !== undefined || choices.length === 1)
    await addModels('Open the scan', { kind: 'import', path, tiles, series }, { type: 'file', path });
}

/** Several files open as one cloud. A few points of a big cloud are shown while it is imported. */
export async function openAsOneLayer([path, ...others]: string[]): Promise<void> {
  if (!path) return;
  const source = { path, tiles: others.length > 0 ? others : undefined };
  const made: Provenance = { type: 'file', ...source };
  const title = `Open ${source.tiles ? `${others.length + 1} tiles` : fileNameOf(path)}`;
  const previewing = new AbortController();
  let isFitted = false;
  const imported = addModels(title, { kind: 'import', ...source }, made, () => isFitted);
  const showPreview = async (model: Model | null): Promise<void> => {
    if (!model || previewing.signal.aborted) return;
    const layer: Layer = {
      ...model,
      id: crypto.randomUUID(),
      name: fileNameOf(path),
      visible: true,
      made,
      colorBy: defaultColorOf(model.data),
    };
    useViewStatus.setState(({ previews }) => ({ previews: [...previews, layer] }));
    viewer.fit([layer]);
    isFitted = true;
    await imported;
    useViewStatus.setState(({ previews }) => ({ previews: previews.filter((other) => other !== layer) }));
  };
  const timer = setTimeout(
    () =>
      void runJob({
        title,
        request: { kind: 'preview', ...source },
        use: showPreview,
        isBackground: true,
        signal: previewing.signal,
      }),
    PREVIEW_AFTER,
  );
  await imported;
  clearTimeout(timer);
  previewing.abort();
}

export function openSample({ id, title }: Sample): Promise<boolean> {
  return addModels(`Sample: ${title}`, { kind: 'sample', sample: id }, { type: 'sample', sample: id });
}

function addModels(
  title: string,
  request: JobRequest<'import' | 'sample'>,
  made: Provenance,
  isFitted?: () => boolean,
): Promise<boolean> {
  const start = useDocument.getState();
  const toolBefore = useTools.getState().current;
  const use = async (models: ImportedModel[]): Promise<void> => {
    const added = addLayers(
      start,
      title,
      models.map((model) => ({
        made,
        ...model,
        colorBy: defaultColorOf(model.data),
        style: displayOf(model.data).style?.(model.data),
      })),
    );
    if (added.length === 0) return;
    if (!isFitted?.()) viewer.fit([...cloudsUnder(added[0]), ...added]);
    await nextTask();
    showToolFor(added[0], toolBefore);
  };
  return runJob({ title, request, use });
}

/** Cameras mean little without the cloud that they look at. One in another place would leave both too small to see. */
function cloudsUnder({ data: cameras }: Layer): Layer[] {
  const flight = cameras.kind === 'cameras' && boundsOf(cameras);
  return useDocument.getState().layers.filter(({ data, visible }) => {
    const site = visible && data.kind === 'cloud' && data.bounds;
    return flight && site && diagonalOf(unionOf([flight, site])) < 10 * Math.max(diagonalOf(flight), diagonalOf(site));
  });
}
