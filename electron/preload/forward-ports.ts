import { ipcRenderer } from 'electron';

declare const window: { postMessage(message: string, targetOrigin: string, ports: MessagePort[]): void };

/** Ports cannot cross the context bridge, but a window message can carry them to the page. */
export function forwardPorts(channel: string): void {
  ipcRenderer.on(channel, ({ ports }) => window.postMessage(channel, '/', ports));
}
