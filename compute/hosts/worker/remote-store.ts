import { type Remote, wrap } from 'comlink';
import { piecesOf, type Store } from '../../core/store.ts';

/** The store as it is served over a port. Each call carries one piece, and the next waits for its answer. */
export interface StoreService {
  read(blob: string, offset: number, length: number): Promise<Uint8Array>;
  create(scope: string): Promise<string>;
  write(blob: string, offset: number, bytes: Uint8Array): Promise<void>;
  remove(blob: string): Promise<void>;
  needRoom(bytes: number): Promise<void>;
}

export class StoreConnection {
  isClosed = false;
  private readonly service: Remote<StoreService>;
  private readonly failPending = new Set<() => void>();

  constructor(port: MessagePort) {
    this.service = wrap<StoreService>(port);
    // Electron's ports report when their other end is gone; Comlink alone would wait for ever.
    port.addEventListener('close', () => {
      this.isClosed = true;
      for (const fail of this.failPending) fail();
    });
  }

  /** `scope` begins the names of the blobs that this store creates. */
  store(scope = '', readBytes?: number): Store {
    const { service } = this;
    return {
      create: () => this.answer(service.create(scope)),
      remove: (blob) => this.answer(service.remove(blob)),
      needRoom: (bytes) => this.answer(service.needRoom(bytes)),
      read: async (blob, offset, into) => {
        for (const [at, piece] of piecesOf(into, readBytes))
          piece.set(await this.answer(service.read(blob, offset + at, piece.length)));
      },
      write: async (blob, offset, from) => {
        // Without the copy, the message would carry all of the buffer that the piece is a view of.
        for (const [at, piece] of piecesOf(from)) await this.answer(service.write(blob, offset + at, piece.slice()));
      },
    };
  }

  private answer<T>(call: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error('the process that serves layer data stopped; try again'));
      if (this.isClosed) fail();
      this.failPending.add(fail);
      void call.then(resolve, reject).finally(() => this.failPending.delete(fail));
    });
  }
}
