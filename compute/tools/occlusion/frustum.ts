import type { Camera } from '../../geometry/camera.ts';
import { isDistorted, type Lens, pixelOf } from '../../geometry/lens.ts';
import { add, dot, scale, subtract, type Vec3 } from '../../geometry/vector.ts';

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

  const ray = (index: number): number => ((2 * index) / GRID_CELLS - 1) * radiusLimit;
  const side = GRID_CELLS + 1;
  const [us, vs] = [new Float64Array(side * side), new Float64Array(side * side)];
  for (let node = 0; node < side * side; node++) {
    const [x, y] = [ray(node % side), ray(Math.floor(node / side))];
    const shrink = Math.min(1, radiusLimit / Math.sqrt(x * x + y * y));
    [us[node], vs[node]] = pixelOf(lens, x * shrink, y * shrink);
  }
  const reaches = (values: Float64Array, node: number, low: number, high: number): boolean => {
    const least = Math.min(values[node], values[node + 1], values[node + side], values[node + side + 1]);
    const greatest = Math.max(values[node], values[node + 1], values[node + side], values[node + side + 1]);
    const margin = CELL_MARGIN * (greatest - least);
    return !(least - margin > high || greatest + margin < low);
  };

  let [minX, maxX, minY, maxY] = [radiusLimit, -radiusLimit, radiusLimit, -radiusLimit];
  for (let row = 0; row < GRID_CELLS; row++) {
    for (let column = 0; column < GRID_CELLS; column++) {
      const node = row * side + column;
      if (!reaches(us, node, left, right) || !reaches(vs, node, top, bottom)) continue;
      [minX, maxX] = [Math.min(minX, ray(column)), Math.max(maxX, ray(column + 1))];
      [minY, maxY] = [Math.min(minY, ray(row)), Math.max(maxY, ray(row + 1))];
    }
  }
  return [minX, maxX, minY, maxY];
}

/** The pyramid of a camera's rays, for skipping boxes of points that it cannot see. */
export class Frustum {
  /** The inward normals of five planes through the camera's centre. */
  private readonly normals: Float64Array;

  constructor(
    private readonly camera: Camera,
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

  /** The depth of a box's furthest corner. */
  farDepth(min: Vec3, max: Vec3): number {
    const { centre, rotation } = this.camera;
    const forward = rotation[2];
    return (
      (dot(forward, subtract(add(min, max), scale(centre, 2))) +
        dot(forward.map(Math.abs) as Vec3, subtract(max, min))) /
      2
    );
  }
}
