import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isNumberType, newNumbers, type ScalarType } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import { type ByteSource, sourceOfBlob } from '../io/files.ts';
import { LineScanner } from '../text/line-scanner.ts';
import type { SampleSource } from './volume.ts';

/** Samples that are written as text, as raw bytes, in scratch space. */
export async function textSamples(job: Job, source: ByteSource, stated: ScalarType): Promise<SampleSource> {
  const type = isNumberType(stated) ? stated : 'float64';
  const scanner = new LineScanner({
    size: source.size,
    read: async (offset, into) => {
      await source.read(offset, into);
      for (let at = into.indexOf(0x2c); at >= 0; at = into.indexOf(0x2c, at + 1)) into[at] = 0x20;
    },
  });
  const writer = await BlobWriter.create(job.store);
  while (await scanner.nextBlock()) {
    const numbers: number[] = [];
    while (scanner.nextLine()) while (scanner.hasMore()) numbers.push(scanner.number());
    const stored = newNumbers(type, numbers.length);
    stored.set(numbers);
    const misfit = type.includes('int') ? numbers.find((value, at) => value !== stored[at]) : undefined;
    if (misfit !== undefined) throw new InputError(`the data has ${misfit}, which its type cannot hold`);
    await writer.append(stored);
    await job.advance('Parsing', scanner.fraction);
  }
  return { stream: sourceOfBlob(job.store, writer.ref), offset: 0, type, isBigEndian: false };
}
