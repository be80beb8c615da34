import type { Vec3 } from './vector.ts';

/**
 * The x and y passes of the separable distance transform (Felzenszwalb and Huttenlocher), on one plane at a time.
 * Given each voxel's squared distance along z, planes are independent, so a big grid can be streamed.
 */
export class PlaneTransform {
  /** The parabolas on the lower envelope: their places, their heights, and where each takes over. */
  private readonly sites: Int32Array;
  private readonly heights: Float64Array;
  private readonly starts: Float64Array;
  private readonly siteTags: Int32Array;
  /** The span of each column, and of each row. */
  private readonly firstYs: Int32Array;
  private readonly endYs: Int32Array;
  private readonly firstXs: Int32Array;
  private readonly endXs: Int32Array;

  constructor(
    private readonly dims: Readonly<Vec3>,
    private readonly spacing: Readonly<Vec3>,
  ) {
    const longest = Math.max(dims[0], dims[1]) + 1;
    this.sites = new Int32Array(longest);
    this.heights = new Float64Array(longest);
    this.starts = new Float64Array(longest);
    this.siteTags = new Int32Array(longest);
    [this.firstYs, this.endYs, this.firstXs, this.endXs] = Array.from({ length: 4 }, () => new Int32Array(longest));
  }

  /**
   * Replaces each value by the least, over the plane, of a value plus the squared distance to it. Each of the `tags`
   * becomes that of the voxel which gave the least.
   */
  apply(plane: Float32Array, tags?: Int32Array): void {
    const [width, height] = this.dims;
    const { firstYs, endYs, firstXs, endXs } = this;
    this.findSpans(plane);
    const [alongX, alongY] = [this.spacing[0] ** 2, this.spacing[1] ** 2];
    for (let x = 0; x < width; x++)
      this.line(plane, tags, x + width * firstYs[x], width, endYs[x] - firstYs[x], alongY);
    for (let y = 0; y < height; y++) this.line(plane, tags, firstXs[y] + width * y, 1, endXs[y] - firstXs[y], alongX);
  }

  /** Zeros stay as they are, so each line needs only its span of other values, and one zero at each end. */
  private findSpans(plane: Float32Array): void {
    const [width, height] = this.dims;
    const { firstYs, endYs, firstXs, endXs } = this;
    firstYs.fill(height);
    endYs.fill(0);
    for (let y = 0, line = 0; y < height; y++, line += width) {
      let first = 0;
      let end = width;
      while (first < end && plane[line + first] === 0) first++;
      while (first < end && plane[line + end - 1] === 0) end--;
      firstXs[y] = Math.max(0, first - 1);
      endXs[y] = first < end ? Math.min(width, end + 1) : 0;
      for (let x = first; x < end; x++) {
        if (endYs[x] === 0) firstYs[x] = Math.max(0, y - 1);
        endYs[x] = Math.min(height, y + 2);
      }
    }
  }

  private line(
    values: Float32Array,
    tags: Int32Array | undefined,
    first: number,
    stride: number,
    count: number,
    weight: number,
  ): void {
    const { sites, heights, starts, siteTags } = this;
    let top = -1;
    for (let i = 0, at = first; i < count; i++, at += stride) {
      const value = values[at];
      if (value === Infinity) continue;
      // Within a run of zeros only the ends can be nearest to anything else.
      if (value === 0 && i > 0 && i + 1 < count && values[at - stride] === 0 && values[at + stride] === 0) continue;
      let start = -Infinity;
      for (; top >= 0; top--) {
        const site = sites[top];
        start = 0.5 * ((value - heights[top]) / (weight * (i - site)) + i + site);
        if (start > starts[top]) break;
      }
      top++;
      sites[top] = i;
      heights[top] = value;
      starts[top] = start;
      if (tags) siteTags[top] = tags[at];
    }
    if (top < 0) return;
    starts[top + 1] = Infinity;
    for (let i = 0, at = first, k = 0; i < count; i++, at += stride) {
      if (values[at] === 0) continue;
      while (starts[k + 1] < i) k++;
      const gap = i - sites[k];
      values[at] = heights[k] + weight * gap * gap;
      if (tags) tags[at] = siteTags[k];
    }
  }
}

export interface DistanceOptions {
  /** Which voxels to measure to. With `unset`, the space round the grid counts as unset too. */
  to: 'set' | 'unset';
  /** Between voxel centres. The result is float32, so pass ratios where the true sizes may be extreme. */
  spacing?: Readonly<Vec3>;
  /** Receives the index of each voxel's nearest target, or -1 if there is none or it is outside the grid. */
  nearest?: Int32Array;
}

/** Yields the fraction done after each plane. */
function* transform(
  mask: Uint8Array,
  dims: Readonly<Vec3>,
  { to, spacing = [1, 1, 1], nearest }: DistanceOptions,
  squared: Float32Array,
): Generator<number> {
  const [width, height, depth] = dims;
  const area = width * height;
  const toSet = to === 'set';
  const closest = new Float32Array(area).fill(toSet ? -Infinity : -1);
  for (let z = 0; z < depth; z++) stepsDown(mask.subarray(z * area), toSet, z, closest, squared.subarray(z * area));
  closest.fill(toSet ? Infinity : depth);
  const planes = new PlaneTransform(dims, spacing);
  const weight = spacing[2] ** 2;
  for (let z = depth - 1; z >= 0; z--) {
    const plane = squared.subarray(z * area, (z + 1) * area);
    const tags = nearest?.subarray(z * area, (z + 1) * area);
    nearerAlongZ(plane, z, depth, weight, closest, tags);
    planes.apply(plane, tags);
    if (!toSet) limitToSides(plane, dims, spacing, tags);
    yield 1 - z / depth;
  }
}

function stepsDown(mask: Uint8Array, toSet: boolean, z: number, closest: Float32Array, steps: Float32Array): void {
  for (let cell = 0; cell < closest.length; cell++) {
    if ((mask[cell] !== 0) === toSet) closest[cell] = z;
    else steps[cell] = z - closest[cell];
  }
}

/** Turns a plane's steps down into the squared distance along z, whichever way is nearer. */
function nearerAlongZ(
  plane: Float32Array,
  z: number,
  depth: number,
  weight: number,
  closest: Float32Array,
  tags?: Int32Array,
): void {
  const area = plane.length;
  for (let cell = 0; cell < area; cell++) {
    const down = plane[cell];
    if (down === 0) {
      closest[cell] = z;
      if (tags) tags[cell] = cell + z * area;
      continue;
    }
    const up = closest[cell] - z;
    const step = up < down ? up : -down;
    plane[cell] = weight * step * step;
    if (tags) tags[cell] = z + step >= 0 && z + step < depth ? cell + (z + step) * area : -1;
  }
}

/** Lowers a plane's squared distances to those of the voxels just beyond its four sides. */
export function limitToSides(
  plane: Float32Array,
  [width, height]: Readonly<Vec3>,
  spacing: Readonly<Vec3>,
  tags?: Int32Array,
): void {
  for (let y = 0, cell = 0; y < height; y++) {
    const alongY = Math.min(y + 1, height - y) * spacing[1];
    for (let x = 0; x < width; x++, cell++) {
      if (plane[cell] === 0) continue;
      const gap = Math.min(alongY, Math.min(x + 1, width - x) * spacing[0]);
      if (gap * gap >= plane[cell]) continue;
      plane[cell] = gap * gap;
      if (tags) tags[cell] = -1;
    }
  }
}

/**
 * The exact squared distance from each voxel's centre to the nearest target's, or Infinity where there is none.
 * Voxels are indexed `x + width * (y + height * z)`, and any value but zero in `mask` is set.
 */
export function squaredDistances(mask: Uint8Array, dims: Readonly<Vec3>, options: DistanceOptions): Float32Array {
  const squared = new Float32Array(dims[0] * dims[1] * dims[2]);
  Array.from(transform(mask, dims, options, squared));
  return squared;
}

/** The same, with a call after each plane for progress and cancelling. */
export async function squaredDistancesInSteps(
  mask: Uint8Array,
  dims: Readonly<Vec3>,
  options: DistanceOptions,
  advance: (fraction: number) => Promise<void>,
  squared: Float32Array = new Float32Array(dims[0] * dims[1] * dims[2]),
): Promise<Float32Array> {
  for (const fraction of transform(mask, dims, options, squared)) await advance(fraction);
  return squared;
}
