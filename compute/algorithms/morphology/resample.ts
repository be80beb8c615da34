import { boundsOfPoints, boxCorners } from '../../geometry/bounds.ts';
import { dualAxes, frameOf, type GridFrame, gridToWorld, WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import { add, dot, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, BRICK_WORDS, FULL_BRICK_WORDS } from '../../geometry/voxel-grid.ts';
import { type BitGrid, spanMask } from './bit-grid.ts';

/** The part of a frame's lattice from the corner `min` to the corner `max`, which may lie outside it. */
export function reframed(frame: GridFrame, min: Vec3, max: Vec3): GridFrame {
  return { ...frameOf(frame), dims: subtract(max, min), origin: gridToWorld(frame, min) };
}

/** Reads a grid on another frame: each voxel there takes the voxel that its centre lies in. */
export class Resampler {
  /** In the source's grid coordinates: the centre of the first voxel, and the step along each axis. */
  private readonly start: Vec3;
  private readonly steps: Vec3[];
  /** Where the two share a lattice, what to add to a voxel to find its source. */
  private readonly shift: Vec3 | undefined;

  constructor(
    private readonly source: BitGrid,
    from: GridFrame,
    private readonly to: GridFrame,
  ) {
    const [fromAxes, toAxes] = [dualAxes(from), to.axes ?? WORLD_AXES];
    this.steps = toAxes.map((toAxis, a) =>
      vec3((b) => (dot(toAxis, fromAxes[b]) * to.voxelSize[a]) / from.voxelSize[b]),
    );
    const corner = worldToGrid(from, to.origin);
    // The nudge decides for centres that lie on the source's faces, which rounding would scatter to either side.
    this.start = vec3((b) => corner[b] + 0.5 * (this.steps[0][b] + this.steps[1][b] + this.steps[2][b]) + 1e-6);
    const isParallel = this.steps.every((step, a) =>
      step.every((value, b) => Math.abs(value - Number(a === b)) < 1e-9),
    );
    this.shift = isParallel ? vec3((axis) => Math.floor(this.start[axis])) : undefined;
  }

  /** One coordinate of a voxel's source. */
  sourceOf(axis: number, x: number, y: number, z: number): number {
    const { steps, shift } = this;
    if (shift) return shift[axis] + (axis === 0 ? x : axis === 1 ? y : z);
    return Math.floor(this.start[axis] + x * steps[0][axis] + y * steps[1][axis] + z * steps[2][axis]);
  }

  /** The brick whose first voxel is `low`, as `BrickLookup` would give it. */
  brick(low: Vec3): Uint32Array | undefined {
    const size = vec3((axis) => Math.min(BRICK_SIDE, this.to.dims[axis] - low[axis]));
    const corners = boxCorners(low, subtract(add(low, size), [1, 1, 1]));
    const { min, max } = boundsOfPoints(corners.flatMap((corner) => vec3((axis) => this.sourceOf(axis, ...corner))));
    const fill = this.source.fillOf(min, max);
    if (fill === 'empty') return undefined;
    if (fill === 'full' && size.every((side) => side === BRICK_SIDE)) return FULL_BRICK_WORDS;
    const words = new Uint32Array(BRICK_WORDS);
    const mask = spanMask(0, size[0] - 1);
    for (let z = 0; z < size[2]; z++) {
      for (let y = 0; y < size[1]; y++) words[y + BRICK_SIDE * z] = this.word(low[0], low[1] + y, low[2] + z) & mask;
    }
    return words;
  }

  private word(x: number, y: number, z: number): number {
    const { source, shift } = this;
    if (shift) return source.word(x + shift[0], y + shift[1], z + shift[2]);
    let word = 0;
    for (let bit = 0; bit < BRICK_SIDE; bit++) {
      const at = x + bit;
      if (source.isSet(this.sourceOf(0, at, y, z), this.sourceOf(1, at, y, z), this.sourceOf(2, at, y, z)))
        word |= 1 << bit;
    }
    return word;
  }
}

/** Each brick of a slab: its place in `BitGrid.bricks`, and its first voxel. */
export function* bricksOfSlab(bits: BitGrid, slab: number): Generator<[number, Vec3]> {
  for (let x = 0; x < bits.dims[0]; x += BRICK_SIDE) {
    for (let y = 0; y < bits.dims[1]; y += BRICK_SIDE) {
      yield [bits.brickOf(x, y, BRICK_SIDE * slab), [x, y, BRICK_SIDE * slab]];
    }
  }
}
