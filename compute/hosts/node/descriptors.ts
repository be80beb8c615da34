import { readSync, writeSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { piecesOf } from '../../core/store.ts';

// Calls are synchronous: jobs have a process to themselves, and the thread pool would only add latency.

export function readFully(descriptor: number, offset: number, into: ArrayBufferView): void {
  for (const [at, piece] of piecesOf(into)) {
    for (let done = 0; done < piece.length; ) {
      const read = readSync(descriptor, piece, done, piece.length - done, offset + at + done);
      if (read === 0) throw new InputError('the data ends sooner than it should');
      done += read;
    }
  }
}

export function writeFully(descriptor: number, offset: number, from: ArrayBufferView): void {
  for (const [at, piece] of piecesOf(from)) {
    for (let done = 0; done < piece.length; )
      done += writeSync(descriptor, piece, done, piece.length - done, offset + at + done);
  }
}
