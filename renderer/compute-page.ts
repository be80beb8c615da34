// The hidden window's only job is to own the compute worker.
import { COMPUTE_PORTS } from '../electron/contract/bridge.ts';

const worker = new Worker(new URL('../compute/hosts/worker/compute-worker.ts', import.meta.url), { type: 'module' });
// Closing the window is how the main process learns that the worker is gone.
worker.addEventListener('error', () => window.close());
window.addEventListener('message', ({ data, source, ports }) => {
  if (source === window && data === COMPUTE_PORTS) worker.postMessage(null, [...ports]);
});
