import type { Endpoint } from 'comlink';
import type { MessagePortMain } from 'electron';

/** Comlink's own names for what a message asks; a reply has none of them. */
const OTHER_REQUESTS = ['GET', 'SET', 'CONSTRUCT', 'ENDPOINT', 'RELEASE'];

/**
 * Lets Comlink use Electron's port, which is an event emitter and takes no transferred buffers.
 * The other end may be a sandboxed page, so it may only call the exposed object's own functions:
 * Comlink would otherwise follow any path, such as one to the `Function` constructor.
 */
export function endpointOf(port: MessagePortMain): Endpoint {
  const listeners = new Set<EventListenerOrEventListenerObject>();
  port.on('message', ({ data }) => {
    if (!isReplyOrPlainCall(data)) return;
    for (const listener of listeners) (listener as (event: unknown) => void)({ data });
  });
  return {
    postMessage: (message) => port.postMessage(message),
    addEventListener: (_type, listener) => listeners.add(listener),
    removeEventListener: (_type, listener) => listeners.delete(listener),
    start: () => port.start(),
  };
}

function isReplyOrPlainCall(message: { type?: string; path?: unknown } | null): boolean {
  if (message?.type !== 'APPLY') return !OTHER_REQUESTS.includes(String(message?.type));
  const { path } = message;
  return Array.isArray(path) && path.length === 1 && typeof path[0] === 'string' && !(path[0] in Object.prototype);
}
