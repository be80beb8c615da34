// A cloud-optimized GeoTIFF: the directories, then the overviews from the coarsest up, then the full resolution.
import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import { centreOf } from '../../geometry/bounds.ts';
import { HEIGHT } from '../../geometry/cloud/point-fields.ts';
import { coordinateSystemText } from '../../geometry/coordinate-system.ts';
import type { Frame } from '../../geometry/frame.ts';
import { halved, removeRaster } from '../../geometry/raster/overviews.ts';
import {
  pointOfCell,
  type RasterData,
  TILE_CELLS,
  TILE_SIDE,
  tileCounts,
  windowOfTile,
} from '../../geometry/raster/raster.ts';
import { emptyCells, readCells } from '../../geometry/raster/read-cells.ts';
import { dot } from '../../geometry/vector.ts';
import type { Writer } from '../format.ts';
import { encodeDirectories, type Tags } from './directory.ts';
import { type Encoding, encodeTile, encodingOf } from './encode-tile.ts';
import { encodeMetadata } from './own-note.ts';
import { systemTags } from './system-tags.ts';

const TILES_AT_ONCE = 8;
/** Deflate may not shrink the tiles at all, and a classic TIFF ends at 4 GB. */
const MOST_CLASSIC_BYTES = 4e9;

/** One resolution, with where each tile of its grid lies in the file. */
interface Image {
  raster: RasterData;
  offsets: Float64Array;
  sizes: Uint32Array;
}

export const writeGeoTiff: Writer<RasterData> = async (job, data, { sink, ...frame }) => {
  const [band, ...others] = data.attributes;
  const lost = others.flatMap(({ name }) => (name === HEIGHT ? [] : name));
  if (lost.length > 0) job.warn(`the GeoTIFF holds ${band.name}, and not ${listed(lost, 'or')}`);
  const encoding = encodingOf(band);
  const images = (await pyramidOf(job, { ...data, attributes: [band] })).map((raster): Image => {
    const [across, down] = tileCounts(raster);
    return { raster, offsets: new Float64Array(across * down), sizes: new Uint32Array(across * down) };
  });
  const tileCount = images.reduce((sum, { raster }) => sum + raster.tiles.length, 0);
  const isBig = tileCount * TILE_CELLS * (encoding.isColor ? 4 : encoding.sampleBytes) > MOST_CLASSIC_BYTES;
  const place = placeTags(data, frame, encoding);
  const directories = (): Uint8Array =>
    encodeDirectories(
      images.map((image, level) => ({
        ...imageTags(image, encoding, isBig),
        ...(level === 0 ? place : { 254: Uint32Array.of(1) }),
      })),
      isBig,
    );

  const head = directories();
  // Every tile with no data is this one: not all programs read a tile that is left out.
  const empty = await encodeTile(band, encoding, emptyCells(band));
  await sink.append(head);
  await sink.append(empty);
  let [end, done] = [head.length + empty.length, 0];
  for (const { raster, offsets, sizes } of images.toReversed()) {
    offsets.fill(head.length);
    sizes.fill(empty.length);
    const [own] = raster.attributes;
    const encode = async (tile: number): Promise<Uint8Array> =>
      encodeTile(own, encoding, await readCells(job.store, raster, own, windowOfTile(raster, tile)));
    for (let first = 0; first < raster.tiles.length; first += TILES_AT_ONCE) {
      await job.advance('Writing', done / tileCount);
      const tiles = raster.tiles.slice(first, first + TILES_AT_ONCE);
      for (const [index, bytes] of (await Promise.all(tiles.map(encode))).entries()) {
        offsets[tiles[index]] = end;
        sizes[tiles[index]] = bytes.length;
        await sink.append(bytes);
        end += bytes.length;
      }
      done += tiles.length;
    }
    if (own !== band) await removeRaster(job, raster);
  }
  await sink.patch(0, directories());
};

/** The raster, and its overviews down to one tile. */
async function pyramidOf(job: Job, raster: RasterData): Promise<RasterData[]> {
  return Math.max(...raster.dims) > TILE_SIDE
    ? [raster, ...(await pyramidOf(job, await halved(job, raster)))]
    : [raster];
}

function imageTags({ raster, offsets, sizes }: Image, encoding: Encoding, isBig: boolean): Tags {
  const short = (...values: number[]): Uint16Array => Uint16Array.from(values);
  const samples: Tags = encoding.isColor
    ? {
        258: short(8, 8, 8, 8), // bits to a sample
        262: short(2), // red, green and blue
        277: short(4), // samples to a cell
        317: short(2), // the predictor for whole numbers
        338: short(2), // the fourth sample is opacity
      }
    : {
        258: short(8 * encoding.sampleBytes),
        262: short(1), // zero is black
        277: short(1),
        317: short(3), // the predictor for floats
        339: short(3), // the samples are floats
        42113: String(encoding.noData).toLowerCase(),
      };
  return {
    256: Uint32Array.of(raster.dims[0]),
    257: Uint32Array.of(raster.dims[1]),
    259: short(8), // Deflate
    284: short(1), // a cell's samples lie together
    322: short(TILE_SIDE),
    323: short(TILE_SIDE),
    324: isBig ? BigUint64Array.from(offsets, BigInt) : Uint32Array.from(offsets),
    325: sizes,
    ...samples,
  };
}

/** A raster that looks down z lies on the layer's map. Any other has its own u and v, and states only their unit. */
function placeTags(raster: RasterData, { crs, units, up }: Partial<Frame>, { isColor }: Encoding): Tags {
  const { axes, cellSize, corner, bounds, attributes } = raster;
  const isOnMap = axes[2][2] > 1 - 1e-12;
  const [x, y] = pointOfCell(raster, 0, 0, 0);
  const [[rightX, rightY], [topX, topY]] = axes;
  const [width, height] = cellSize;
  const geometry: Tags =
    isOnMap && (rightX < 1 || topY < 1)
      ? {
          34264: Float64Array.from(
            [
              [width * rightX, -height * topX, 0, x],
              [width * rightY, -height * topY, 0, y],
              [0, 0, 0, 0],
              [0, 0, 0, 1],
            ].flat(),
          ),
        }
      : { 33550: Float64Array.of(width, height, 0), 33922: Float64Array.of(0, 0, 0, ...corner, 0) };
  const note = {
    band: attributes[0].name,
    level: dot(centreOf(bounds), axes[2]),
    units,
    up,
    ...(!isOnMap && { axes, crs: crs && coordinateSystemText(crs) }),
  };
  return {
    ...geometry,
    ...systemTags({ crs: isOnMap ? crs : undefined, units }),
    42112: encodeMetadata(note, isColor),
  };
}
