import type { Raster } from '../../formats/photos/photo.ts';
import type { Lens } from '../../geometry/lens.ts';
import type { Photo } from './photo-set.ts';
import type { Target } from './target.ts';

/** Reads a photo between its pixels, at places given in its calibration's. */
export class Sampler {
  /** The bands at the last place, in the target's units. */
  readonly values: Float64Array;
  private readonly scaleU: number;
  private readonly scaleV: number;
  /** Zero where one grey band gives red, green and blue. */
  private readonly bandStep: number;
  private readonly gain: number;
  private readonly offset: number;
  private readonly noData: number;
  private readonly isColor: boolean;
  private readonly mayHaveGaps: boolean;

  constructor(
    private readonly raster: Raster,
    { header }: Photo,
    lens: Lens,
    target: Target,
  ) {
    this.values = new Float64Array(target.bands);
    this.scaleU = raster.width / lens.width;
    this.scaleV = raster.height / lens.height;
    this.bandStep = Number(header.bands > 1);
    this.isColor = !target.fields;
    this.gain = this.isColor ? 1 / (header.type === 'uint8' ? 255 : 65_535) : target.scale;
    this.offset = target.offset;
    const noData = target.noData ?? header.noData ?? Number.NaN;
    this.noData = header.type === 'float32' ? Math.fround(noData) : noData;
    this.mayHaveGaps = raster.hasAlpha || !Number.isNaN(noData) || header.type.startsWith('float');
  }

  /** False where the pixel has no data. Beside such a pixel, the place takes its own pixel's value unmixed. */
  sample(u: number, v: number): boolean {
    const { values, bandStep, gain, offset } = this;
    const { samples, width, height, channels } = this.raster;
    const x = Math.max(0, u * this.scaleU - 0.5);
    const y = Math.max(0, v * this.scaleV - 0.5);
    const across = x - (x | 0);
    const down = y - (y | 0);
    const a = channels * ((y | 0) * width + (x | 0));
    const b = x < width - 1 ? a + channels : a;
    const below = y < height - 1 ? channels * width : 0;
    if (this.mayHaveGaps && (this.isGap(a) || this.isGap(b) || this.isGap(a + below) || this.isGap(b + below))) {
      const own = (across < 0.5 ? a : b) + (down < 0.5 ? 0 : below);
      for (let band = 0; band < values.length; band++) values[band] = samples[own + band * bandStep] * gain + offset;
      return !this.isGap(own);
    }
    for (let band = 0, at = 0; band < values.length; band++, at += bandStep) {
      const top = samples[a + at] + across * (samples[b + at] - samples[a + at]);
      const bottom = samples[a + below + at] + across * (samples[b + below + at] - samples[a + below + at]);
      values[band] = (top + down * (bottom - top)) * gain + offset;
    }
    return true;
  }

  /** A colour is missing if all its bands are, and a measurement if any is. */
  private isGap(pixel: number): boolean {
    const { samples, channels, hasAlpha } = this.raster;
    if (hasAlpha && samples[pixel + channels - 1] === 0) return true;
    let missing = 0;
    for (let band = 0; band < this.values.length; band++) {
      const stored = samples[pixel + band * this.bandStep];
      missing += Number(stored === this.noData || !Number.isFinite(stored));
    }
    return this.isColor ? missing === this.values.length : missing > 0;
  }
}
