import { aboutFile, InputError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { listed, quoted } from '../core/wording.ts';
import { frameOfModel, unitsIn, unitsOfSystem } from '../geometry/frame.ts';
import { kindsInWords, type LayerData, type LayerKind, type Model } from '../geometry/layer.ts';
import { DICOM } from './dicom/descriptor.ts';
import type { Format, Place, Reading, ReadOptions } from './format.ts';
import { withPrj } from './georeference/prj-file.ts';
import { type ByteSource, type FileSystem, readRange } from './io/files.ts';
import { extensionOf, withoutGzipExtension } from './io/paths.ts';
import { unwrap, unwrapInPlace } from './io/unwrap.ts';
import { extensionsOf, FORMATS, READABLE_FORMATS } from './registry.ts';
import { foreignFormatOf, isNumberTable, isZip, SIGNATURE_BYTES } from './signatures.ts';
import { isBinaryStl } from './stl/signature.ts';
import { type IsOutput, joinTiles, tilesIn } from './tiles.ts';
import { XYZ } from './xyz/descriptor.ts';

export type ReadModel = Model & Pick<Reading, 'alsoHolds' | 'scan'>;

/** Gives what `read` gives for these files, perhaps from an earlier time. */
export type Recall = (job: Job, paths: readonly string[], read: (job: Job) => Promise<ReadModel>) => Promise<ReadModel>;

const readAfresh: Recall = (job, _, read) => read(job);

/** Reads any supported file or folder into the store. Its content decides the format, then its name. */
export function readModel(
  job: Job,
  files: FileSystem,
  path: string,
  wanted?: readonly LayerKind[],
  { recall = readAfresh, isOutput, ...options }: ReadOptions & { recall?: Recall; isOutput?: IsOutput } = {},
): Promise<ReadModel> {
  const place: Place = { ...options, files, path, wanted };
  return aboutFile(path, async () => {
    for (const format of FORMATS) {
      const reading = await format.readFolder?.(job, place);
      if (reading) return withPrj(job, files, path, await completed(reading, format));
    }
    const names = await files.list(path);
    if (!names) return withPrj(job, files, path, await recall(job, [path], (fileJob) => readFile(fileJob, place)));
    if (wanted?.length && !wanted.includes('cloud'))
      throw new InputError(`the folder does not hold ${kindsInWords(wanted)}`);
    return readTiles(job, files, tilesIn(job, path, names, isOutput), recall, options.pointOrder);
  });
}

/** Reads several files as one model: the slices of a scan, or the tiles of a cloud. */
export async function readTogether(
  job: Job,
  files: FileSystem,
  [path, ...others]: readonly string[],
  { recall, series, pointOrder }: ReadOptions & { recall?: Recall } = {},
): Promise<ReadModel> {
  const scan = await aboutFile(path, async () => DICOM.readFolder?.(job, { files, path, others, series }));
  return scan ? completed(scan, DICOM) : readTiles(job, files, [path, ...others], recall, pointOrder);
}

/** Reads cloud files as one cloud, whose source order is each file's in turn. */
function readTiles(
  job: Job,
  files: FileSystem,
  paths: readonly string[],
  recall = readAfresh,
  pointOrder?: ReadOptions['pointOrder'],
): Promise<ReadModel> {
  return recall(job, paths, (tilesJob) =>
    joinTiles(tilesJob, paths, (tileJob, path) => readModel(tileJob, files, path, ['cloud'], { pointOrder })),
  );
}

/** About `count` points from all over a cloud file. Undefined for a file that can only be read from its start. */
export async function previewFile(
  job: Job,
  files: FileSystem,
  path: string,
  count: number,
): Promise<ReadModel | undefined> {
  const file = await files.open(path);
  try {
    const source = await unwrapInPlace(file);
    if (!source) return undefined;
    const format = await identify(source, path);
    const preview = await format.previewer?.();
    const read = await preview?.(job, source, count, { files, path });
    return read && (await completed(await annotated(job, read, format, source), format));
  } finally {
    file.close();
  }
}

async function readFile(job: Job, place: Place): Promise<ReadModel> {
  const file = await place.files.open(place.path);
  try {
    // A binary STL's header is free text, and may begin like a byte-order mark.
    const isPlain = isBinaryStl(await readRange(file, 0, SIGNATURE_BYTES), file.size);
    const source = isPlain ? file : await unwrap(job, file);
    const format = await identify(source, place.path);
    const reading = await annotated(job, await (await format.reader())(job, source, place), format, source);
    return await completed(reading, format);
  } finally {
    file.close();
  }
}

/** A cloud in a format with comments may have its coordinate system in them. */
async function annotated(job: Job, read: LayerData | Reading, format: Format, source: ByteSource): Promise<Reading> {
  const reading = 'kind' in read ? { data: read } : read;
  if (reading.data.kind !== 'cloud' || !format.hasCloudNotes) return reading;
  const noted = await (await import('./io/cloud-notes.ts')).withNotes(job, reading.data, source);
  return { ...reading, ...noted, crs: noted.crs ?? reading.crs };
}

async function completed(reading: Reading, format: Format): Promise<ReadModel> {
  const { data, units, up, isUpGuessed, space, alsoHolds, scan } = reading;
  const crs = reading.crs && (await import('./georeference/registered.ts')).registered(reading.crs);
  const lost = data.kind === 'cameras' && data.cameras.find(({ centre }) => !centre.every(Number.isFinite));
  if (lost) throw new InputError(`the position of the camera ${quoted(lost.name)} is not finite`);
  const usualUp = data.kind === 'cloud' && !format.units ? 'z' : format.up;
  return {
    data,
    ...frameOfModel({
      units: unitsIn(crs, units ?? (unitsOfSystem(crs) === 'unknown' ? format.units : undefined)),
      up: up ?? usualUp,
      // Only glTF lays y up down. Other files of that habit often hold scans and CAD parts with z up.
      isUpGuessed: isUpGuessed || (!up && !format.units && usualUp === 'y'),
      crs,
      space,
    }),
    ...(alsoHolds && { alsoHolds }),
    ...(scan && { scan }),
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
  if (!foreign && (!named || named.recognises) && isNumberTable(head)) return XYZ;
  if (named && (!foreign || (named.isZip && isZip(head)))) return named;
  const supported = listed(
    READABLE_FORMATS.map(({ name }) => name),
    'and',
  );
  throw new InputError(
    `${foreign ? `this is ${foreign}` : 'this is not a known format'}; Meshwright reads ${supported}`,
  );
}
