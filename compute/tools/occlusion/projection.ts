import { centreOf } from '../../geometry/bounds.ts';
import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { isDistorted } from '../../geometry/lens.ts';
import { add, dot, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { View } from './views.ts';

/** Keys below this are fixed-point depths. Those above are float32 bits, for what lies beyond `linearDepth`. */
export const LINEAR_KEYS = 2 ** 31;

/** Outside nearest mode, a point is seen if it is within this many pixel widths behind the nearest of its pixel. */
export const SURFACE_DEPTH_PIXELS = 8;

/** Multiplies (x, y, z, 1), where x, y and z are relative to the chunk's origin. */
type Row = [number, number, number, number];

/**
 * How one chunk lands in one view; `Projection` in occlusion.wgsl. Pixels are measured from an anchor
 * near the chunk's image, and depth from a whole key, so that float32 only ever holds small differences.
 */
export type Projection = {
  /** These two give the pixel offset from the anchor, times the depth. */
  uRow: Row;
  vRow: Row;
  depthRow: Row;
  /** Gives the depth key less `keyBase`. */
  keyRow: Row;
  /** The radial numerator's terms less the denominator's, which give the factor less one. */
  radialExcess: Vec3;
  /** Zero for a lens with no distortion. */
  radiusLimitSquared: number;
  rational: Vec3;
  linearDepth: number;
  tangential: [number, number];
  focal: [number, number];
  /** The anchor's ray (x, y, 1), without distortion. */
  anchorRay: [number, number];
  /** The anchor's pixel, with rows counted from the top of the view's band. */
  anchor: [number, number];
  size: [number, number];
  keyBase: number;
  firstPixel: number;
  /** The share of its depth by which a point may lie behind the nearest. */
  depthTolerance: number;
  /** The same, in keys per unit of depth. */
  keyTolerance: number;
};

export function projectionOf(view: View, chunk: Chunk): Projection {
  const { camera, lens, linearDepth } = view;
  const [right, down, forward] = camera.rotation;
  const toOrigin = subtract(chunk.origin, camera.centre);
  const row = (direction: Vec3, less = 0): Row => [...direction, dot(direction, toOrigin) - less];

  const toMiddle = subtract(centreOf(chunk), camera.centre);
  const depth = dot(forward, toMiddle);
  const anchorOn = (axis: Vec3, focal: number, principal: number, side: number): number =>
    Math.round(Math.min(side, Math.max(0, principal + (depth > 0 ? (focal * dot(axis, toMiddle)) / depth : 0))));
  const [u, v] = [anchorOn(right, lens.fx, lens.cx, lens.width), anchorOn(down, lens.fy, lens.cy, lens.height)];

  const keysPerUnit = LINEAR_KEYS / linearDepth;
  const keyBase = Math.min(LINEAR_KEYS - 1, Math.max(0, Math.round(dot(forward, toOrigin) * keysPerUnit)));
  const depthTolerance = Math.min(0.5, SURFACE_DEPTH_PIXELS / Math.min(lens.fx, lens.fy));
  return {
    uRow: row(add(scale(right, lens.fx), scale(forward, lens.cx - u))),
    vRow: row(add(scale(down, lens.fy), scale(forward, lens.cy - v))),
    depthRow: row(forward),
    keyRow: row(scale(forward, keysPerUnit), keyBase),
    radialExcess: subtract(lens.radial, lens.rational),
    radiusLimitSquared: isDistorted(lens) ? view.radiusLimit ** 2 : 0,
    rational: lens.rational,
    linearDepth,
    tangential: lens.tangential,
    focal: [lens.fx, lens.fy],
    anchorRay: [(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy],
    anchor: [u, v - view.firstRow],
    size: [lens.width, view.endRow - view.firstRow],
    keyBase,
    firstPixel: view.firstPixel,
    depthTolerance,
    keyTolerance: depthTolerance * keysPerUnit,
  };
}
