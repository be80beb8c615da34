import { closeSync, openSync } from 'node:fs';

const MAX_KEPT = 16;

/**
 * Opens files for one access each. On Windows, where a virus scanner makes each opening cost a millisecond or more, the
 * latest stay open until the thread next yields.
 */
export class OpenFiles {
  private readonly kept = new Map<string, number>();
  /** A network drive may not say that it is full until a file is closed. */
  private failure: unknown;

  constructor(private readonly keeps = process.platform === 'win32') {}

  use(path: string, flags: string, access: (descriptor: number) => void): void {
    if (this.failure) throw this.failure;
    const key = `${flags} ${path}`;
    const descriptor = this.kept.get(key) ?? openSync(path, flags);
    if (this.keeps) this.keep(key, descriptor);
    try {
      access(descriptor);
    } finally {
      if (!this.keeps) closeSync(descriptor);
    }
  }

  close(): void {
    for (const key of this.kept.keys()) this.closeOne(key);
  }

  private keep(key: string, descriptor: number): void {
    if (this.kept.size === 0) setImmediate(() => this.close());
    // A map lists its keys from the oldest.
    this.kept.delete(key);
    if (this.kept.set(key, descriptor).size > MAX_KEPT) this.closeOne(this.kept.keys().next().value as string);
  }

  private closeOne(key: string): void {
    try {
      closeSync(this.kept.get(key) as number);
    } catch (error) {
      this.failure = error;
    }
    this.kept.delete(key);
  }
}
