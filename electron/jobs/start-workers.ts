import { join } from 'node:path';
import { expose, wrap } from 'comlink';
import { MessageChannelMain, type MessagePortMain, type UtilityProcess, utilityProcess } from 'electron';
import type { WorkerApi, WorkerListener } from '../../compute/hosts/worker/protocol.ts';
import type { Worker, WorkerStarter } from '../../compute/hosts/worker/worker-pool.ts';
import { COMPUTE_PORTS } from '../contract/bridge.ts';
import { BUILD_FOLDER, pageUrl } from '../pages.ts';
import { createSandboxedWindow } from '../windows.ts';
import { endpointOf } from './port-endpoint.ts';

export function forkUtility(script: string, serviceName: string, storeFolder: string): UtilityProcess {
  return utilityProcess.fork(join(BUILD_FOLDER, 'electron', script), [storeFolder], { serviceName });
}

/** Returns the worker, and the port to hand to the process that will be it. */
function connect(listener: WorkerListener, kill: () => void): [Worker, MessagePortMain] {
  const { port1, port2 } = new MessageChannelMain();
  const endpoint = endpointOf(port1);
  expose(listener, endpoint);
  const api = wrap<WorkerApi>(endpoint);
  return [{ run: (request, scope) => api.run(request, scope), cancel: () => void api.cancel(), kill }, port2];
}

/** Node processes, for files and the CPU back ends. */
export function poolProcesses(storeFolder: string, name: string): WorkerStarter {
  return (listener, onExit) => {
    const child = forkUtility('pool-worker.js', name, storeFolder).once('exit', onExit);
    // A polite signal would wait for a busy worker's event loop.
    const kill = (): void =>
      void (child.pid ? process.kill(child.pid, 'SIGKILL') : child.once('spawn', () => child.kill()));
    const [worker, port] = connect(listener, kill);
    child.postMessage(null, [port]);
    return worker;
  };
}

/** A Web Worker in a hidden window, because only Chromium's own WebGPU works inside Electron. */
export function computeWindows(openStorePort: () => MessagePortMain): WorkerStarter {
  return (listener, onExit) => {
    const window = createSandboxedWindow(join('compute-preload', 'compute.cjs'), { show: false });
    const kill = (): void => void (window.isDestroyed() || window.destroy());
    window.once('closed', onExit).webContents.once('render-process-gone', kill);
    const [worker, port] = connect(listener, kill);
    window
      .loadURL(pageUrl('compute.html'))
      .then(() => window.webContents.postMessage(COMPUTE_PORTS, null, [port, openStorePort()]))
      .catch(kill);
    return worker;
  };
}
