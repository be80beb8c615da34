import { type ILogger, PlatformIO } from '@gltf-transform/core';

const QUIET: ILogger = { debug: () => undefined, info: () => undefined, warn: () => undefined, error: () => undefined };

/** Works on documents in memory only. The library's own classes would open any path or address that a file names. */
export class OfflineIo extends PlatformIO {
  constructor() {
    super();
    this.setLogger(QUIET);
  }

  protected readURI(uri: string): never {
    throw new Error(`${uri} was not loaded with its model`);
  }

  protected resolve(_base: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return '';
  }
}
