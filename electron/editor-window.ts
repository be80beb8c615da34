import { join } from 'node:path';
import { type BrowserWindow, dialog, ipcMain } from 'electron';
import type { JobOutcome, JobRequest } from '../compute/hosts/worker/protocol.ts';
import { type Calls, type Events, STORE_PORT } from './contract/bridge.ts';
import { FileAccess } from './file-access.ts';
import { NOT_CHOSEN } from './jobs/job-paths.ts';
import type { Workshop } from './jobs/workshop.ts';
import { enableMenuItems, installMenu } from './menu.ts';
import { pageUrl } from './pages.ts';
import { createSandboxedWindow } from './windows.ts';

const EDITOR_URL = pageUrl('index.html');

type Handlers = Omit<Calls, 'runJob'> & {
  runJob(id: number, request: JobRequest): Promise<JobOutcome>;
  acceptDrop(paths: string[]): Promise<string[]>;
};

/** Opens the editor and answers its bridge. */
export function openEditor(workshop: Workshop, startupFiles: string[]): BrowserWindow {
  const window = createSandboxedWindow(join('preload', 'editor.cjs'), {
    title: 'Meshwright',
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 560,
    backgroundColor: '#15171c',
  });
  const { webContents } = window;
  const files = new FileAccess(window);
  const emit = <Name extends keyof Events>(name: Name, event: Events[Name]): void => {
    if (!window.isDestroyed()) webContents.send(`event:${name}`, event);
  };
  let hasUnsavedChanges = false;

  const handlers: Handlers = {
    chooseFiles: () => files.chooseFiles(),
    choosePath: (kind) => files.choosePath(kind),
    chooseProjectPath: (suggestion) => files.chooseProjectPath(suggestion),
    chooseExportPath: (kind, layerName) => files.chooseExportPath(kind, layerName),
    acceptDrop: async (paths) => files.allowReading(paths),
    takeStartupFiles: async () => files.allowReading(startupFiles.splice(0)),
    askAboutChanges: (projectName) => askAboutChanges(window, projectName),
    runJob: async (id, request) =>
      files.allows(request)
        ? workshop.run(id, request, (progress) => emit('progress', { id, progress }))
        : { status: 'failed', message: NOT_CHOSEN },
    cancelJob: async (id) => workshop.cancel(id),
    releaseBlobs: (blobs) => workshop.release(blobs),
    requestStorePort: async () => webContents.postMessage(STORE_PORT, null, [workshop.openStorePort('read')]),
    setWindowState: async (state) => {
      hasUnsavedChanges = state.hasUnsavedChanges;
      window.setTitle(state.title);
      window.setDocumentEdited(hasUnsavedChanges);
      enableMenuItems(state.enabledCommands);
    },
    closeWindow: async () => window.destroy(),
  };
  for (const [name, handler] of Object.entries(handlers) as [string, (...args: unknown[]) => unknown][]) {
    ipcMain.handle(name, ({ sender, senderFrame }, ...args) => {
      if (sender !== webContents || senderFrame?.url !== EDITOR_URL) throw new Error('only the editor may call this');
      return handler(...args);
    });
  }

  installMenu((command) => emit('command', command));
  window.on('page-title-updated', (event) => event.preventDefault());
  window.on('close', (event) => {
    if (!hasUnsavedChanges || webContents.isCrashed()) return;
    event.preventDefault();
    emit('command', 'close');
  });
  void window.loadURL(EDITOR_URL);
  return window;
}

async function askAboutChanges(window: BrowserWindow, projectName: string): ReturnType<Calls['askAboutChanges']> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: `Save the changes to ${projectName}?`,
    buttons: ['Save', "Don't Save", 'Cancel'],
    defaultId: 0,
    cancelId: 2,
  });
  return (['save', 'discard', 'cancel'] as const)[response];
}
