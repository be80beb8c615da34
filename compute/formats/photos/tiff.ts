import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { InputError } from '../../core/errors.ts';
import { type NumberType, newNumbers } from '../../core/scalars.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import type { PhotoHeader, PhotoPixels } from './photo.ts';
import { readingOf } from './tiff-blocks.ts';
import { checkTagCounts } from './tiff-counts.ts';

const PHOTOMETRIC = { rgb: 2, palette: 3, cmyk: 5, yCbCr: 6, lab: 8 };
const SAMPLE_FORMAT = { unsigned: 1, signed: 2, float: 3 };
const EXTRA_SAMPLE = { band: 0, multipliedAlpha: 1 };
const MAX_PAGES = 256;

export async function openTiff(source: ByteSource): Promise<GeoTIFF> {
  await checkTagCounts(source, MAX_PAGES);
  const fetch = (slices: { offset: number; length: number }[]): Promise<ArrayBufferLike[]> =>
    Promise.all(slices.map(async ({ offset, length }) => (await readRange(source, offset, length)).buffer));
  const tiff = await GeoTIFF.fromSource({ fetch } as never);
  // The library reads a list that it has put off, such as the strips' offsets, as little-endian in any file.
  tiff.parser.eager = !tiff.littleEndian;
  return tiff;
}

/** The first page, and those after it that are like it: some programs write a page for each band. */
async function openPages(source: ByteSource): Promise<GeoTIFFImage[]> {
  const tiff = await openTiff(source);
  const pages = [await tiff.getImage(0)];
  const shapeOf = (page: GeoTIFFImage): string =>
    [page.getWidth(), page.getHeight(), page.getSamplesPerPixel(), typeOf(page)].join();
  while (pages[0].getSamplesPerPixel() === 1 && pages.length < MAX_PAGES) {
    const next = await tiff.getImage(pages.length).catch(() => undefined);
    if (!next || shapeOf(next) !== shapeOf(pages[0])) break;
    pages.push(next);
  }
  return pages;
}

function typeOf(page: GeoTIFFImage): NumberType {
  const [format, bits] = [page.getSampleFormat(), page.getBitsPerSample()];
  if (format === SAMPLE_FORMAT.float) return bits > 32 ? 'float64' : 'float32';
  if (bits > 32) throw new InputError(`it has ${bits}-bit whole numbers, and 32 is the limit`);
  return `${format === SAMPLE_FORMAT.signed ? '' : 'u'}int${bits <= 8 ? 8 : bits <= 16 ? 16 : 32}`;
}

/** Whether its samples are colours in some form other than red, green and blue. */
export function needsConverting(page: GeoTIFFImage): boolean {
  const { palette, cmyk, yCbCr, lab } = PHOTOMETRIC;
  return [palette, cmyk, yCbCr, lab].includes(page.fileDirectory.getValue('PhotometricInterpretation') ?? 0);
}

/**
 * What the last sample is, as ExtraSamples has it. Writers of floats often call any four bands red, green, blue and
 * opacity, so that is not believed of them.
 */
async function lastSampleOf(page: GeoTIFFImage): Promise<number> {
  const extra = Array.from((await page.fileDirectory.loadValue('ExtraSamples')) ?? []);
  const isBelieved = page.getSamplesPerPixel() > 1 && (!isRgb(page) || ['uint8', 'uint16'].includes(typeOf(page)));
  return (
    (isBelieved && extra.slice(0, -1).every((kind) => kind === EXTRA_SAMPLE.band) && extra.at(-1)) || EXTRA_SAMPLE.band
  );
}

function isRgb(page: GeoTIFFImage): boolean {
  return page.fileDirectory.getValue('PhotometricInterpretation') === PHOTOMETRIC.rgb;
}

/** Takes the opacity out of colours that were multiplied by it. */
function unmultiply(samples: PhotoPixels['samples'], channels: number, opaque: number): void {
  for (let at = 0; at < samples.length; at += channels) {
    const alpha = samples[at + channels - 1];
    if (alpha === 0 || alpha === opaque) continue;
    for (let c = 0; c < channels - 1; c++)
      samples[at + c] = Math.min(opaque, Math.round((samples[at + c] * opaque) / alpha));
  }
}

export async function readTiffHeader(source: ByteSource): Promise<PhotoHeader> {
  return headerOfPages(await openPages(source));
}

export async function headerOfPages(pages: GeoTIFFImage[]): Promise<PhotoHeader> {
  const [page] = pages;
  const frame = {
    width: page.getWidth(),
    height: page.getHeight(),
    orientation: Number((await page.fileDirectory.loadValue('Orientation')) ?? 1),
  };
  if (needsConverting(page)) return { ...frame, bands: 3, type: 'uint8', isPicture: true };
  const hasAlphaBand = (await lastSampleOf(page)) !== EXTRA_SAMPLE.band;
  const bands = pages.length * page.getSamplesPerPixel() - Number(hasAlphaBand);
  const type = typeOf(page);
  const isPicture = bands === 3 && (type === 'uint8' || (type === 'uint16' && isRgb(page)));
  const noData = Number.parseFloat(String(await page.fileDirectory.loadValue('GDAL_NODATA')));
  return {
    ...frame,
    bands,
    type,
    isPicture,
    ...(hasAlphaBand && { hasAlphaBand }),
    ...(Number.isFinite(noData) && { noData }),
  };
}

export async function decodeTiff(source: ByteSource): Promise<PhotoPixels> {
  const pages = await openPages(source);
  const [first] = pages;
  const size = { width: first.getWidth(), height: first.getHeight() };
  if (needsConverting(first)) {
    const samples = Uint8Array.from(await first.readRGB(readingOf(first)));
    return { ...size, channels: 3, hasAlpha: false, samples };
  }
  if (pages.length === 1) {
    const samples = (await first.readRasters(readingOf(first))) as PhotoPixels['samples'];
    const [channels, last] = [first.getSamplesPerPixel(), await lastSampleOf(first)];
    if (last === EXTRA_SAMPLE.multipliedAlpha && isRgb(first))
      unmultiply(samples, channels, 2 ** first.getBitsPerSample() - 1);
    return { ...size, channels, hasAlpha: last !== EXTRA_SAMPLE.band, samples };
  }
  const samples = newNumbers(typeOf(first), size.width * size.height * pages.length);
  for (const [band, page] of pages.entries()) {
    const values = await page.readRasters(readingOf(page));
    for (let pixel = 0; pixel < values.length; pixel++) samples[pixel * pages.length + band] = values[pixel];
  }
  return { ...size, channels: pages.length, hasAlpha: false, samples };
}
