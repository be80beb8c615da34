import type { ReactElement } from 'react';
import { normalOfSlice, type Orientation } from '../../../compute/display/slices/slice-plane.ts';
import type { Pixel, SliceScreen } from '../../../compute/display/slices/slice-screen.ts';
import type { Bounds } from '../../../compute/geometry/bounds.ts';
import { gridToWorld, WORLD_AXES, worldToGrid } from '../../../compute/geometry/grid-frame.ts';
import { add, dot, scale, subtract, type Vec3, vec3 } from '../../../compute/geometry/vector.ts';
import { fromView } from '../../viewport/pick-point.ts';
import type { GridLayer } from '../../viewport/slices/sliced-layer.ts';
import { useViewStatus } from '../../viewport/view-status.ts';
import { Marks } from '../../widgets/marks.tsx';

/** In pixels. The crosshair leaves its middle open, so that the voxel there can be seen. */
const GAP = 7;

interface SliceMarksProps {
  layer: GridLayer;
  screen: SliceScreen;
  orientation: Orientation;
  crosshair: Vec3;
  pointer: Pixel | undefined;
  trails: Vec3[][];
}

/** Where the four edges of a box that run along the view's axis meet the slice. */
function sectionOf({ min, max }: Bounds, { plane }: SliceScreen, across: number): Vec3[] {
  const [normal, onPlane] = [normalOfSlice(plane.frame), gridToWorld(plane.frame, [0, 0, 0.5])];
  return [
    [min, min],
    [max, min],
    [max, max],
    [min, max],
  ].map((ends) => {
    const corner = vec3((axis) => (ends[(axis + 2 - across) % 3] ?? min)[axis]);
    return add(corner, scale(WORLD_AXES[across], dot(subtract(onPlane, corner), normal) / normal[across]));
  });
}

/** What is drawn over a slice: the crosshair, the open tool's points and box, and its brush. */
export function SliceMarks({ layer, screen, orientation, crosshair, pointer, trails }: SliceMarksProps): ReactElement {
  const markedLines = useViewStatus((status) => status.markedLines);
  const crop = useViewStatus((status) => status.crop);
  const brush = useViewStatus(({ sliceDrag }) => sliceDrag?.radius);
  const { plane, size, pixelsPerUnit } = screen;
  const place = (point: Vec3): { x: number; y: number } => {
    const [x, y] = screen.pixelOf(point);
    return { x, y };
  };
  const [u, v] = worldToGrid(plane.frame, crosshair);
  const middle = gridToWorld(plane.frame, [u, v, 0.5]);
  // The arms follow the other two slices, which in a sheared grid are not square to each other.
  const arms = (plane.frame.axes ?? WORLD_AXES)
    .slice(0, 2)
    .flatMap((axis) =>
      [-1, 1].map((side) =>
        [GAP, reachFrom(screen, middle)].map((pixels) =>
          place(add(middle, scale(axis, (side * pixels) / pixelsPerUnit))),
        ),
      ),
    );
  const marked = Object.values(markedLines)
    .flat()
    .map(({ points, labels }) =>
      points.map((point, index) => {
        const own = fromView(layer, point);
        const isInSlice = Math.abs(worldToGrid(plane.frame, own)[2] - 0.5) <= 1;
        return { ...place(own), label: isInSlice ? labels?.[index] : undefined };
      }),
    );
  const boxes = brush ? [] : trails.map((trail): Bounds => ({ min: trail[0], max: trail[trail.length - 1] }));
  if (crop && boxes.length === 0)
    boxes.push({ min: fromView(layer, crop.box.min), max: fromView(layer, crop.box.max) });
  const strokes = brush
    ? trails.map((trail) => `M${screen.pixelOf(trail[0])}L${trail.map((point) => screen.pixelOf(point)).join('L')}`)
    : [];
  return (
    <>
      <Marks className="crosshair" lines={arms} />
      <Marks lines={marked} />
      <Marks
        className="crop-box"
        lines={boxes.map((box) => sectionOf(box, screen, orientation.across).map(place))}
        isClosed
      />
      {brush && (
        <svg className="point-marks brush" aria-hidden="true" viewBox={`0 0 ${size.join(' ')}`}>
          <path d={strokes.join('')} strokeWidth={2 * brush * pixelsPerUnit} />
          {pointer && <circle cx={pointer[0]} cy={pointer[1]} r={brush * pixelsPerUnit} />}
        </svg>
      )}
    </>
  );
}

/** In pixels: far enough from a point to leave the view in any direction. */
function reachFrom(screen: SliceScreen, point: Vec3): number {
  return Math.hypot(...screen.pixelOf(point)) + Math.hypot(...screen.size);
}
