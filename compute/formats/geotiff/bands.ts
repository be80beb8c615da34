// A TIFF's samples as a raster's bands: one of colours, or one of numbers for each.
import type { GeoTIFFImage } from 'geotiff';
import { InputError } from '../../core/errors.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { COLOR, type ColumnFormat } from '../../geometry/attribute.ts';
import { HEIGHT } from '../../geometry/cloud/point-fields.ts';
import {
  bandFormat,
  type CellWindow,
  type RasterData,
  TILE_SIDE,
  withRasterBounds,
} from '../../geometry/raster/raster.ts';
import { asFloats, emptyCells, opaque } from '../../geometry/raster/read-cells.ts';
import { headerOfPages, needsConverting } from '../photos/tiff.ts';
import { readingOf } from '../photos/tiff-blocks.ts';
import type { Metadata } from './own-note.ts';

const MOST_BANDS = 32;
/** Programs mark no data with float32's least value, often without saying so, or to fewer digits. */
const FAR_OFF = 1e38;
/** Larger values are kept about an offset, if the file has more digits than float32. */
const FLOAT32_REACH = 2 ** 14;

export interface Bands {
  formats: ColumnFormat[];
  /** Decodes a window. What it returns cuts a tile of each band out of it, or nothing if the tile has no data. */
  read(window: CellWindow): Promise<(tile: CellWindow) => Uint32Array[] | undefined>;
  /** Gives the bands their scaling, which is known only once they are read. */
  finish(raster: RasterData): RasterData;
}

/** Sets a cell from the samples that start at `from`, and says whether it has data. */
type CellSetter = (samples: NumberArray, from: number, to: number) => boolean;

export async function bandsOfImage(
  image: GeoTIFFImage,
  mask: GeoTIFFImage | undefined,
  metadata: Metadata,
): Promise<Bands> {
  const { bands, type, isPicture, hasAlphaBand, noData } = await headerOfPages([image]);
  if (!(bands >= 1 && bands <= MOST_BANDS))
    throw new InputError(`it has ${bands} bands, and ${MOST_BANDS} is the limit`);
  const isColor = isPicture || (bands > 3 && type === 'uint8');
  const stride = bands + Number(Boolean(hasAlphaBand));
  const own = metadata.note?.band === COLOR ? undefined : metadata.note?.band;
  const names = bands === 1 ? [own ?? HEIGHT] : Array.from({ length: bands }, (_, band) => `band_${band + 1}`);
  const formats = (isColor ? [COLOR] : names).map((name) => bandFormat(name));
  const missing = type === 'float32' ? Math.fround(noData ?? Number.NaN) : (noData ?? Number.NaN);
  const offsets: (number | undefined)[] = formats.map(() => (type === 'float32' ? 0 : undefined));

  const colorSetter = (cells: Uint32Array): CellSetter => {
    const gain = type === 'uint16' ? 1 / 257 : 1;
    return (samples, from, to) => {
      const red = samples[from];
      const green = samples[from + 1];
      const blue = samples[from + 2];
      if (red === missing && green === missing && blue === missing) return false;
      cells[to] = opaque(gain * red, gain * green, gain * blue);
      return true;
    };
  };
  const numberSetter = (cells: Float32Array, band: number): CellSetter => {
    return (samples, from, to) => {
      const value = samples[from + band];
      if (value === missing || !(Math.abs(value) < FAR_OFF)) return false;
      offsets[band] ??= Math.abs(value) > FLOAT32_REACH ? value : 0;
      cells[to] = value - offsets[band];
      return true;
    };
  };

  return {
    formats,
    async read({ left, top, width, height }) {
      const window = [left, top, left + width, top + height];
      const options = { ...readingOf(image), window };
      const samples = (await (needsConverting(image)
        ? image.readRGB(options)
        : image.readRasters(options))) as NumberArray;
      const shown = (await mask?.readRasters({ ...readingOf(mask), window })) as NumberArray | undefined;
      return (tile) => {
        const [columns, rows] = [left + width - tile.left, top + height - tile.top].map((n) => Math.min(TILE_SIDE, n));
        let hasData = false;
        const cut = formats.map((format, band) => {
          const cells = emptyCells(format);
          const set = isColor ? colorSetter(cells) : numberSetter(asFloats(cells), band);
          for (let row = 0; row < rows; row++) {
            const first = (tile.top - top + row) * width + tile.left - left;
            for (let at = first; at < first + columns; at++) {
              if (shown?.[at] === 0 || (hasAlphaBand && samples[stride * at + bands] === 0)) continue;
              if (set(samples, stride * at, row * TILE_SIDE + at - first)) hasData = true;
            }
          }
          return cells;
        });
        return hasData ? cut : undefined;
      };
    },
    finish(raster) {
      const attributes = raster.attributes.map((band, index) => {
        const [scale, lift] = metadata.scalingOf(index);
        const offset = lift + scale * (offsets[index] ?? 0);
        const isPlain = isColor || (scale === 1 && offset === 0) || !Number.isFinite(scale + offset);
        return isPlain ? band : { ...band, scaling: { scale: [scale], offset: [offset] } };
      });
      return withRasterBounds({ ...raster, attributes });
    },
  };
}
