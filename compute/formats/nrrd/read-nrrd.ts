import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { SCALAR_BYTES } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import type { Place, Reading } from '../format.ts';
import { Companions } from '../io/companions.ts';
import { type ByteSource, readRange, sourceFrom } from '../io/files.ts';
import { frameOfUpNote } from '../io/up-note.ts';
import { GzipStream } from '../volume/byte-stream.ts';
import { knownMeasure } from '../volume/export-volume.ts';
import { importVolume } from '../volume/import-volume.ts';
import { textSamples } from '../volume/text-samples.ts';
import { checkSizes, notScalars, type SampleSource } from '../volume/volume.ts';
import { MEASURE_KEY, NrrdHeader, UP_KEY } from './header.ts';
import { spaceOf } from './nrrd-space.ts';
import { readSegments } from './segments.ts';

const BLOCK = 65_536;

export async function readNrrd(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const header = await NrrdHeader.read(source);
  const { frame, ...array } = spaceOf(header);
  checkSizes(array.sizes, array.repeats);
  const segments = readSegments(header.pairs, array.layers);
  if (array.layers > 1 && (!segments || array.repeats > 1)) throw notScalars(array.layers);
  const count = array.sizes.reduce((all, size) => all * size, array.layers * array.repeats);
  const measure = knownMeasure(header.pairs.get(MEASURE_KEY));
  const read = async (body: ByteSource): Promise<Reading> => ({
    data: await importVolume(job, { ...array, segments, measure, ...(await samplesIn(job, header, body, count)) }),
    ...frame,
    ...frameOfUpNote(header.pairs.get(UP_KEY)),
  });

  const name = header.field('data file');
  if (name === undefined) return read(sourceFrom(source, header.dataOffset));
  if (/^LIST\b|%\d*d\S*(\s+-?\d+){3}/.test(name))
    throw new InputError('the NRRD data is in several files; save the volume as one file');
  return new Companions(place).readData(name, read);
}

async function samplesIn(job: Job, header: NrrdHeader, whole: ByteSource, count: number): Promise<SampleSource> {
  const { type } = header;
  const [[lines = 0], [offset = 0]] = [header.numbers('line skip'), header.numbers('byte skip')];
  if (!Number.isInteger(lines) || !Number.isInteger(offset) || offset < -1)
    throw new InputError('the NRRD "line skip" or "byte skip" line is damaged');
  const body = await afterLines(whole, lines);
  const encoding = header.required('encoding').toLowerCase();
  if (['ascii', 'text', 'txt'].includes(encoding)) return textSamples(job, sourceFrom(body, Math.max(0, offset)), type);
  const isBigEndian = SCALAR_BYTES[type] > 1 && header.required('endian').toLowerCase() === 'big';
  if (encoding === 'gzip' || encoding === 'gz') return { stream: new GzipStream(body), offset, type, isBigEndian };
  if (encoding !== 'raw')
    throw new InputError(`the NRRD encoding ${quoted(encoding)} is not read; save it as raw, gzip or text`);
  return { stream: body, offset: offset < 0 ? body.size - count * SCALAR_BYTES[type] : offset, type, isBigEndian };
}

async function afterLines(source: ByteSource, lines: number): Promise<ByteSource> {
  let offset = 0;
  for (let left = lines; left > 0 && offset < source.size; ) {
    const block = await readRange(source, offset, BLOCK);
    for (let at = 0; at < block.length && left > 0; at++, offset++) if (block[at] === 0x0a) left--;
  }
  return sourceFrom(source, offset);
}
