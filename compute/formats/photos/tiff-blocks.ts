// Decodes a TIFF's strips and tiles where the library cannot: WebP outside a browser, and big-endian predictors.
import { type GeoTIFFImage, getDecoder, type Pool } from 'geotiff';
import { InputError } from '../../core/errors.ts';
import { DAMAGED } from './photo.ts';

const WEBP = 50_001;
const PREDICTOR = { horizontal: 2, floatingPoint: 3 };

type BlockParameters = Parameters<typeof getDecoder>[1];
type BlockDecoder = (block: ArrayBufferLike) => Promise<ArrayBufferLike>;

/** The options for reading a page's samples, interleaved. The library takes other decoders in the form of a pool. */
export function readingOf(page: GeoTIFFImage): { interleave: true; pool: Pool } {
  const bindParameters = (compression: number, parameters: BlockParameters): { decode: BlockDecoder } => {
    let decoder: Promise<BlockDecoder> | undefined;
    return {
      async decode(block) {
        decoder ??= compression === WEBP ? webpDecoder(page) : libraryDecoder(page, compression, parameters);
        return (await decoder)(block);
      },
    };
  };
  return { interleave: true, pool: { bindParameters } as unknown as Pool };
}

async function webpDecoder(page: GeoTIFFImage): Promise<BlockDecoder> {
  const decode = await (await import('../images/webp.ts')).startWebpDecoder();
  const channels = page.getSamplesPerPixel();
  return async (block) => {
    const { width, data } = decode(new Uint8Array(block));
    if (width !== page.getTileWidth() || channels > 4) throw new InputError(DAMAGED);
    const samples = new Uint8Array((data.length / 4) * channels);
    for (let from = 0, to = 0; from < data.length; from += 4)
      for (let c = 0; c < channels; c++) samples[to++] = data[from + c];
    return samples.buffer;
  };
}

/** The library undoes both predictors in little-endian order, and then reads the samples in the file's. */
async function libraryDecoder(
  page: GeoTIFFImage,
  compression: number,
  parameters: BlockParameters,
): Promise<BlockDecoder> {
  const decoder = await getDecoder(compression, parameters);
  const { predictor } = parameters;
  const size = page.getBitsPerSample() / 8;
  const needsSwap = !page.littleEndian && size > 1 && Object.values(PREDICTOR).includes(predictor);
  if (!needsSwap) return (block) => decoder.decode(block);
  if (predictor === PREDICTOR.horizontal) {
    const decompress = decoder.decodeBlock.bind(decoder);
    decoder.decodeBlock = async (block) => swapped(await decompress(block), size);
  }
  return async (block) => swapped(await decoder.decode(block), size);
}

/** Reverses the bytes of each sample, in place. */
function swapped(block: ArrayBufferLike, size: number): ArrayBufferLike {
  const bytes = new Uint8Array(block);
  for (let at = 0; at + size <= bytes.length; at += size) {
    for (let low = at, high = at + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return block;
}
