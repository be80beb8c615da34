import type { Pixels } from '../images/codecs.ts';
import type { PhotoHeader, PhotoPixels } from './photo.ts';

/** The fraction of a measurement's values that is let go to black, and again to white. */
const CLIPPED_FRACTION = 0.01;
const RANGE_SAMPLES = 10_000;

function shownRange({ isPicture, type, noData }: PhotoHeader, { samples, channels }: PhotoPixels): [number, number] {
  if (isPicture) return [0, type === 'uint8' ? 255 : 65_535];
  const step = channels * Math.ceil(samples.length / channels / RANGE_SAMPLES);
  const values = Float64Array.from({ length: Math.ceil(samples.length / step) }, (_, index) => samples[index * step])
    .filter((value) => Number.isFinite(value) && value !== noData)
    .sort();
  const clipped = Math.floor(CLIPPED_FRACTION * values.length);
  return [values[clipped], values[values.length - 1 - clipped]];
}

/** A copy to look at, with no side over `maxSide`. Measurements show their first band, stretched from black to white. */
export function reduced(header: PhotoHeader, raster: PhotoPixels, maxSide: number): Pixels {
  const { samples, channels } = raster;
  const factor = Math.min(1, maxSide / Math.max(raster.width, raster.height));
  const [width, height] = [raster.width, raster.height].map((side) => Math.max(1, Math.round(side * factor)));
  const [black, white] = shownRange(header, raster);
  const bandStep = header.isPicture && header.bands === 3 ? 1 : 0;
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let y = 0, out = 0; y < height; y++) {
    const top = Math.floor((y * raster.height) / height);
    const bottom = Math.floor(((y + 1) * raster.height) / height);
    for (let x = 0; x < width; x++, out += 4) {
      const left = Math.floor((x * raster.width) / width);
      const right = Math.floor(((x + 1) * raster.width) / width);
      for (let c = 0; c < 3; c++) {
        let sum = 0;
        for (let row = top; row < bottom; row++) {
          const first = row * raster.width * channels + c * bandStep;
          for (let column = left; column < right; column++) sum += samples[first + column * channels];
        }
        data[out + c] = (255 * (sum / ((bottom - top) * (right - left)) - black)) / (white - black);
      }
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}
