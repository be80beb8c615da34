import type { Pose } from '../../geometry/camera.ts';
import { isDistorted, type Lens, pixelOf } from '../../geometry/lens.ts';
import { scale, subtract, type Vec3 } from '../../geometry/vector.ts';

/** Rows `firstRow` up to `endRow` of an image. */
export interface Band {
  firstRow: number;
  endRow: number;
}

/** Bounds on x and y of the rays (x, y, 1) that can land in a band. */
export type RayWindow = [minX: number, maxX: number, minY: number, maxY: number];

const GRID_CELLS = 96;
/** Covers the rounding of a projection, and the bend of a grid cell's sides. */
const MARGIN_PIXELS = 1;
const CELL_MARGIN = 0.1;

/** With distortion, a grid of rays is projected and the cells that reach the band are kept: no inverse is needed. */
export function rayWindow(lens: Lens, radiusLimit: number, { firstRow, endRow }: Band): RayWindow {
  const [left, right, top, bottom] = [
    -MARGIN_PIXELS,
    lens.width + MARGIN_PIXELS,
    firstRow - MARGIN_PIXELS,
    endRow + MARGIN_PIXELS,
  ];
  const { fx, fy, cx, cy } = lens;
  if (!isDistorted(lens)) return [(left - cx) / fx, (right - cx) / fx, (top - cy) / fy, (bottom - cy) / fy];

  // A fisheye's grid is even in angle, since its rays run out to many times the focal length.
  const reach = lens.fisheye ? Math.atan(radiusLimit) : radiusLimit;
  const side = GRID_CELLS + 1;
  const [xs, ys, us, vs] = Array.from({ length: 4 }, () => new Float64Array(side * side));
  for (let node = 0; node < side * side; node++) {
    const [x, y] = [node % side, Math.floor(node / side)].map((index) => ((2 * index) / GRID_CELLS - 1) * reach);
    const radius = Math.sqrt(x * x + y * y);
    const held = Math.min(radius, reach);
    const stretch = radius > 0 ? (lens.fisheye ? Math.tan(held) : held) / radius : 1;
    [xs[node], ys[node]] = [x * stretch, y * stretch];
    [us[node], vs[node]] = pixelOf(lens, xs[node], ys[node]);
  }
  const spanOf = (values: Float64Array, node: number): [number, number] => {
    const least = Math.min(values[node], values[node + 1], values[node + side], values[node + side + 1]);
    const greatest = Math.max(values[node], values[node + 1], values[node + side], values[node + side + 1]);
    const margin = CELL_MARGIN * (greatest - least);
    return [least - margin, greatest + margin];
  };

  let [minX, maxX, minY, maxY] = [radiusLimit, -radiusLimit, radiusLimit, -radiusLimit];
  for (let row = 0; row < GRID_CELLS; row++) {
    for (let node = row * side; node < row * side + GRID_CELLS; node++) {
      const [u, v] = [spanOf(us, node), spanOf(vs, node)];
      if (u[0] > right || u[1] < left || v[0] > bottom || v[1] < top) continue;
      const [x, y] = [spanOf(xs, node), spanOf(ys, node)];
      [minX, maxX, minY, maxY] = [
        Math.min(minX, x[0]),
        Math.max(maxX, x[1]),
        Math.min(minY, y[0]),
        Math.max(maxY, y[1]),
      ];
    }
  }
  return [minX, maxX, minY, maxY];
}

/** The pyramid of a camera's rays, for skipping boxes of points that it cannot see. */
export class Frustum {
  /** The inward normals of five planes through the camera's centre. */
  private readonly normals: Float64Array;

  constructor(
    private readonly camera: Pose,
    [minX, maxX, minY, maxY]: RayWindow,
  ) {
    const [right, down, forward] = camera.rotation;
    const planes = [
      subtract(right, scale(forward, minX)),
      subtract(scale(forward, maxX), right),
      subtract(down, scale(forward, minY)),
      subtract(scale(forward, maxY), down),
      forward,
    ];
    this.normals = Float64Array.from(planes.flat());
  }

  /** The box is min x, y, z and max x, y, z at `boxes[at]`, relative to `origin`. */
  mayContain(boxes: ArrayLike<number>, at: number, origin: Vec3): boolean {
    const { normals } = this;
    const { centre } = this.camera;
    for (let plane = 0; plane < normals.length; plane += 3) {
      let furthestInside = 0;
      for (let axis = 0; axis < 3; axis++) {
        const component = normals[plane + axis];
        furthestInside += component * (boxes[at + axis + (component > 0 ? 3 : 0)] + (origin[axis] - centre[axis]));
      }
      if (furthestInside < 0) return false;
    }
    return true;
  }

  /** The depths of the nearest and the furthest corner of a box, which is given in the same way. */
  depthsOf(boxes: ArrayLike<number>, at: number, origin: Vec3): [number, number] {
    const { centre, rotation } = this.camera;
    let [near, far] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const low = rotation[2][axis] * (boxes[at + axis] + (origin[axis] - centre[axis]));
      const high = rotation[2][axis] * (boxes[at + 3 + axis] + (origin[axis] - centre[axis]));
      near += Math.min(low, high);
      far += Math.max(low, high);
    }
    return [near, far];
  }
}
