import type { Pixels } from '../../formats/images/codecs.ts';
import type { WrapMode } from '../../geometry/material.ts';

export interface DecodedTexture extends Pixels {
  wrap: [WrapMode, WrapMode];
  isNearest?: boolean;
}

/** Sets `into` to the red, green and blue, out of 255, blended from the four nearest pixels unless it `isNearest`. */
export function lookUp(
  { width, height, data, wrap, isNearest }: DecodedTexture,
  u: number,
  v: number,
  into: Float64Array,
): void {
  const x = isNearest ? Math.floor(u * width) : u * width - 0.5;
  const y = isNearest ? Math.floor((1 - v) * height) : (1 - v) * height - 0.5;
  const [left, top] = [Math.floor(x), Math.floor(y)];
  into.fill(0);
  for (let corner = 0; corner < 4; corner++) {
    const column = left + (corner & 1);
    const row = top + (corner >> 1);
    const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
    const at = 4 * (wrapped(row, height, wrap[1]) * width + wrapped(column, width, wrap[0]));
    for (let c = 0; c < 3; c++) into[c] += weight * data[at + c];
  }
}

function wrapped(pixel: number, size: number, mode: WrapMode): number {
  if (pixel >= 0 && pixel < size) return pixel;
  if (mode === 'clamp') return pixel < 0 ? 0 : size - 1;
  const period = mode === 'mirror' ? 2 * size : size;
  const within = ((pixel % period) + period) % period;
  return within < size ? within : period - 1 - within;
}
