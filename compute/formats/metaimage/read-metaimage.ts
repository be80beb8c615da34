// ITK's MetaImage: lines of "Key = value", the last of which says where the samples are. Coordinates are LPS.
import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE, SCALAR_BYTES, type ScalarType } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { cross, normalize, vec3 } from '../../geometry/vector.ts';
import type { Reader } from '../format.ts';
import { Companions } from '../io/companions.ts';
import { type ByteSource, readRange, sourceFrom } from '../io/files.ts';
import { readFrameNote } from '../io/frame-note.ts';
import { decodeText } from '../text/decode-text.ts';
import { GzipStream } from '../volume/byte-stream.ts';
import { knownMeasure } from '../volume/export-volume.ts';
import { importVolume } from '../volume/import-volume.ts';
import { MICRONS_PER_MM, rescaled } from '../volume/placement.ts';
import { textSamples } from '../volume/text-samples.ts';
import { checkSizes, notScalars, type PatientPlacement, type SampleSource } from '../volume/volume.ts';
import { ELEMENT_TYPES } from './element-types.ts';

const MAX_HEADER_BYTES = MEGABYTE;
const MM_IN: Record<string, number> = { um: 1 / MICRONS_PER_MM, cm: 10 };

class Header {
  /** Where the samples start, if they are in the same file. */
  readonly end: number;
  private readonly fields = new Map<string, string>();

  constructor(start: Uint8Array) {
    const last = /^[ \t]*ElementDataFile[ \t]*=.*(\r?\n|\r|$)/im.exec(isomorphicDecode(start));
    if (!last) throw new InputError('the MetaImage header has no ElementDataFile line');
    this.end = last.index + last[0].length;
    for (const [, key, value] of decodeText(start.subarray(0, this.end)).matchAll(/^[ \t]*(\w+)[ \t]*=(.*)/gm))
      this.fields.set(key.toLowerCase(), value.trim());
  }

  /** Of the first of these synonyms that is there. */
  text(...keys: string[]): string {
    return keys.map((key) => this.fields.get(key.toLowerCase())).find(Boolean) ?? '';
  }

  isTrue(...keys: string[]): boolean {
    return /^[t1]/i.test(this.text(...keys));
  }

  /** Undefined if the line is absent. */
  numbers(count: number, ...keys: string[]): number[] | undefined {
    if (!this.text(...keys)) return undefined;
    const words = this.text(...keys).split(/\s+/);
    const numbers = words.map((word) => Number(word.replace(',', '.')));
    if (numbers.length < count || !numbers.every(Number.isFinite))
      throw new InputError(`the MetaImage ${keys[0]} line is damaged`);
    return numbers.slice(0, count);
  }
}

/** Each row of the matrix is the direction of one of the image's axes. */
function placementIn(header: Header, sizes: number[]): PatientPlacement {
  const rank = sizes.length;
  const spacing = header.numbers(rank, 'ElementSpacing', 'ElementSize');
  const matrix = header.numbers(rank * rank, 'TransformMatrix', 'Rotation', 'Orientation');
  const origin = header.numbers(rank, 'Offset', 'Position', 'Origin');
  const [i, j, k] = [0, 1, 2].map((axis) =>
    vec3((c) => (c < rank ? (matrix?.[axis * rank + c] ?? Number(c === axis)) * (spacing?.[axis] ?? 1) : 0)),
  );
  return {
    sizes: vec3((axis) => sizes[axis] ?? 1),
    steps: [i, j, rank > 2 ? k : normalize(cross(i, j))],
    firstCentre: vec3((c) => origin?.[c] ?? 0),
  };
}

async function samplesIn(job: Job, header: Header, body: ByteSource, count: number): Promise<SampleSource> {
  const typeName = header.text('ElementType');
  const type = (Object.keys(ELEMENT_TYPES) as ScalarType[]).find((one) => ELEMENT_TYPES[one].includes(typeName));
  if (!type) throw new InputError(`the MetaImage type ${quoted(typeName)} is not read`);
  const [skipped] = header.numbers(1, 'HeaderSize') ?? [0];
  if (!Number.isInteger(skipped) || skipped < -1 || skipped > body.size)
    throw new InputError('the MetaImage HeaderSize line is damaged');
  const data = sourceFrom(body, Math.max(0, skipped));
  if (header.text('BinaryData') && !header.isTrue('BinaryData')) return textSamples(job, data, type);
  const format = { type, isBigEndian: header.isTrue('BinaryDataByteOrderMSB', 'ElementByteOrderMSB') };
  if (header.isTrue('CompressedData')) return { ...format, stream: new GzipStream(data, 'deflate'), offset: 0 };
  return { ...format, stream: data, offset: skipped < 0 ? data.size - count * SCALAR_BYTES[type] : 0 };
}

export const readMetaImage: Reader = async (job, source, place) => {
  const header = new Header(await readRange(source, 0, MAX_HEADER_BYTES));
  const [rank] = header.numbers(1, 'NDims') ?? [];
  if (![2, 3, 4].includes(rank)) throw new InputError('a MetaImage must have 2, 3 or 4 dimensions');
  const sizes = header.numbers(rank, 'DimSize') ?? [0];
  const repeats = sizes[3] ?? 1;
  checkSizes(sizes, repeats);
  const [channels] = header.numbers(1, 'ElementNumberOfChannels') ?? [1];
  if (channels !== 1) throw notScalars(channels);
  const noted = readFrameNote(header.text('Comment'));
  const factor = Object.entries(MM_IN).find(([unit]) => unit === header.text('DistanceUnits'))?.[1] ?? 1;
  const placement = rescaled(placementIn(header, sizes), [factor, factor, factor]);
  const count = sizes.reduce((all, size) => all * size);
  const read = async (body: ByteSource): ReturnType<Reader> => ({
    data: await importVolume(job, {
      ...{ ...placement, layers: 1, repeats, conventions: {}, measure: knownMeasure(noted.measure) },
      ...(await samplesIn(job, header, body, count)),
    }),
    ...(noted.subject ? noted.frame : { units: 'mm', space: 'LPS' }),
  });

  const name = header.text('ElementDataFile');
  if (/^local$/i.test(name)) return read(sourceFrom(source, header.end));
  if (/^LIST\b|%\d*d/.test(name))
    throw new InputError('the MetaImage data is in several files; save the volume as one file');
  return new Companions(place).readData(name, read);
};
