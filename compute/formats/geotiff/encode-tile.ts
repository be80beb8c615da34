import { bytesOf } from '../../core/scalars.ts';
import { type Attribute, COLOR, scaledRange } from '../../geometry/attribute.ts';
import { TILE_CELLS, TILE_SIDE } from '../../geometry/raster/raster.ts';
import { asFloats } from '../../geometry/raster/read-cells.ts';

import { joinBytes } from '../io/files.ts';

const USUAL_NO_DATA = -9999;
/** Below this float32 is finer than a thousandth. */
const FLOAT32_REACH = 2 ** 14;

/** How a band's cells are laid down in the file. */
export type Encoding = { isColor: true } | { isColor: false; sampleBytes: 4 | 8; noData: number };

export function encodingOf(band: Attribute): Encoding {
  if (band.name === COLOR) return { isColor: true };
  const [least, greatest] = scaledRange(band);
  // Such as a facade's depths on a map, or GPS times.
  const isFarOff = Math.abs(band.scaling?.offset[0] ?? 0) > Math.max(FLOAT32_REACH, greatest - least);
  const noData = least > USUAL_NO_DATA + 1 || greatest < USUAL_NO_DATA - 1 ? USUAL_NO_DATA : Number.NaN;
  return { isColor: false, sampleBytes: isFarOff ? 8 : 4, noData };
}

/** A tile as it is stored, through TIFF's predictor for its type and then Deflate, which runs off this thread. */
export async function encodeTile(band: Attribute, encoding: Encoding, cells: Uint32Array): Promise<Uint8Array> {
  const bytes = encoding.isColor
    ? differenced(bytesOf(cells), 4)
    : differenced(bytePlanes(samplesOf(band, encoding.sampleBytes, encoding.noData, asFloats(cells))), 1);
  const { readable, writable } = new CompressionStream('deflate');
  const writer = writable.getWriter();
  const pieces: Uint8Array[] = [];
  await Promise.all([
    writer.write(bytes as BufferSource),
    writer.close(),
    readable.pipeTo(new WritableStream({ write: (piece) => void pieces.push(piece) })),
  ]);
  return joinBytes(pieces);
}

function samplesOf({ scaling }: Attribute, sampleBytes: number, noData: number, cells: Float32Array): Uint8Array {
  const samples = sampleBytes === 8 ? new Float64Array(TILE_CELLS) : cells;
  const [scale, offset] = [scaling?.scale[0] ?? 1, scaling?.offset[0] ?? 0];
  for (let at = 0; at < TILE_CELLS; at++) samples[at] = Number.isNaN(cells[at]) ? noData : cells[at] * scale + offset;
  return bytesOf(samples);
}

/** In each row, the samples' most significant bytes come first, then the next, and so on. */
function bytePlanes(samples: Uint8Array): Uint8Array {
  const size = samples.length / TILE_CELLS;
  const planes = new Uint8Array(samples.length);
  for (let start = 0, to = 0; start < samples.length; start += size * TILE_SIDE)
    for (let byte = size - 1; byte >= 0; byte--)
      for (let from = start + byte, end = to + TILE_SIDE; to < end; from += size) planes[to++] = samples[from];
  return planes;
}

/** Each byte less the one `stride` before it in its row, in place. */
function differenced(bytes: Uint8Array, stride: number): Uint8Array {
  const rowBytes = bytes.length / TILE_SIDE;
  for (let start = 0; start < bytes.length; start += rowBytes)
    for (let at = start + rowBytes - 1; at >= start + stride; at--) bytes[at] -= bytes[at - stride];
  return bytes;
}
