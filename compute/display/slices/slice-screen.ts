import { boxCorners } from '../../geometry/bounds.ts';
import { type GridFrame, gridToWorld } from '../../geometry/grid-frame.ts';
import { add, dot, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { SlicePlane } from './slice-plane.ts';

export type Pixel = [x: number, y: number];

/** How the user has moved a slice view from where it fits the whole grid. `pan` is in world units. */
export interface SliceZoom {
  factor: number;
  pan: [right: number, down: number];
}

export const FITTED: SliceZoom = { factor: 1, pan: [0, 0] };

/** The fraction of the view that a fitted grid fills, which leaves room for the letters round it. */
const FILL = 0.9;

/** Maps between the world and a view of one slice, with lengths true to scale in every direction. */
export class SliceScreen {
  readonly pixelsPerUnit: number;
  /** The world point that is drawn in the view's middle. */
  private readonly middle: Vec3;

  constructor(
    grid: GridFrame,
    readonly plane: SlicePlane,
    readonly size: Pixel,
    { factor, pan }: SliceZoom,
  ) {
    const { right, down } = plane;
    // The whole grid is fitted, and not this slice, so that stepping through a sheared one does not shift the picture.
    const corners = boxCorners([0, 0, 0], grid.dims).map((corner) => gridToWorld(grid, corner));
    const spans = [right, down].map((way) => {
      const places = corners.map((corner) => dot(corner, way));
      return Math.max(...places) - Math.min(...places);
    });
    this.pixelsPerUnit = factor * FILL * Math.min(size[0] / spans[0], size[1] / spans[1]);
    const onPlane = gridToWorld(plane.frame, [0, 0, 0.5]);
    const offset = subtract(gridToWorld(grid, scale(grid.dims, 0.5)), onPlane);
    this.middle = add(onPlane, add(scale(right, dot(offset, right) + pan[0]), scale(down, dot(offset, down) + pan[1])));
  }

  /** Where a point is drawn. One that is off the plane is dropped straight on to it. */
  pixelOf(point: Vec3): Pixel {
    const { plane, size, pixelsPerUnit } = this;
    const offset = scale(subtract(point, this.middle), pixelsPerUnit);
    return [size[0] / 2 + dot(offset, plane.right), size[1] / 2 + dot(offset, plane.down)];
  }

  pointAt([x, y]: Pixel): Vec3 {
    const { plane, size, pixelsPerUnit } = this;
    const offset = add(scale(plane.right, x - size[0] / 2), scale(plane.down, y - size[1] / 2));
    return add(this.middle, scale(offset, 1 / pixelsPerUnit));
  }

  /** From the slice's grid coordinates to pixels, as the six numbers that a canvas takes. */
  get matrix(): number[] {
    const at = (u: number, v: number): Pixel => this.pixelOf(gridToWorld(this.plane.frame, [u, v, 0.5]));
    const [[x, y], along, across] = [at(0, 0), at(1, 0), at(0, 1)];
    return [along[0] - x, along[1] - y, across[0] - x, across[1] - y, x, y];
  }
}
