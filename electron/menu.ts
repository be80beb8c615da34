import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMANDS, type CommandId } from './contract/commands.ts';

const SEPARATOR: MenuItemConstructorOptions = { type: 'separator' };

export function installMenu(send: (command: CommandId) => void): void {
  const items = (...ids: CommandId[]): MenuItemConstructorOptions[] =>
    ids.map((id) => ({ id, ...COMMANDS[id], click: () => send(id) }));
  const isMac = process.platform === 'darwin';
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        ...items('newProject', 'open', 'openCameras'),
        SEPARATOR,
        ...items('save', 'saveAs', 'exportLayer'),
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
        ...items('deleteLayer'),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...items('fitAll', 'fitLayer'),
        SEPARATOR,
        ...items('wireframe', 'wipe'),
        SEPARATOR,
        ...items('resetLayout'),
        { role: 'togglefullscreen' },
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function enableMenuItems(enabled: CommandId[]): void {
  for (const id of Object.keys(COMMANDS) as CommandId[]) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item) item.enabled = enabled.includes(id);
  }
}
