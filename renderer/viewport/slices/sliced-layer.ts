// Which layer the slice views show, and how.
import { PLAIN_COLORS, type Rgb } from '../../../compute/display/colors.ts';
import { CT_WINDOWS, type GreyWindow, isHounsfield } from '../../../compute/display/slices/grey-window.ts';
import { movedSlice } from '../../../compute/display/slices/slice-plane.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import { squaredGap } from '../../../compute/geometry/cloud/chunk-spacing.ts';
import { type GridFrame, gridToWorld, worldToGrid } from '../../../compute/geometry/grid-frame.ts';
import { boundsOf, type Layer } from '../../../compute/geometry/layer.ts';
import { isLayer, type LayerRecord, withAncestors } from '../../../compute/geometry/layer-record.ts';
import { motionOfModel } from '../../../compute/geometry/motion/common-frame.ts';
import { inverseOf, movedBounds } from '../../../compute/geometry/motion/similarity.ts';
import { scale, type Vec3 } from '../../../compute/geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { scalarsOf, seriesOf } from '../../../compute/geometry/voxel-scalars.ts';
import { attributeNamed } from '../../../compute/geometry/voxel-slab.ts';
import { recordsOf, type Snapshot } from '../../document/history.ts';
import { maskColorOf } from '../flat-color.ts';
import type { Overlay } from './slice-worker.ts';

export type GridLayer = Layer & { data: VoxelData };

const OUTLINE_COLOR: Rgb = [0, 200, 80];

export function isGrid(record: LayerRecord | undefined): record is GridLayer {
  return record !== undefined && isLayer(record) && record.data.kind === 'voxels';
}

export function isScan(record: LayerRecord | undefined): record is GridLayer {
  return isGrid(record) && seriesOf(record.data).length > 0;
}

function lineOf(layer: Layer, snapshot: Snapshot): LayerRecord[] {
  return withAncestors([layer], recordsOf(snapshot));
}

/** The layer itself if it is a scan, or else the last scan among all that it was made from. */
export function scanBehind(layer: Layer, snapshot: Snapshot): GridLayer | undefined {
  return lineOf(layer, snapshot).findLast(isScan);
}

/** The straightened scan that a layer is or was made from. Such a layer no longer lies where the patient does. */
export function straighteningOf(layer: Layer | undefined, snapshot: Snapshot): LayerRecord | undefined {
  return layer && lineOf(layer, snapshot).findLast(({ made }) => made.type === 'tool' && made.tool === 'straighten');
}

export function isInSameSpace(a: Layer, b: Layer | undefined, snapshot: Snapshot): boolean {
  return straighteningOf(a, snapshot)?.id === straighteningOf(b, snapshot)?.id;
}

/** The scan that the selected layer is, was made from or lies in. Failing that, the grid that it is or was made from. */
export function slicedLayerOf(snapshot: Snapshot): GridLayer | undefined {
  const selected = snapshot.layers.find(({ id }) => id === snapshot.selectedId);
  if (!selected) return undefined;
  const holdsSelected = (scan: GridLayer): boolean => {
    const [own, motion] = [boundsOf(selected.data), motionOfModel(selected, scan)];
    if (!own || !scan.data.bounds || !isInSameSpace(scan, selected, snapshot)) return false;
    return squaredGap(motion ? movedBounds(motion, own) : own, scan.data.bounds) === 0;
  };
  return (
    scanBehind(selected, snapshot) ??
    snapshot.layers.filter(isScan).findLast(holdsSelected) ??
    lineOf(selected, snapshot).findLast(isGrid)
  );
}

/** The values that are drawn in grey: of a series, the volume that the layer is coloured by. A mask has none. */
export function greyValuesOf({ data, colorBy }: GridLayer): Attribute | undefined {
  return seriesOf(data).find(({ name }) => name === colorBy) ?? scalarsOf(data);
}

/** A scan's own window, or that of the scan it was made from, or soft tissue for CT. Undefined where it goes by the values. */
export function windowOf(scan: GridLayer, snapshot: Snapshot): GreyWindow | undefined {
  const scans = lineOf(scan, snapshot).filter(isScan);
  const set = [...scans, scan].map(({ style }) => style?.window).findLast(Array.isArray);
  if (set) return set[1] > 0 ? [set[0], set[1]] : undefined;
  return isCt(scan, snapshot) ? CT_WINDOWS['Soft tissue'] : undefined;
}

/** A cropped or straightened part of a CT scan may hold no air, by which its values would be known. */
export function isCt(layer: Layer, snapshot: Snapshot): boolean {
  return isScan(layer) && lineOf(layer, snapshot).some((one) => isScan(one) && isHounsfield(seriesOf(one.data)[0]));
}

/** The crosshair, or the grid's middle while the crosshair lies outside it. */
export function crosshairIn(grid: GridFrame, crosshair: Vec3 | undefined): Vec3 {
  const isInside = crosshair && worldToGrid(grid, crosshair).every((at, axis) => at >= 0 && at <= grid.dims[axis]);
  return isInside ? crosshair : gridToWorld(grid, grid.dims.map((side) => Math.floor(side / 2) + 0.5) as Vec3);
}

/** A slice of one layer in the coordinates of another. */
export function sliceIn(layer: Layer, sliced: GridLayer, slice: GridFrame): GridFrame {
  const motion = motionOfModel(layer, sliced);
  return movedSlice(slice, motion && inverseOf(motion));
}

/** The visible masks, meshes and curves that are laid over a slice. */
export function overlaysOf(sliced: GridLayer, slice: GridFrame, snapshot: Snapshot): Overlay[] {
  const shown = snapshot.layers.filter((layer) => layer.visible && isInSameSpace(layer, sliced, snapshot));
  return shown.flatMap((layer): Overlay[] => {
    const { data } = layer;
    if (data.kind === 'curves') return [{ data, slice: sliceIn(layer, sliced, slice), color: PLAIN_COLORS.curves }];
    if (data.kind === 'mesh') {
      const [own, ...others] = data.materials ?? [];
      const color = own && others.length === 0 ? scale([own.color[0], own.color[1], own.color[2]], 255) : OUTLINE_COLOR;
      return [{ data, slice: sliceIn(layer, sliced, slice), color }];
    }
    if (data.kind !== 'voxels' || scalarsOf(data)) return [];
    const color = maskColorOf(layer.style);
    return [{ data, slice: sliceIn(layer, sliced, slice), color, attribute: attributeNamed(data, MATERIAL) }];
  });
}
