import { aboutFile, InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { listed } from '../core/wording.ts';
import type { LayerData, Model, Units } from '../geometry/layer.ts';
import { findColmapModel } from './colmap/find-model.ts';
import { type ByteSource, type FileSystem, readRange } from './io/files.ts';
import { extensionOf, withoutGzipExtension } from './io/paths.ts';
import { unwrap } from './io/unwrap.ts';
import { FORMATS, type Format } from './registry.ts';
import { foreignFormatOf, isBinaryStl, SIGNATURE_BYTES } from './signatures.ts';

/** Reads any supported file, or a COLMAP folder, into the store. Its content decides the format, then its name. */
export function readModel(job: Job, files: FileSystem, path: string): Promise<Model> {
  return aboutFile(path, async () => {
    const colmap = await findColmapModel(files, path);
    if (colmap) {
      const { readColmap } = await import('./colmap/read-colmap.ts');
      return { data: await readColmap(job, files, colmap), units: 'unknown', up: 'z' };
    }
    const file = await files.open(path);
    try {
      // A binary STL's header is free text, and may begin like a byte-order mark.
      const isPlain = isBinaryStl(await readRange(file, 0, SIGNATURE_BYTES), file.size);
      const source = isPlain ? file : await unwrap(job, file);
      const format = await identify(source, path);
      const data = await (await format.reader())(job, source, { files, path });
      if (format.units) return { data, units: format.units, up: format.up };
      return { data, units: await unitsOf(job, data), up: data.kind === 'cloud' ? 'z' : format.up };
    } finally {
      file.close();
    }
  });
}

type ReadableFormat = Format & Required<Pick<Format, 'reader'>>;

async function identify(source: ByteSource, path: string): Promise<ReadableFormat> {
  if (source.size === 0) throw new InputError('the file is empty');
  const head = await readRange(source, 0, SIGNATURE_BYTES);
  const readable = FORMATS.filter((format): format is ReadableFormat => format.reader !== undefined);
  const recognised = readable.find((format) => format.recognises?.(head, source.size));
  if (recognised) return recognised;
  const foreign = foreignFormatOf(head);
  const named = readable.find(({ extension }) => extension === extensionOf(withoutGzipExtension(path)));
  if (named && !foreign) return named;
  const supported = listed(
    FORMATS.map(({ name }) => name),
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
