import type { LowPoints } from './low-points.ts';

/** In cells. What is wider is left to `removePatches`. */
const WIDEST_RADIUS = 12;
/** A drop is abrupt if it is this fraction of the window's radius, or this many metres more than a slope explains. */
const [ABRUPT_SLOPE, ABRUPT_DROP] = [0.15, 1.5];

/**
 * Unmarks the cells that sink abruptly as a square window grows, as in the simple morphological filter (Pingel, Clarke
 * and McBride, 2013). Empty cells hold nothing up, so they need no filling. Each radius costs a few passes.
 */
export function removeByOpening({ z, width, height, metre }: LowPoints, isGround: Uint8Array): void {
  const eroded = new Float32Array(z.length);
  for (let cell = 0; cell < z.length; cell++) eroded[cell] = isGround[cell] ? z[cell] : Infinity;
  const [before, opened, scratch] = [eroded.slice(), new Float32Array(eroded.length), new Float32Array(eroded.length)];
  for (let radius = 1; radius <= WIDEST_RADIUS; radius++) {
    erodeOnce(eroded, scratch, width);
    dilate(eroded, opened, scratch, width, height, radius);
    const drop = Math.min(ABRUPT_SLOPE * radius, ABRUPT_DROP * metre + 0.5);
    for (let cell = 0; cell < opened.length; cell++) if (before[cell] - opened[cell] > drop) isGround[cell] = 0;
    before.set(opened);
  }
}

function erodeOnce(values: Float32Array, scratch: Float32Array, width: number): void {
  const { length } = values;
  for (let cell = 0; cell < length; cell++) {
    const above = cell < width ? values[cell] : values[cell - width];
    const below = cell + width < length ? values[cell + width] : above;
    scratch[cell] = Math.min(values[cell], above, below);
  }
  for (let first = 0; first < length; first += width) {
    let left = scratch[first];
    let middle = left;
    for (let cell = first; cell < first + width - 1; cell++) {
      const right = scratch[cell + 1];
      values[cell] = Math.min(left, middle, right);
      left = middle;
      middle = right;
    }
    values[first + width - 1] = Math.min(left, middle);
  }
}

/** The greatest value within `radius` each way, by doubling the reach. */
function dilate(
  from: Float32Array,
  into: Float32Array,
  scratch: Float32Array,
  width: number,
  height: number,
  radius: number,
): void {
  into.set(from);
  for (let reach = 0; reach < radius; ) {
    const step = Math.min(reach === 0 ? 1 : 2 * reach + 1, radius - reach);
    for (let row = 0; row < height; row++) {
      const above = Math.max(0, row - step) * width;
      const below = Math.min(height - 1, row + step) * width;
      for (let column = 0, cell = row * width; column < width; column++, cell++)
        scratch[cell] = Math.max(into[cell], into[above + column], into[below + column]);
    }
    for (let first = 0; first < into.length; first += width) {
      const last = first + width - 1;
      for (let cell = first; cell <= last; cell++)
        into[cell] = Math.max(
          scratch[cell],
          scratch[Math.max(first, cell - step)],
          scratch[Math.min(last, cell + step)],
        );
    }
    reach += step;
  }
}
