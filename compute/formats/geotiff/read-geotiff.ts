import type { GeoTIFF, GeoTIFFImage } from 'geotiff';
import { InputError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { byteSize, grouped } from '../../core/wording.ts';
import { parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import {
  type CellWindow,
  MAX_RASTER_SIDE,
  type RasterData,
  type RasterGrid,
  TILE_SIDE,
  tilesInWindow,
  windowOfTile,
} from '../../geometry/raster/raster.ts';
import { RasterWriter } from '../../geometry/raster/raster-writer.ts';
import type { Place, Reader, Reading } from '../format.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { openTiff } from '../photos/tiff.ts';
import { type Bands, bandsOfImage } from './bands.ts';
import { parseMetadata } from './own-note.ts';
import { gridOfImage } from './placement.ts';
import { systemOfTags } from './system-tags.ts';

const MOST_WINDOW_BYTES = 1024 * MEGABYTE;
const MOST_IMAGES = 64;
/** Of the kinds of image in `NewSubfileType`. */
const FULL_MASK = 4;

export const readGeoTiff: Reader = (job, source, place) =>
  readRaster(job, source, place).catch((error) => {
    if (error instanceof InputError || isCancelled(error) || error?.code) throw error;
    const [, method] = /compression method identifier: (\d+)/.exec(error?.message) ?? [];
    throw new InputError(method ? `its compression, number ${method}, is not read` : 'the TIFF is damaged');
  });

async function readRaster(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const tiff = await openTiff(source);
  const image = await tiff.getImage(0);
  const tags = image.fileDirectory;
  const { isCellPoint, ...frame } = systemOfTags(
    await tags.loadValue('GeoKeyDirectory'),
    await tags.loadValue('GeoDoubleParams'),
    await tags.loadValue('GeoAsciiParams'),
  );
  const metadata = parseMetadata(await tags.loadValue('GDAL_METADATA'));
  const { note } = metadata;
  const grid = { ...(await gridOfImage(job, image, place, isCellPoint)), ...(note?.axes && { axes: note.axes }) };
  if (!grid.dims.every((side) => Number.isInteger(side) && side > 0 && side <= MAX_RASTER_SIDE))
    throw new InputError(`it is ${grid.dims.join(' by ')} cells, and ${grouped(MAX_RASTER_SIDE)} a side is the limit`);
  const bands = await bandsOfImage(image, await maskOf(tiff, image), metadata);
  const data = await copyCells(job, await blocksOf(image, source.size), bands, grid, note?.level ?? 0);
  const crs = frame.crs ?? parseCoordinateSystem(note?.crs ?? '');
  // Another program may have put the file on a new map and kept the note.
  const units = frame.units ?? (frame.crs ? undefined : note?.units);
  return { data, crs, units, up: note?.up };
}

/** GDAL keeps the outline of a JPEG orthophoto in an image of its own. */
async function maskOf(tiff: GeoTIFF, image: GeoTIFFImage): Promise<GeoTIFFImage | undefined> {
  for (let index = 1; index < MOST_IMAGES; index++) {
    const other = await tiff.getImage(index).catch(() => undefined);
    if (!other) break;
    const isAsLarge = other.getWidth() === image.getWidth() && other.getHeight() === image.getHeight();
    if (isAsLarge && other.fileDirectory.getValue('NewSubfileType') === FULL_MASK) return other;
  }
  return undefined;
}

/** A file's tiles or strips. */
interface Blocks {
  /** Of a window that is read at once: whole tiles of ours, and as few blocks read twice as can be. */
  width: number;
  height: number;
  /** The same for two windows that hold the same cells, and empty if the file leaves them out. */
  keyOf(window: CellWindow): string;
}

async function blocksOf(image: GeoTIFFImage, fileBytes: number): Promise<Blocks> {
  const tags = image.fileDirectory;
  const offsets = (await tags.loadValue(image.isTiled ? 'TileOffsets' : 'StripOffsets')) ?? [];
  const sizes = (await tags.loadValue(image.isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
  const [across, down] = [Math.ceil(image.getWidth() / blockWidth), Math.ceil(image.getHeight() / blockHeight)];
  const planes = image.planarConfiguration === 2 ? image.getSamplesPerPixel() : 1;
  if (offsets.length !== across * down * planes || sizes.length !== offsets.length)
    throw new InputError('the TIFF is damaged: its tiles do not add up to its size');
  for (let block = 0; block < offsets.length; block++)
    if (Number(offsets[block]) + Number(sizes[block]) > fileBytes) throw cutShort('some of its cells are missing');
  const [width, height] = [blockWidth, blockHeight].map((side) => TILE_SIDE * Math.ceil(side / TILE_SIDE));
  const bytes = blockWidth * Math.max(blockHeight, Math.min(height, image.getHeight())) * image.getBytesPerPixel();
  if (!(bytes <= MOST_WINDOW_BYTES))
    throw new InputError(`one of its strips takes over ${byteSize(MOST_WINDOW_BYTES)}; save it in tiles`);
  return {
    width,
    height,
    keyOf({ left, top }) {
      const found: number[] = [];
      for (let row = Math.floor(top / blockHeight); row < Math.min(down, (top + height) / blockHeight); row++)
        for (let at = Math.floor(left / blockWidth); at < Math.min(across, (left + width) / blockWidth); at++)
          if (sizes[row * across + at] > 0) found.push(Number(offsets[row * across + at]));
      return found.join();
    },
  };
}

async function copyCells(job: Job, blocks: Blocks, bands: Bands, grid: RasterGrid, level: number): Promise<RasterData> {
  const [columns, rows] = grid.dims;
  const writer = new RasterWriter(job.store, grid, bands.formats);
  const empty = new Set(['']);
  for (let top = 0; top < rows; top += blocks.height) {
    // The writer takes a row of tiles at a time, so the rows below a window's first wait here.
    const waiting: [number, Uint32Array[]][] = [];
    for (let left = 0; left < columns; left += blocks.width) {
      await job.advance('Reading', top / rows);
      const [width, height] = [Math.min(blocks.width, columns - left), Math.min(blocks.height, rows - top)];
      const window = { left, top, width, height };
      const key = blocks.keyOf(window);
      if (empty.has(key)) continue;
      const cut = await bands.read(window);
      let hasData = false;
      for (const tile of tilesInWindow(grid, window)) {
        const own = windowOfTile(grid, tile);
        const cells = cut(own);
        if (!cells) continue;
        hasData = true;
        if (own.top === top || blocks.width >= columns) await writer.add(tile, cells);
        else waiting.push([tile, cells]);
      }
      if (!hasData && width === blocks.width && height === blocks.height) empty.add(key);
    }
    for (const [tile, cells] of waiting.sort(([a], [b]) => a - b)) await writer.add(tile, cells);
  }
  return bands.finish(await writer.finish(level));
}
