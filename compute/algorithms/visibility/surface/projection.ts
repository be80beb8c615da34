import { add, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { StructLayout } from '../../../gpu/struct-layout.ts';
import type { ChunkInView } from '../point-batches.ts';
import gridSource from './grid.wgsl?raw';
import type { GridView } from './grids.ts';
import type { Occluder } from './occluder.ts';

/** How one chunk lands in one view; `Projection` in grid.wgsl. */
type Projection = {
  /** About the chunk's origin. */
  eye: Vec3;
  /** These take an offset from the eye to its column times its depth, its row times its depth, and its depth. */
  toColumn: Vec3;
  toRow: Vec3;
  toDepth: Vec3;
  /** The ray of a cell, at a depth of one, is firstRay + column · perColumn + row · perRow. */
  firstRay: Vec3;
  perColumn: Vec3;
  perRow: Vec3;
  /** The camera's own axes. */
  right: Vec3;
  down: Vec3;
  forward: Vec3;
  /** The least column and row, then the greatest, of a box that is all in the photo. */
  inner: [number, number, number, number];
  step: number;
  /** Half a pixel of the photo, in cells, which is how far a lone point reaches. */
  pointRadius: number;
  columns: number;
  /** The rows whose points are tested. */
  firstRow: number;
  endRow: number;
  /** The first and the last row that is drawn. */
  topRow: number;
  bottomRow: number;
  ring: number;
  /** How far the points may lie behind an occluding mesh. */
  deviation: number;
  face: number;
  firstCell: number;
  firstPoint: number;
  firstElement: number;
  firstWord: number;
};

const MAX_POINT_RADIUS = 8;
const LAYOUT = new StructLayout(gridSource, 'Projection');

export function packGridProjections(pairs: ChunkInView<GridView>[], occluder: Occluder): Uint8Array {
  return LAYOUT.pack(pairs.map((pair) => projectionOf(pair, occluder)));
}

function projectionOf(
  { view, index, chunk, firstPoint, firstElement, firstWord }: ChunkInView<GridView>,
  occluder: Occluder,
): Projection {
  const {
    pose,
    firstX,
    firstY,
    step,
    columns,
    firstRow,
    endRow,
    topRow,
    bottomRow,
    ring,
    face,
    firstCell,
    cameraView,
  } = view;
  const [across, along, out] = pose.rotation;
  const [right, down, forward] = cameraView.camera.rotation;
  const [minX, maxX, minY, maxY] = view.inner;
  return {
    eye: subtract(pose.centre, chunk.origin),
    toColumn: scale(subtract(across, scale(out, firstX)), 1 / step),
    toRow: scale(subtract(along, scale(out, firstY)), 1 / step),
    toDepth: out,
    firstRay: add(out, add(scale(across, firstX), scale(along, firstY))),
    perColumn: scale(across, step),
    perRow: scale(along, step),
    right,
    down,
    forward,
    inner: [(minX - firstX) / step, (minY - firstY) / step, (maxX - firstX) / step, (maxY - firstY) / step],
    step,
    pointRadius: Math.max(0.5, Math.min(MAX_POINT_RADIUS, 0.5 / (step * cameraView.projector.lens.fx))),
    columns,
    firstRow,
    endRow,
    topRow,
    bottomRow,
    ring,
    deviation: occluder.deviationOf?.(index) ?? 0,
    face,
    firstCell,
    firstPoint,
    firstElement,
    firstWord,
  };
}
