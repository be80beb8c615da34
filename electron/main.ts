import { resolve } from 'node:path';
import { app, dialog } from 'electron';
import { describeError } from '../compute/core/errors.ts';
import { openEditor } from './editor-window.ts';
import { Workshop } from './jobs/workshop.ts';
import { registerPageScheme, servePages } from './pages.ts';

// Chromium gates WebGPU on Linux, and drawing without a graphics card, because of hostile web pages. None is ever loaded here.
app.commandLine.appendSwitch('enable-unsafe-webgpu');
app.commandLine.appendSwitch('enable-unsafe-swiftshader');
// A lost device must fail one job, and not switch the GPU off for the rest of the run.
app.commandLine.appendSwitch('disable-gpu-process-crash-limit');
app.disableDomainBlockingFor3DAPIs();
registerPageScheme();

function startupFiles(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith('-'));
  // Run from a checkout, the first word is the app's own folder.
  return words.slice(app.isPackaged ? 0 : 1).map((path) => resolve(path));
}

app
  .whenReady()
  .then(() => {
    servePages();
    const workshop = new Workshop();
    openEditor(workshop, startupFiles()).on('closed', () => {
      workshop.close();
      app.quit();
    });
  })
  .catch((error: unknown) => {
    dialog.showErrorBox('Meshwright cannot start', describeError(error));
    app.exit(1);
  });
