import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { BRIDGE_NAME, type Bridge, type Calls, STORE_PORT } from '../contract/bridge.ts';
import { forwardPorts } from './forward-ports.ts';

function call<Name extends keyof Calls>(name: Name): Calls[Name] {
  return ((...args: unknown[]) => ipcRenderer.invoke(name, ...args)) as Calls[Name];
}

const bridge: Bridge = {
  chooseFiles: call('chooseFiles'),
  choosePath: call('choosePath'),
  chooseProjectPath: call('chooseProjectPath'),
  chooseExportPath: call('chooseExportPath'),
  saveScreenshot: call('saveScreenshot'),
  chooseReportPath: call('chooseReportPath'),
  saveTable: call('saveTable'),
  saveRecipe: call('saveRecipe'),
  recentFiles: call('recentFiles'),
  copyText: call('copyText'),
  takeStartupFiles: call('takeStartupFiles'),
  askAboutChanges: call('askAboutChanges'),
  askAboutJobs: call('askAboutJobs'),
  askAboutMissingFile: call('askAboutMissingFile'),
  autosave: call('autosave'),
  recover: call('recover'),
  runJob: call('runJob'),
  cancelJob: call('cancelJob'),
  releaseBlobs: call('releaseBlobs'),
  requestStorePort: call('requestStorePort'),
  setWindowState: call('setWindowState'),
  closeWindow: call('closeWindow'),
  acceptDrop: (files) =>
    ipcRenderer.invoke('acceptDrop', files.map((file) => webUtils.getPathForFile(file)).filter(Boolean)),
  on: (name, listener) => void ipcRenderer.on(`event:${name}`, (_event, value) => listener(value)),
};

contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);
forwardPorts(STORE_PORT);
