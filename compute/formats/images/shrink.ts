import { decodeImage, encodeImage, imageSize, type Pixels } from './codecs.ts';
import { imageTypeOf, JPEG } from './image-types.ts';
import { linearOfSrgb, srgbOfLinear } from './srgb.ts';

/** The weight of a clear pixel's colour: next to nothing, yet a wholly clear region keeps its colour. */
const CLEAR_WEIGHT = 1e-4;

/** The same kind of file, of the same shape, with no side over `maxSide`. */
export async function shrinkImageFile(bytes: Uint8Array, maxSide: number, holdsColors: boolean): Promise<Uint8Array> {
  const size = await imageSize(bytes);
  const factor = maxSide / Math.max(size.width, size.height);
  if (factor >= 1) return bytes;
  const [width, height] = [size.width, size.height].map((side) => Math.max(1, Math.round(side * factor)));
  const shrunk = shrink(await decodeImage(bytes), width, height, holdsColors);
  return encodeImage(shrunk, imageTypeOf(bytes)?.mediaType === JPEG);
}

/** Each new pixel is the mean of the area that it covers. Colours are averaged as light, weighted by opacity. */
function shrink(from: Pixels, width: number, height: number, holdsColors: boolean): Pixels {
  const levels = Float64Array.from({ length: 256 }, (_, byte) => (holdsColors ? linearOfSrgb(byte / 255) : byte / 255));
  const [stepX, stepY] = [from.width / width, from.height / height];
  const source = from.data;
  const data = new Uint8Array(4 * width * height);
  const byteOf = (level: number): number => Math.round(255 * (holdsColors ? srgbOfLinear(level) : level));
  for (let out = 0; out < width * height; out++) {
    const left = (out % width) * stepX;
    const top = Math.floor(out / width) * stepY;
    const right = Math.min(left + stepX, from.width);
    const bottom = Math.min(top + stepY, from.height);
    let red = 0;
    let green = 0;
    let blue = 0;
    let opacity = 0;
    let total = 0;
    for (let y = Math.floor(top); y < bottom; y++) {
      const rowFraction = Math.min(y + 1, bottom) - Math.max(y, top);
      for (let x = Math.floor(left); x < right; x++) {
        const at = 4 * (y * from.width + x);
        const area = rowFraction * (Math.min(x + 1, right) - Math.max(x, left));
        const weight = holdsColors ? area * (source[at + 3] + CLEAR_WEIGHT) : area;
        red += weight * levels[source[at]];
        green += weight * levels[source[at + 1]];
        blue += weight * levels[source[at + 2]];
        opacity += area * source[at + 3];
        total += weight;
      }
    }
    data[4 * out] = byteOf(red / total);
    data[4 * out + 1] = byteOf(green / total);
    data[4 * out + 2] = byteOf(blue / total);
    data[4 * out + 3] = Math.round(opacity / (stepX * stepY));
  }
  return { width, height, data };
}
