import type { PhotoPixels } from '../../formats/photos/photo.ts';
import type { Lens } from '../../geometry/lens.ts';
import { PLACED_POINTS, type PlacedPoints } from '../visibility/placed-points.ts';
import type { Photo } from './photo-set.ts';
import type { Target } from './target.ts';
import type { Floats } from './view-records.ts';

const [RED_BLUE, GREEN] = [0xff_00ff, 0xff00];

/** A photo in memory. */
export interface OpenPhoto extends Pick<Photo, 'camera' | 'header'> {
  lens: Lens;
  raster: PhotoPixels;
}

/**
 * For each placed point: the first sample of the pixel above and left of it, the steps from there to the next column
 * and row, and how far it lies towards each.
 */
export class Footprints {
  readonly corners = new Int32Array(PLACED_POINTS);
  readonly toRight = new Int32Array(PLACED_POINTS);
  readonly toBelow = new Int32Array(PLACED_POINTS);
  readonly acrosses = new Float64Array(PLACED_POINTS);
  readonly downs = new Float64Array(PLACED_POINTS);
}

/** Reads a photo between its pixels, at places given in its calibration's. */
export class PhotoSampler {
  private readonly raster: PhotoPixels;
  private readonly bands: number;
  private readonly scaleU: number;
  private readonly scaleV: number;
  /** Zero where one grey band gives red, green and blue. */
  private readonly bandStep: number;
  private readonly gain: number;
  private readonly offset: number;
  private readonly noData: number;
  private readonly isColor: boolean;
  private readonly hasAlpha: boolean;
  private readonly mayHaveGaps: boolean;
  /** Where each pixel is one word, as a JPEG's is, and none lacks data. */
  private readonly pixels: Int32Array | undefined;

  constructor(
    { raster, header, lens }: OpenPhoto,
    target: Target,
    private readonly footprints: Footprints,
  ) {
    this.raster = raster;
    this.bands = target.bands;
    this.scaleU = raster.width / lens.width;
    this.scaleV = raster.height / lens.height;
    this.bandStep = Number(header.bands > 1);
    this.isColor = !target.fields;
    this.gain = this.isColor ? 1 / (header.type === 'uint8' ? 1 : 257) : target.scale;
    this.offset = target.offset;
    const noData = target.noData ?? header.noData ?? Number.NaN;
    this.noData = header.type === 'float32' ? Math.fround(noData) : noData;
    this.hasAlpha = raster.hasAlpha && raster.channels > header.bands;
    this.mayHaveGaps = this.hasAlpha || !Number.isNaN(noData) || header.type.startsWith('float');
    const { samples, channels } = raster;
    if (header.type === 'uint8' && channels === 4 && !this.mayHaveGaps)
      this.pixels = new Int32Array(samples.buffer, samples.byteOffset, samples.length / 4);
  }

  /**
   * Drops the placed points whose pixel has no data, and gives the bands of the rest in the target's units. Each band
   * takes `PLACED_POINTS` of `values`.
   */
  sample(placed: PlacedPoints, values: Floats): void {
    this.locate(placed);
    if (this.mayHaveGaps) this.avoidGaps(placed);
    for (let band = 0; band < this.bands; band++) this.interpolate(band, placed.count, values);
  }

  /** The same for an 8-bit colour, as red, green and blue in the low bytes of a word. `values` is scratch space. */
  samplePacked(placed: PlacedPoints, values: Floats, colors: Int32Array): void {
    if (this.pixels) {
      this.interpolateWords(placed, this.pixels, colors);
      return;
    }
    this.sample(placed, values);
    for (let i = 0; i < placed.count; i++)
      colors[i] =
        (values[i] + 0.5) | ((values[PLACED_POINTS + i] + 0.5) << 8) | ((values[2 * PLACED_POINTS + i] + 0.5) << 16);
  }

  /** In 256ths of a pixel. Red and blue lie far enough apart in a word to be multiplied together. */
  private interpolateWords({ count, us, vs }: PlacedPoints, pixels: Int32Array, colors: Int32Array): void {
    const { width, height } = this.raster;
    const scaleU = 256 * this.scaleU;
    const scaleV = 256 * this.scaleV;
    for (let i = 0; i < count; i++) {
      const x = Math.max(0, (us[i] * scaleU - 127.5) | 0);
      const y = Math.max(0, (vs[i] * scaleV - 127.5) | 0);
      const upper = (Math.imul(y >> 8, width) + (x >> 8)) | 0;
      const lower = y >> 8 < height - 1 ? (upper + width) | 0 : upper;
      const right = x >> 8 < width - 1 ? 1 : 0;
      const a = pixels[upper];
      const b = pixels[upper + right];
      const c = pixels[lower];
      const d = pixels[lower + right];
      const ofD = ((x & 255) * (y & 255) + 128) >> 8;
      const ofB = (x & 255) - ofD;
      const ofC = (y & 255) - ofD;
      const ofA = 256 - ofB - ofC - ofD;
      const redBlue =
        Math.imul(a & RED_BLUE, ofA) +
        Math.imul(b & RED_BLUE, ofB) +
        Math.imul(c & RED_BLUE, ofC) +
        Math.imul(d & RED_BLUE, ofD);
      const green = (a & GREEN) * ofA + (b & GREEN) * ofB + (c & GREEN) * ofC + (d & GREEN) * ofD;
      colors[i] = (((redBlue + 0x80_0080) >> 8) & RED_BLUE) | (((green + 0x8000) >> 8) & GREEN);
    }
  }

  private locate({ count, us, vs }: PlacedPoints): void {
    const { scaleU, scaleV } = this;
    const { corners, toRight, toBelow, acrosses, downs } = this.footprints;
    const { width, height, channels } = this.raster;
    for (let i = 0; i < count; i++) {
      const x = Math.max(0, us[i] * scaleU - 0.5);
      const y = Math.max(0, vs[i] * scaleV - 0.5);
      corners[i] = Math.imul(channels, Math.imul(y | 0, width) + (x | 0));
      toRight[i] = x < width - 1 ? channels : 0;
      toBelow[i] = y < height - 1 ? Math.imul(channels, width) : 0;
      acrosses[i] = x - (x | 0);
      downs[i] = y - (y | 0);
    }
  }

  /** Beside a pixel with no data, a point takes its own pixel's value unmixed. */
  private avoidGaps(placed: PlacedPoints): void {
    const { count, points, us, vs } = placed;
    const { corners, toRight, toBelow, acrosses, downs } = this.footprints;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const [at, right, below] = [corners[i], toRight[i], toBelow[i]];
      const isWhole = !(
        this.isGap(at) ||
        this.isGap(at + right) ||
        this.isGap(at + below) ||
        this.isGap(at + right + below)
      );
      const own = at + (acrosses[i] < 0.5 ? 0 : right) + (downs[i] < 0.5 ? 0 : below);
      if (!isWhole && this.isGap(own)) continue;
      corners[kept] = isWhole ? at : own;
      toRight[kept] = isWhole ? right : 0;
      toBelow[kept] = isWhole ? below : 0;
      acrosses[kept] = acrosses[i];
      downs[kept] = downs[i];
      us[kept] = us[i];
      vs[kept] = vs[i];
      points[kept++] = points[i];
    }
    placed.count = kept;
  }

  private interpolate(band: number, count: number, values: Floats): void {
    const { gain, offset } = this;
    const { corners, toRight, toBelow, acrosses, downs } = this.footprints;
    const { samples } = this.raster;
    const channel = band * this.bandStep;
    for (let i = 0, to = PLACED_POINTS * band; i < count; i++, to++) {
      const upper = (corners[i] + channel) | 0;
      const lower = (upper + toBelow[i]) | 0;
      const top = samples[upper] + acrosses[i] * (samples[(upper + toRight[i]) | 0] - samples[upper]);
      const bottom = samples[lower] + acrosses[i] * (samples[(lower + toRight[i]) | 0] - samples[lower]);
      values[to] = (top + downs[i] * (bottom - top)) * gain + offset;
    }
  }

  /** A colour is missing if all its bands are, and a measurement if any is. */
  private isGap(pixel: number): boolean {
    const { samples, channels } = this.raster;
    if (this.hasAlpha && samples[pixel + channels - 1] === 0) return true;
    let missing = 0;
    for (let band = 0; band < this.bands; band++) {
      const stored = samples[pixel + band * this.bandStep];
      missing += Number(stored === this.noData || !Number.isFinite(stored));
    }
    return this.isColor ? missing === this.bands : missing > 0;
  }
}
