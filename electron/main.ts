import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { describeError } from '../compute/core/errors.ts';
import { type Editor, openEditor } from './editor-window.ts';
import { JobRunner } from './jobs/job-runner.ts';
import { registerPageScheme, servePages } from './pages.ts';

// Chromium gates WebGPU on Linux, and drawing without a graphics card, because of hostile web pages. None is ever loaded here.
app.commandLine.appendSwitch('enable-unsafe-webgpu');
app.commandLine.appendSwitch('enable-unsafe-swiftshader');
// The compute worker's threads share memory. Isolation headers do not give that on the app's own scheme.
app.commandLine.appendSwitch('enable-features', 'SharedArrayBuffer');
// A lost device must fail one job, and not switch the GPU off for the rest of the run.
app.commandLine.appendSwitch('disable-gpu-process-crash-limit');
// Whatever asks, no name is looked up, and that includes the system's search for a proxy.
app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
app.commandLine.appendSwitch('no-proxy-server');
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
