import type { StoreReader } from '../compute/core/store.ts';
import { StoreConnection } from '../compute/hosts/worker/remote-store.ts';
import { BRIDGE_NAME, type Bridge, STORE_PORT } from '../electron/contract/bridge.ts';
import { packChunks, unpackChunks } from '../electron/contract/packed-chunks.ts';

/** A larger piece would take more than a frame to unpack. */
const READ_BYTES = 2 * 2 ** 20;

const exposed = (window as unknown as Record<typeof BRIDGE_NAME, Bridge>)[BRIDGE_NAME];

export const bridge: Bridge = {
  ...exposed,
  runJob: async (id, request) => unpackChunks(await exposed.runJob(id, packChunks(request))),
  autosave: (project) => exposed.autosave(packChunks(project)),
};

let connection: Promise<StoreConnection> | undefined;

function connect(): Promise<StoreConnection> {
  return new Promise((resolve) => {
    const onMessage = ({ data, source, ports }: MessageEvent): void => {
      if (source !== window || data !== STORE_PORT) return;
      window.removeEventListener('message', onMessage);
      ports[0].addEventListener('close', () => {
        connection = undefined;
      });
      resolve(new StoreConnection(ports[0]));
    };
    window.addEventListener('message', onMessage);
    void bridge.requestStorePort();
  });
}

/** Reads layer data straight from the process that serves it. */
export const layerStore: StoreReader = {
  async read(blob, offset, into): Promise<void> {
    connection ??= connect();
    await (await connection).store('', READ_BYTES).read(blob, offset, into);
  },
};
