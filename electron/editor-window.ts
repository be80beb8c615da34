import { join } from 'node:path';
import { app, type BrowserWindow, clipboard, ipcMain, nativeTheme, powerSaveBlocker } from 'electron';
import type { Project } from '../compute/formats/project/project.ts';
import type { JobOutcome, JobRequest } from '../compute/hosts/worker/protocol.ts';
import { type Calls, type Events, STORE_PORT, type WindowState } from './contract/bridge.ts';
import { packChunks, unpackChunks } from './contract/packed-chunks.ts';
import { FileAccess } from './file-access.ts';
import { NOT_CHOSEN } from './jobs/job-paths.ts';
import type { JobRunner } from './jobs/job-runner.ts';
import { installMenu, showMenuState } from './menu.ts';
import { pageUrl } from './pages.ts';
import { askAboutChanges, askAboutJobs, askAboutMissingFile } from './questions.ts';
import { noteRecentFile, recentFiles } from './recent-files.ts';
import { Recovery } from './recovery.ts';
import { createSandboxedWindow } from './windows.ts';

const EDITOR_URL = pageUrl('index.html');

const LEAST_PAGE_LIFE_MS = 10_000;

type Handlers = Omit<Calls, 'runJob'> & {
  runJob(id: number, request: JobRequest): Promise<JobOutcome>;
  acceptDrop(paths: string[]): Promise<string[]>;
};

export interface Editor {
  window: BrowserWindow;
  /** Opens files that the user chose outside the window. */
  open(paths: string[]): void;
}

/** Opens the editor and answers its bridge. */
export function openEditor(runner: JobRunner): Editor {
  const window = createSandboxedWindow(join('preload', 'editor.cjs'), {
    title: 'Meshwright',
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: '#15171c',
  });
  const { webContents } = window;
  const files = new FileAccess(window, recentFiles()[0]);
  const recovery = new Recovery(runner.folder, app.getPath('userData'));
  const emit = <Name extends keyof Events>(name: Name, event: Events[Name]): void => {
    if (!window.isDestroyed()) webContents.send(`event:${name}`, event);
  };
  let state: WindowState | undefined;
  /** Undefined once the page is listening. */
  let startupFiles: string[] | undefined = [];
  const open = (paths: string[]): void => {
    if (startupFiles) startupFiles.push(...paths);
    else emit('open', files.allowReading(paths));
  };
  let wakeLock: number | undefined;
  const keepAwake = (isBusy: boolean): void => {
    if (!isBusy && wakeLock !== undefined) powerSaveBlocker.stop(wakeLock);
    wakeLock = isBusy ? (wakeLock ?? powerSaveBlocker.start('prevent-app-suspension')) : undefined;
  };
  const renewMenu = (): void => {
    installMenu(recentFiles(), { command: (command) => emit('command', command), openRecent: (path) => open([path]) });
    if (state) showMenuState(state);
  };
  const runJob = async (id: number, request: JobRequest): Promise<JobOutcome> => {
    if (!files.allows(request)) return { status: 'failed', message: NOT_CHOSEN };
    const outcome = await runner.run(id, request, (progress) => emit('progress', { id, progress }));
    if (
      outcome.status === 'done' &&
      (request.kind === 'import' || request.kind === 'open' || request.kind === 'save')
    ) {
      if (request.kind === 'open') files.allowNamedBy(outcome.value as Project);
      noteRecentFile(request.path);
      renewMenu();
    }
    return outcome;
  };

  const handlers: Handlers = {
    chooseFiles: () => files.chooseFiles(),
    choosePath: (kind) => files.choosePath(kind),
    chooseProjectPath: (suggestion) => files.chooseProjectPath(suggestion),
    chooseExportPath: (...layer) => files.chooseExportPath(...layer),
    acceptDrop: async (paths) => files.allowReading(paths),
    saveScreenshot: (name, png) => files.saveScreenshot(name, png),
    chooseReportPath: (name) => files.chooseReportPath(name),
    saveTable: (name, csv) => files.saveTable(name, csv),
    saveRecipe: (name, recipe) => files.saveRecipe(name, recipe),
    recentFiles: async () => files.allowReading(recentFiles().reverse()).reverse(),
    copyText: async (text) => clipboard.writeText(text),
    takeStartupFiles: async () => {
      const paths = startupFiles ?? [];
      startupFiles = undefined;
      return files.allowReading(paths);
    },
    askAboutChanges: (projectName) => askAboutChanges(window, projectName),
    askAboutJobs: (titles) => askAboutJobs(window, titles),
    runJob: async (id, request) => packChunks(await runJob(id, unpackChunks(request))),
    askAboutMissingFile: (name) => askAboutMissingFile(window, name),
    autosave: async (project) => recovery.keep(unpackChunks(project)),
    recover: async () => {
      const project = recovery.hasWork ? await recovery.restore() : undefined;
      if (project) files.allowNamedBy(project);
      return project;
    },
    cancelJob: async (id) => runner.cancel(id),
    releaseBlobs: (blobs) => runner.release(blobs),
    requestStorePort: async () => webContents.postMessage(STORE_PORT, null, [runner.openStorePort('read')]),
    setWindowState: async (given) => {
      state = given;
      window.setTitle(state.title);
      window.setDocumentEdited(state.hasUnsavedChanges);
      nativeTheme.themeSource = state.theme;
      showMenuState(state);
      keepAwake(state.hasJobs);
    },
    closeWindow: async () => {
      recovery.discard();
      window.destroy();
    },
  };
  for (const [name, handler] of Object.entries(handlers) as [string, (...args: unknown[]) => unknown][]) {
    ipcMain.handle(name, ({ sender, senderFrame }, ...args) => {
      if (sender !== webContents || senderFrame?.url !== EDITOR_URL) throw new Error('only the editor may call this');
      return handler(...args);
    });
  }

  renewMenu();
  window.on('page-title-updated', (event) => event.preventDefault());
  window.on('close', (event) => {
    if (!(state?.hasUnsavedChanges || state?.hasJobs) || webContents.isCrashed()) return;
    event.preventDefault();
    emit('command', 'close');
  });
  // The new page recovers the work of the one that died. If it soon dies too, it would only do so again.
  let diedAt = 0;
  webContents.on('render-process-gone', () => {
    runner.cancelAll();
    if (Date.now() - diedAt > LEAST_PAGE_LIFE_MS) webContents.reload();
    diedAt = Date.now();
  });
  void window.loadURL(EDITOR_URL);
  return { window, open };
}
