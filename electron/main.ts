import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { describeError } from '../compute/core/errors.ts';
import { type Editor, openEditor } from './editor-window.ts';
import { JobRunner } from './jobs/job-runner.ts';
import { registerPageScheme, servePages } from './pages.ts';
import { switchesFor } from './switches.ts';

for (const [name, ...value] of switchesFor(process.platform)) app.commandLine.appendSwitch(name, ...value);
app.disableDomainBlockingFor3DAPIs();
registerPageScheme();

function filesNamedIn(argv: string[], folder: string): string[] {
  const words = argv.slice(1).filter((word) => !word.startsWith('-'));
  // Run from a checkout, the first word is the app's own folder.
  return words.slice(app.isPackaged ? 0 : 1).map((word) => resolve(folder, pathOf(word)));
}

/** A Linux file manager may pass a file as an address. */
function pathOf(word: string): string {
  try {
    return word.startsWith('file://') ? fileURLToPath(word) : word;
  } catch {
    return word;
  }
}

async function start(): Promise<Editor> {
  await app.whenReady();
  servePages();
  const runner = new JobRunner();
  const editor = openEditor(runner);
  // Quitting closes every window, the hidden one that computes too, before the editor has asked about unsaved work.
  app.on('before-quit', (event) => {
    if (editor.window.isDestroyed()) return;
    event.preventDefault();
    editor.window.close();
  });
  editor.window.on('closed', () => {
    runner.close();
    app.quit();
  });
  return editor;
}

const startupFiles = filesNamedIn(process.argv, process.cwd());
if (app.requestSingleInstanceLock(startupFiles)) {
  const started = start();
  const open = (paths: string[]): void =>
    void started.then(
      (editor) => {
        if (editor.window.isMinimized()) editor.window.restore();
        editor.window.focus();
        editor.open(paths);
      },
      (error: unknown) => {
        dialog.showErrorBox('Meshwright cannot start', describeError(error));
        app.exit(1);
      },
    );
  open(startupFiles);
  app.on('second-instance', (_event, _argv, _folder, paths) => open(paths as string[]));
  // macOS sends files as events, and not as arguments.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });
} else app.quit();
