import type { Pose, Rotation } from '../../../geometry/camera.ts';
import { scale } from '../../../geometry/vector.ts';
import { bandsOf, type CameraView, chunksIn, type Subview } from '../camera-views.ts';
import { Frustum, type RayWindow } from '../frustum.ts';
import type { Scene } from '../method.ts';
import { blockTasks } from '../point-batches.ts';

/** One plane serves rays out to this tangent. A wider lens takes five faces of a cube. */
const WIDEST_PLANE = 1.8;
const CELLS_PER_POINT = 28;
const LEAST_CELLS = 2 ** 18;
/** A view has more than this only if its photo does, and it holds nearly as many points. */
const AMPLE_CELLS = 2 ** 21;
const MAX_SIDE = 16_384;
const FINEST_CELL_PIXELS = 1 / 16;
const PADDING_CELLS = 2;
/** A view's `ring` is a pixel of its photo, within these counts of cells. */
const RING = { least: 2, most: 8 };

const WHOLE_VIEW = 0;

/**
 * What hides what does not depend on the lens, so the occluder is drawn through an ideal pinhole, on a grid as fine as
 * the points call for. The lens only decides whether a point is in the photo.
 */
export interface GridView extends Subview {
  pose: Pose;
  /** `WHOLE_VIEW`, or what `faceOf` in grid.wgsl gives for the rays that belong to it. */
  face: number;
  /** The cell in column c and row r lies on the pose's ray (firstX + c·step, firstY + r·step, 1). */
  firstX: number;
  firstY: number;
  step: number;
  columns: number;
  /** Depth edges are looked for at one, two and four times this many cells from a point. */
  ring: number;
  /** The first and the last row that is drawn: the band's own, and those that its points look at. */
  topRow: number;
  bottomRow: number;
  /** Rays in here are all in the photo. */
  inner: RayWindow;
}

const NO_RAYS: RayWindow = [1, -1, 1, -1];

function facesOf({ camera, window }: CameraView): { face: number; rotation: Rotation; window: RayWindow }[] {
  if (Math.max(...window.map(Math.abs)) <= WIDEST_PLANE)
    return [{ face: WHOLE_VIEW, rotation: camera.rotation, window }];
  const [right, down, forward] = camera.rotation;
  const [left, up, back] = camera.rotation.map((axis) => scale(axis, -1));
  const [minX, maxX, minY, maxY] = window;
  const faces: [Rotation, RayWindow][] = [
    [camera.rotation, window.map((edge) => Math.max(-1, Math.min(1, edge))) as RayWindow],
    [[back, down, right], maxX > 1 ? [-1, -1 / maxX, -1, 1] : NO_RAYS],
    [[forward, down, left], minX < -1 ? [-1 / minX, 1, -1, 1] : NO_RAYS],
    [[right, back, down], maxY > 1 ? [-1, 1, -1, -1 / maxY] : NO_RAYS],
    [[right, forward, up], minY < -1 ? [-1, 1, -1 / minY, 1] : NO_RAYS],
  ];
  return faces.map(([rotation, faceWindow], index) => ({ face: index + 1, rotation, window: faceWindow }));
}

/** Shrinks the lens's window until its whole border, and so its inside, lands in the photo. */
export function innerWindow({ projector, window }: CameraView): RayWindow {
  const { width, height } = projector.lens;
  const isWellInside = (x: number, y: number): boolean =>
    projector.place(x, y) && Math.min(projector.u, projector.v, width - projector.u, height - projector.v) > 1;
  for (let fraction = 0.99; fraction > 0.5; fraction -= 0.02) {
    const [minX, maxX, minY, maxY] = window.map((edge) => edge * fraction);
    const fits = Array.from({ length: 65 }, (_, step) => step / 64).every((t) => {
      const [x, y] = [minX + t * (maxX - minX), minY + t * (maxY - minY)];
      return isWellInside(x, minY) && isWellInside(x, maxY) && isWellInside(minX, y) && isWellInside(maxX, y);
    });
    if (fits) return [minX, maxX, minY, maxY];
  }
  return NO_RAYS;
}

/** The part of a window that some chunks can be in. */
function cropped(window: RayWindow, { centre, rotation }: Pose, boxes: Float64Array, chunks: number[]): RayWindow {
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = rotation;
  let [minX, maxX, minY, maxY] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const chunk of chunks) {
    for (let corner = 0; corner < 8; corner++) {
      const x = boxes[6 * chunk + (corner & 1 ? 3 : 0)] - centre[0];
      const y = boxes[6 * chunk + (corner & 2 ? 4 : 1)] - centre[1];
      const z = boxes[6 * chunk + (corner & 4 ? 5 : 2)] - centre[2];
      const depth = zx * x + zy * y + zz * z;
      if (!(depth > 0)) return window;
      const [rayX, rayY] = [(xx * x + xy * y + xz * z) / depth, (yx * x + yy * y + yz * z) / depth];
      [minX, maxX, minY, maxY] = [
        Math.min(minX, rayX),
        Math.max(maxX, rayX),
        Math.min(minY, rayY),
        Math.max(maxY, rayY),
      ];
    }
  }
  return [Math.max(minX, window[0]), Math.min(maxX, window[1]), Math.max(minY, window[2]), Math.min(maxY, window[3])];
}

export function gridViewsOf(
  { cloud, blocks, boxes }: Scene,
  cameraView: CameraView,
  inner: RayWindow,
  maxCells: number,
): GridView[] {
  const { lens } = cameraView.projector;
  return facesOf(cameraView).flatMap(({ face, rotation, window }) => {
    const pose = { centre: cameraView.camera.centre, rotation };
    const whole = new Frustum(pose, window);
    const seen = chunksIn(whole, boxes, cameraView.chunks);
    const [minX, maxX, minY, maxY] = cropped(window, pose, boxes, seen);
    if (!(minX <= maxX && minY <= maxY)) return [];
    let points = 0;
    for (const chunk of seen) {
      blockTasks(cloud, blocks)({ frustum: whole }, chunk, (_, count) => {
        points += count;
      });
    }
    const most = Math.max(AMPLE_CELLS, Math.min(lens.width * lens.height, 1.5 * points));
    const cells = Math.min(most, Math.max(LEAST_CELLS, CELLS_PER_POINT * points));
    const wanted = Math.max(
      Math.sqrt(((maxX - minX) * (maxY - minY)) / cells),
      Math.max(maxX - minX, maxY - minY) / MAX_SIDE,
      FINEST_CELL_PIXELS / Math.max(lens.fx, lens.fy),
    );
    // Rounded, so that the grid does not shift with how the cloud happens to be cut into chunks.
    const step = 2 ** (Math.ceil(2 * Math.log2(wanted)) / 2);
    const [firstX, firstY] = [minX, minY].map((edge) => (Math.floor(edge / step) - PADDING_CELLS) * step);
    const [columns, rows] = [maxX - firstX, maxY - firstY].map((side) => Math.ceil(side / step) + PADDING_CELLS);
    const ring = Math.max(RING.least, Math.min(RING.most, Math.round(1 / (step * lens.fx))));
    const margin = 4 * ring;
    return bandsOf(rows, maxCells / columns - 1 - 2 * margin).map((band): GridView => {
      const [topRow, bottomRow] = [Math.max(0, band.firstRow - margin), Math.min(rows, band.endRow + margin)];
      const [top, bottom] = [firstY + (topRow - 1) * step, firstY + (bottomRow + 1) * step];
      const frustum = new Frustum(pose, [firstX, firstX + columns * step, top, bottom]);
      return {
        ...band,
        cameraView,
        frustum,
        chunks: chunksIn(frustum, boxes, cameraView.chunks),
        cells: columns * (bottomRow - topRow + 1),
        firstCell: 0,
        pose,
        face,
        firstX,
        firstY,
        step,
        columns,
        ring,
        topRow,
        bottomRow,
        inner: face === WHOLE_VIEW ? inner : NO_RAYS,
      };
    });
  });
}
