import { aboutFile, InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { listed } from '../core/wording.ts';
import type { LayerData, LayerKind, Model, Units } from '../geometry/layer.ts';
import type { Format, Place, Reading } from './format.ts';
import { type ByteSource, type FileSystem, readRange } from './io/files.ts';
import { extensionOf, withoutGzipExtension } from './io/paths.ts';
import { unwrap } from './io/unwrap.ts';
import { extensionsOf, FORMATS } from './registry.ts';
import { foreignFormatOf, isBinaryStl, SIGNATURE_BYTES } from './signatures.ts';
import { joinTiles, tilesIn } from './tiles.ts';

export type ReadModel = Model & Pick<Reading, 'alsoHolds'>;

/** Reads any supported file or folder into the store. Its content decides the format, then its name. */
export function readModel(
  job: Job,
  files: FileSystem,
  path: string,
  wanted?: readonly LayerKind[],
): Promise<ReadModel> {
  const place: Place = { files, path, wanted };
  return aboutFile(path, async () => {
    for (const format of FORMATS) {
      const reading = await format.readFolder?.(job, place);
      if (reading) return completed(job, reading, format);
    }
    const names = await files.list(path);
    if (names) return readTiles(job, files, tilesIn(path, names));
    const file = await files.open(path);
    try {
      // A binary STL's header is free text, and may begin like a byte-order mark.
      const isPlain = isBinaryStl(await readRange(file, 0, SIGNATURE_BYTES), file.size);
      const source = isPlain ? file : await unwrap(job, file);
      const format = await identify(source, path);
      const read = await (await format.reader())(job, source, place);
      return await completed(job, 'kind' in read ? { data: read } : read, format);
    } finally {
      file.close();
    }
  });
}

/** Reads cloud files as one cloud, whose source order is each file's in turn. */
export function readTiles(job: Job, files: FileSystem, paths: readonly string[]): Promise<ReadModel> {
  return joinTiles(job, paths, (tileJob, path) => readModel(tileJob, files, path, ['cloud']));
}

async function completed(job: Job, { data, units, up, alsoHolds }: Reading, format: Format): Promise<ReadModel> {
  return {
    data,
    units: units ?? format.units ?? (await unitsOf(job, data)),
    up: up ?? (data.kind === 'cloud' && !format.units ? 'z' : format.up),
    ...(alsoHolds && { alsoHolds }),
  };
}

type ReadableFormat = Format & Required<Pick<Format, 'reader'>>;

async function identify(source: ByteSource, path: string): Promise<ReadableFormat> {
  if (source.size === 0) throw new InputError('the file is empty');
  const head = await readRange(source, 0, SIGNATURE_BYTES);
  const readable = FORMATS.filter((format): format is ReadableFormat => format.reader !== undefined);
  const recognised = readable.find((format) => format.recognises?.(head, source.size));
  if (recognised) return recognised;
  const foreign = foreignFormatOf(head);
  const named = readable.find((format) => extensionsOf(format).includes(extensionOf(withoutGzipExtension(path))));
  if (named && !foreign) return named;
  const supported = listed(
    FORMATS.filter(({ reader, readFolder }) => reader ?? readFolder).map(({ name }) => name),
    'and',
  );
  throw new InputError(
    `${foreign ? `this is ${foreign}` : 'this is not a known format'}; Meshwright reads ${supported}`,
  );
}

async function unitsOf(job: Job, data: LayerData): Promise<Units> {
  if (data.kind !== 'cloud' || !data.las) return 'unknown';
  return (await import('./las/read-las.ts')).unitsOfLas(job.store, data.las);
}
