import { centreOf } from '../../../geometry/bounds.ts';
import { add, dot, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import type { Subview } from '../camera-views.ts';
import type { ChunkInView } from '../point-batches.ts';
import source from './nearest.wgsl?raw';

/** Keys below this are fixed-point depths. Those above are float32 bits, for what lies beyond `linearDepth`. */
const LINEAR_KEYS = 2 ** 31;
const LAYOUT = new StructLayout(source, 'Projection');

/** A band of a photo's rows. */
export interface PixelView extends Subview {
  /** A power of two; depths below it are compared in fixed point. It is the same for every band. */
  linearDepth: number;
}

/** Multiplies (x, y, z, 1), where x, y and z are relative to the chunk's origin. */
type Row = [number, number, number, number];

/**
 * How one chunk lands in one view; `Projection` in nearest.wgsl. Pixels are measured from an anchor
 * near the chunk's image, and depth from a whole key, so that float32 only ever holds small differences.
 */
type PixelProjection = {
  /** These two give the pixel offset from the anchor, times the depth. */
  uRow: Row;
  vRow: Row;
  depthRow: Row;
  /** Gives the depth key less `keyBase`. */
  keyRow: Row;
  /** The anchor's ray (x, y, 1), without distortion. */
  anchorRay: [number, number];
  /** The anchor's pixel, with rows counted from the top of the view's band. */
  anchor: [number, number];
  size: [number, number];
  linearDepth: number;
  keyBase: number;
  firstCell: number;
  firstPoint: number;
};

export function packPixelProjections(pairs: ChunkInView<PixelView>[]): Uint8Array {
  return LAYOUT.pack(pairs.map(pixelProjectionOf));
}

function pixelProjectionOf({ view, chunk, firstPoint }: ChunkInView<PixelView>): PixelProjection {
  const { cameraView, linearDepth } = view;
  const [{ centre, rotation }, { lens }] = [cameraView.camera, cameraView.projector];
  const [right, down, forward] = rotation;
  const toOrigin = subtract(chunk.origin, centre);
  const row = (direction: Vec3, less = 0): Row => [...direction, dot(direction, toOrigin) - less];

  const toMiddle = subtract(centreOf(chunk), centre);
  // A fisheye's pixel is nowhere near a pinhole's, so it is measured from the principal point.
  const depth = lens.fisheye ? 0 : dot(forward, toMiddle);
  const anchorOn = (axis: Vec3, focal: number, principal: number, side: number): number =>
    Math.round(Math.min(side, Math.max(0, principal + (depth > 0 ? (focal * dot(axis, toMiddle)) / depth : 0))));
  const [u, v] = [anchorOn(right, lens.fx, lens.cx, lens.width), anchorOn(down, lens.fy, lens.cy, lens.height)];

  const keysPerUnit = LINEAR_KEYS / linearDepth;
  const keyBase = Math.min(LINEAR_KEYS - 1, Math.max(0, Math.round(dot(forward, toOrigin) * keysPerUnit)));
  return {
    uRow: row(add(scale(right, lens.fx), scale(forward, lens.cx - u))),
    vRow: row(add(scale(down, lens.fy), scale(forward, lens.cy - v))),
    depthRow: row(forward),
    keyRow: row(scale(forward, keysPerUnit), keyBase),
    anchorRay: [(u - lens.cx) / lens.fx, (v - lens.cy) / lens.fy],
    anchor: [u, v - view.firstRow],
    size: [lens.width, view.endRow - view.firstRow],
    linearDepth,
    keyBase,
    firstCell: view.firstCell,
    firstPoint,
  };
}
