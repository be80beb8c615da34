import type { PhotoHeader, PhotoPixels } from './photo.ts';

interface Size {
  width: number;
  height: number;
}

/** `auto` takes the pixels as they are stored, unless only the upright photo has the calibration's shape. */
export type Turning = 'auto' | 'stored' | 'upright';

/** Whether one is the other scaled evenly, to the nearest pixel or so. */
function hasShapeOf(a: Size, b: Size): boolean {
  const [small, large] = a.width < b.width ? [a, b] : [b, a];
  const slack = Math.max(1, small.height / small.width);
  return Math.abs((large.height * small.width) / large.width - small.height) <= slack;
}

function turnedSize({ width, height }: Size, orientation: number): Size {
  return orientation > 4 ? { width: height, height: width } : { width, height };
}

/** The EXIF orientation that brings a photo on to its calibration's grid; undefined if it has the wrong shape. */
export function orientationFor(header: PhotoHeader, calibrated: Size, turning: Turning): number | undefined {
  const upright = header.orientation >= 1 && header.orientation <= 8 ? header.orientation : 1;
  const candidates = { auto: [1, upright], stored: [1], upright: [upright] }[turning];
  return candidates.find((orientation) => hasShapeOf(turnedSize(header, orientation), calibrated));
}

export function turnedUpright(raster: PhotoPixels, orientation: number): PhotoPixels {
  if (orientation === 1) return raster;
  const { channels, samples: from } = raster;
  const { width, height } = turnedSize(raster, orientation);
  const [flipsColumns, flipsRows] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const start = (flipsColumns ? raster.width - 1 : 0) + (flipsRows ? (raster.height - 1) * raster.width : 0);
  const steps = [flipsColumns ? -1 : 1, flipsRows ? -raster.width : raster.width];
  const [stepX, stepY] = orientation > 4 ? steps.reverse() : steps;
  const samples = from.slice();
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = channels * (start + x * stepX + y * stepY);
      for (let c = 0; c < channels; c++) samples[out++] = from[at + c];
    }
  }
  return { ...raster, width, height, samples };
}
