/** Every action that the menus and the toolbar offer. The editor carries them out. */
export const COMMANDS = {
  newProject: { label: 'New Project', accelerator: 'CmdOrCtrl+N' },
  open: { label: 'Open…', accelerator: 'CmdOrCtrl+O' },
  openCameras: { label: 'Open COLMAP Folder…', accelerator: 'CmdOrCtrl+Shift+O' },
  save: { label: 'Save Project', accelerator: 'CmdOrCtrl+S' },
  saveAs: { label: 'Save Project As…', accelerator: 'CmdOrCtrl+Shift+S' },
  exportLayer: { label: 'Export Layer…', accelerator: 'CmdOrCtrl+E' },
  close: { label: 'Quit', accelerator: 'CmdOrCtrl+Q' },
  undo: { label: 'Undo', accelerator: 'CmdOrCtrl+Z' },
  redo: { label: 'Redo', accelerator: 'CmdOrCtrl+Shift+Z' },
  deleteLayer: { label: 'Delete Layer', accelerator: undefined },
  fitAll: { label: 'Fit All', accelerator: 'CmdOrCtrl+0' },
  fitLayer: { label: 'Fit Layer', accelerator: 'CmdOrCtrl+1' },
  wireframe: { label: 'Wireframe', accelerator: 'CmdOrCtrl+L' },
  wipe: { label: 'Before and After', accelerator: 'CmdOrCtrl+B' },
  resetLayout: { label: 'Reset Panels', accelerator: undefined },
} as const;

export type CommandId = keyof typeof COMMANDS;
