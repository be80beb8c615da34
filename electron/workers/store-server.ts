import { expose } from 'comlink';
import { PIECE_BYTES } from '../../compute/core/store.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import type { StoreService } from '../../compute/hosts/worker/remote-store.ts';
import { endpointOf } from '../jobs/port-endpoint.ts';

const folder = process.argv[2];

function newService(): StoreService {
  let store = new FileStore(folder);
  return {
    async read(blob, offset, length) {
      if (length > PIECE_BYTES) throw new Error('too much was asked for in one piece');
      const bytes = new Uint8Array(length);
      await store.read(blob, offset, bytes);
      return bytes;
    },
    create(scope) {
      if (scope !== store.scope) store = new FileStore(folder, scope);
      return store.create();
    },
    write: (blob, offset, bytes) => store.write(blob, offset, bytes),
    needRoom: (bytes) => store.needRoom(bytes),
    remove: (blob) => store.remove(blob),
  };
}

process.parentPort.on('message', ({ data: access, ports: [port] }) => {
  const service = newService();
  expose(access === 'write' ? service : { read: service.read }, endpointOf(port));
});
