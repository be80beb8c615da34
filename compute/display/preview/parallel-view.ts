import { type Bounds, centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import { axesFacing } from '../../geometry/raster/view-axes.ts';
import { dot, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { UP_VECTORS } from '../framing.ts';

const FILL = 0.94;
/** In screen axes: x right, y down, z away. */
const LIGHT = normalize([-0.35, -0.6, -0.7]);

/** A parallel projection that fits `bounds` into an image, seen `from` a unit direction. */
export class ParallelView {
  readonly pixelsPerUnit: number;
  private readonly axes: Vec3[];
  private readonly centre: Vec3;

  constructor(
    bounds: Bounds,
    from: Vec3,
    up: UpAxis,
    private readonly width: number,
    private readonly height: number,
  ) {
    const [right, top] = axesFacing(from, UP_VECTORS[up]);
    this.axes = [right, scale(top, -1), scale(from, -1)];
    this.centre = centreOf(bounds);
    const span = (axis: Vec3): number => dot(axis.map(Math.abs) as Vec3, sizeOf(bounds)) || 1;
    this.pixelsPerUnit = FILL * Math.min(width / span(this.axes[0]), height / span(this.axes[1]));
  }

  direction(vector: Vec3): Vec3 {
    return scale(
      vec3((axis) => dot(this.axes[axis], vector)),
      this.pixelsPerUnit,
    );
  }

  point(position: Vec3): Vec3 {
    const [x, y, depth] = this.direction(subtract(position, this.centre));
    return [x + this.width / 2, y + this.height / 2, depth];
  }

  /** Replaces positions about `origin` with their screen points. */
  projectInPlace(positions: Float32Array, origin: Vec3): Float32Array {
    const start = this.point(origin);
    const rows = this.axes.map((axis) => scale(axis, this.pixelsPerUnit));
    for (let at = 0; at < positions.length; at += 3) {
      const [x, y, z] = [positions[at], positions[at + 1], positions[at + 2]];
      for (let c = 0; c < 3; c++) positions[at + c] = start[c] + rows[c][0] * x + rows[c][1] * y + rows[c][2] * z;
    }
    return positions;
  }
}

/** The brightness of a face with this normal in screen axes, of any length and on either side. */
export function brightnessOf(normal: Vec3): number {
  return 0.3 + 0.75 * Math.max(0, dot(normalize(normal), LIGHT) * (normal[2] > 0 ? -1 : 1) || 0);
}
