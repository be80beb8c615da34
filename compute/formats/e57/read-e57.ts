import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped, listed, quoted } from '../../core/wording.ts';
import { buildCloud, checkCloudSize } from '../../geometry/cloud/build-cloud.ts';
import type { CloudScan } from '../../geometry/cloud/scans.ts';
import { parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { unitsOfSystem } from '../../geometry/frame.ts';
import type { Records } from '../../geometry/records.ts';
import type { Reading, ReadOptions } from '../format.ts';
import { type ByteSource, cutShort, hasSignature, readRange } from '../io/files.ts';
import { withScans } from '../io/with-scans.ts';
import { decodeText } from '../text/decode-text.ts';
import { scanValues, spreadValues, type Values } from './packets.ts';
import { HEADER_BYTES, MAX_XML_BYTES, Pages } from './pages.ts';
import { layoutOfScans } from './scan-layout.ts';
import { recordsOfScan } from './scan-records.ts';
import { scannerPoseOf } from './scanner-pose.ts';
import { type E57Contents, type E57Scan, parseContents } from './scans.ts';

/** A preview reads the headers of this many packets, which is about 1 GB of points. */
const PREVIEWED_PACKETS = 16_384;

interface E57File extends E57Contents {
  pages: Pages;
  pointCount: number;
}

/** All scans as one cloud, each moved by its pose. */
export async function readE57(job: Job, source: ByteSource, { pointOrder }: ReadOptions = {}): Promise<Reading> {
  const file = await openE57(source);
  const texts = file.scans.flatMap(({ channels }) => channels.filter(({ kind }) => kind === 'text'));
  const unread = [...new Set(texts.map(({ name }) => `the text field ${quoted(name)}`))];
  if (file.imageCount > 0) unread.push(counted(file.imageCount, 'image'));
  if (unread.length > 0) job.warn(`not read from the file: ${listed(unread, 'and')}`);
  return cloudOfScans(job, file, file.pointCount, (scan) => scanValues(file.pages, scan), pointOrder);
}

export async function previewE57(job: Job, source: ByteSource, wanted: number): Promise<Reading> {
  const file = await openE57(source);
  return cloudOfScans(job, file, wanted, (scan) => {
    const fraction = scan.count / file.pointCount;
    // Twice as many, since a scanner's rays into the sky are stored as invalid points.
    return spreadValues(file.pages, scan, Math.ceil(2 * fraction * wanted), Math.ceil(fraction * PREVIEWED_PACKETS));
  });
}

async function cloudOfScans(
  job: Job,
  { scans, coordinateMetadata, pointCount }: E57File,
  count: number,
  valuesOf: (scan: E57Scan) => AsyncIterable<Values>,
  pointOrder?: ReadOptions['pointOrder'],
): Promise<Reading> {
  const layout = layoutOfScans(scans);
  const kept: CloudScan[] = [];
  async function* batches(): AsyncGenerator<Records> {
    let [before, invalid, first] = [0, 0, 0];
    for (const [index, scan] of scans.entries()) {
      const pose = scannerPoseOf(scan, scans);
      kept.push({ first, ...(scan.name && { name: scan.name }), ...(pose && { pose }) });
      for await (const values of valuesOf(scan)) {
        await job.advance('Reading', (before + values.fraction * scan.count) / pointCount);
        const records = recordsOfScan(layout, scan, index + 1, values);
        invalid += values.count - records.count;
        first += records.count;
        yield records;
      }
      before += scan.count;
    }
    if (invalid > 0) job.warn(`dropped ${counted(invalid, 'point')} that the scanner marked as invalid`);
  }
  const crs = parseCoordinateSystem(coordinateMetadata);
  if (coordinateMetadata && !crs) job.warn(`the coordinate system ${quoted(coordinateMetadata)} is not understood`);
  // The standard asks for metres, but a survey that names a map in feet is in feet.
  const units = crs && unitsOfSystem((await import('../georeference/registered.ts')).registered(crs));
  return {
    units: units === 'unknown' ? undefined : units,
    data: withScans(await buildCloud(job, layout, batches(), { count, pointOrder }), kept),
    crs,
  };
}

async function openE57(source: ByteSource): Promise<E57File> {
  const bytes = await readRange(source, 0, HEADER_BYTES);
  if (!hasSignature(bytes, 'ASTM-E57')) throw new InputError('not an E57 file: it does not begin with "ASTM-E57"');
  if (bytes.length < HEADER_BYTES) throw cutShort('it ends inside the E57 header');
  const view = dataViewOf(bytes);
  const major = view.getUint32(8, true);
  if (major > 1) throw new InputError(`E57 version ${major} is not supported; version 1 is`);
  const [size, xmlOffset, xmlBytes, pageBytes] = [16, 24, 32, 40].map((at) => Number(view.getBigUint64(at, true)));
  if (size > source.size)
    throw cutShort(`its header promises ${counted(size, 'byte')}, but it has ${grouped(source.size)}`);
  if (pageBytes < HEADER_BYTES || pageBytes > MEGABYTE || pageBytes % 4 !== 0) {
    throw new InputError(`the E57 header is damaged: its pages have ${counted(pageBytes, 'byte')}`);
  }
  if (xmlBytes > MAX_XML_BYTES) {
    throw new InputError(`the XML section takes over ${MAX_XML_BYTES / MEGABYTE} MB, which is the limit`);
  }
  const pages = new Pages(source, pageBytes);
  const contents = parseContents(decodeText(await readRange(pages, pages.logical(xmlOffset), xmlBytes)));
  const scans = contents.scans.filter(({ count }) => count > 0);
  const pointCount = scans.reduce((sum, { count }) => sum + count, 0);
  const pointBits = ({ channels }: E57Scan): number => channels.reduce((sum, { bits }) => sum + bits, 0);
  if (scans.reduce((sum, scan) => sum + scan.count * Math.max(1, pointBits(scan)), 0) > 8 * source.size) {
    throw cutShort(`it promises ${counted(pointCount, 'point')}, too many for ${counted(source.size, 'byte')}`);
  }
  checkCloudSize(pointCount);
  return { ...contents, scans, pages, pointCount };
}
