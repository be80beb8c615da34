import { type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import type { Conditions } from './radiometry.ts';

/** What a photo's file says of it. */
export interface PhotoHeader {
  /** As the pixels are stored, before any turn that `orientation` asks for. */
  width: number;
  height: number;
  /** Values to a pixel, not counting opacity. */
  bands: number;
  /** Whether a TIFF marks one more band as opacity. */
  hasAlphaBand?: boolean;
  type: NumberType;
  /** Whether it is a picture (red, green and blue, or 8-bit grey) and not measurements. */
  isPicture: boolean;
  /** EXIF's number, 1 to 8. */
  orientation: number;
  /** The maker of a thermal JPEG, whose pixels are a palette and whose temperatures are in a private block. */
  radiometric?: 'FLIR' | 'DJI';
  /** Set in place of `radiometric` where that block is read. The one band is then °C, under these conditions. */
  conditions?: Conditions;
  noData?: number;
}

export interface RasterLayout {
  width: number;
  height: number;
  /** Samples to a pixel. The bands come first. */
  channels: number;
  /** Whether the last channel is opacity. */
  hasAlpha: boolean;
}

/** Interleaved samples, from the top row down. */
export interface PhotoPixels extends RasterLayout {
  samples: NumberArray;
}

export const DAMAGED = 'the image is damaged';

/** At least what it takes in memory once decoded. */
export function rasterBytes({ width, height, bands, type, isPicture }: PhotoHeader): number {
  return width * height * (isPicture ? 4 : bands) * SCALAR_BYTES[type];
}
