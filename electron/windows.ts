import { join } from 'node:path';
import { app, BrowserWindow, type BrowserWindowConstructorOptions } from 'electron';
import { BUILD_FOLDER } from './pages.ts';

/** A window with no Node, which can neither leave its page nor open another. */
export function createSandboxedWindow(preload: string, options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    // Windows and macOS take the icon from the program itself.
    ...(process.platform === 'linux' && { icon: join(app.getAppPath(), 'resources', 'icons', '256x256.png') }),
    ...options,
    webPreferences: {
      preload: join(BUILD_FOLDER, preload),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      backgroundThrottling: false,
    },
  });
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  return window;
}
