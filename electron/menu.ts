import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { WindowState } from './contract/bridge.ts';
import { COMMANDS, type CommandId } from './contract/commands.ts';

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

export interface MenuActions {
  command(id: CommandId): void;
  openRecent(path: string): void;
}

export function installMenu(recentFiles: string[], actions: MenuActions): void {
  const items = (...ids: CommandId[]): MenuItemConstructorOptions[] =>
    ids.map((id) => {
      const { label, accelerator } = COMMANDS[id];
      return {
        id,
        label,
        accelerator,
        type: 'isToggle' in COMMANDS[id] ? 'checkbox' : 'normal',
        click: () => actions.command(id),
      };
    });
  // A single ampersand would underline the next letter.
  const recent = recentFiles.map((path, index) => ({
    id: `recent${index}`,
    label: path.replaceAll('&', '&&'),
    click: () => actions.openRecent(path),
  }));
  const isMac = process.platform === 'darwin';
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        ...items('newProject', 'open', 'openTiles', 'openFolder'),
        { label: 'Open Recent', enabled: recent.length > 0, submenu: recent },
        SEPARATOR,
        ...items('save', 'saveAs', 'savePacked', 'exportLayer', 'exportRecipe', 'exportReport', 'screenshot'),
        SEPARATOR,
        ...items('runRecipe'),
        ...(isMac ? [] : [SEPARATOR, ...items('close')]),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        ...items('undo', 'redo'),
        SEPARATOR,
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' },
        SEPARATOR,
        ...items('deleteLayer', 'measure', 'probe', 'palette'),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...items('fitAll', 'fitLayer'),
        {
          label: 'Standard Views',
          submenu: items('viewFront', 'viewBack', 'viewLeft', 'viewRight', 'viewTop', 'viewBottom'),
        },
        ...items('orthographic', 'upY', 'upZ'),
        SEPARATOR,
        ...items('textured', 'shaded', 'flat', 'wireframe', 'eyeDome'),
        SEPARATOR,
        ...items('grid', 'sections', 'slices', 'wipe', 'sideBySide'),
        SEPARATOR,
        ...items('lightTheme', 'resetLayout'),
        { role: 'togglefullscreen' },
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function showMenuState({ enabledCommands, checkedCommands }: WindowState): void {
  for (const id of Object.keys(COMMANDS) as CommandId[]) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (!item) continue;
    item.enabled = enabledCommands.includes(id);
    if (item.type === 'checkbox') item.checked = checkedCommands.includes(id);
  }
}
