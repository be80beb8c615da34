import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted } from '../../core/wording.ts';
import { folderOf } from '../cameras/project-files.ts';
import type { Place, Reading } from '../format.ts';
import { type ByteSource, type OpenFile, readRange } from '../io/files.ts';
import { SIGNATURE_BYTES } from '../signatures.ts';
import { importVolume } from '../volume/import-volume.ts';
import { readDicomHeader } from './data-set.ts';
import { findImages, isDicomDir } from './find-images.ts';
import { type DicomImage, imagesOf } from './images.ts';
import { chooseSeries, dicomSeriesOf } from './series.ts';
import { isDicom } from './signature.ts';
import { SliceStream } from './slice-stream.ts';
import { stackOf } from './stack.ts';

/** Reads a series from a folder, or from several files. Undefined if they hold no DICOM image. */
export async function readDicomFolder(job: Job, place: Place): Promise<Reading | undefined> {
  const { files, path, others = [] } = place;
  const { images, unreadable } = await findImages(job, files, [path, ...others]);
  if (images.length === 0) return undefined;
  if (unreadable > 0) job.warn(`passed over ${counted(unreadable, 'file')} that could not be read`);
  return readSeries(job, images, (one) => files.open(one), place);
}

/** A DICOMDIR stands for its folder, and any other file for itself alone. */
export async function readDicomFile(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  if (isDicomDir(place.path)) {
    const reading = await readDicomFolder(job, { ...place, path: folderOf(place.path) });
    if (!reading) throw new InputError('there is no DICOM image beside it or below it');
    return reading;
  }
  if (!isDicom(await readRange(source, 0, SIGNATURE_BYTES)))
    throw new InputError('not a DICOM file: it lacks the signature');
  const header = await readDicomHeader(source);
  if (!header) throw new InputError('the DICOM header is damaged or cut short');
  if (!header.pixels) throw new InputError('this DICOM file holds no image');
  const images = imagesOf(place.path, header);
  if (images.length === 1) job.warn('this is a single slice; open its folder for the whole series');
  const open = async (): Promise<OpenFile> => ({ ...source, close: () => undefined });
  return readSeries(job, images, open, place);
}

async function readSeries(
  job: Job,
  all: DicomImage[],
  open: (path: string) => Promise<OpenFile>,
  { series: wanted }: Place,
): Promise<Reading> {
  const series = dicomSeriesOf(all);
  const { key, images } = chooseSeries(series, wanted);
  const [{ file, position, pixelSize }] = images;
  if (file.obstacle) throw new InputError(`the image ${file.obstacle}`);
  const others = series.reduce((sum, one) => sum + one.images.length, -images.length);
  if (wanted === undefined && others > 0)
    job.warn(`read series ${key}, and passed over ${counted(others, 'image')} of no volume, such as localizers`);
  const { planes, ...placement } = stackOf(job, images);
  const stream = new SliceStream(job, open, images, planes);
  await stream.checkFirstSlice();
  const { type, scaling } = stream;
  const layout = { offset: 0, isBigEndian: false, layers: 1, repeats: 1, conventions: {} };
  return {
    data: await importVolume(job, { ...placement, ...layout, stream, type, scaling, isGrey: true }),
    units: pixelSize ? 'mm' : 'unknown',
    ...(position && { space: 'LPS' }),
    scan: { name: `${file.modality} series ${key}`, series: key },
  };
}
