import { create } from 'zustand';
import type { CloudTally } from '../../compute/display/cloud-tally.ts';
import type { Colouring } from '../../compute/display/color-scale.ts';
import type { Orientation } from '../../compute/display/slices/slice-plane.ts';
import type { Attribute } from '../../compute/geometry/attribute.ts';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { ViewPose } from './orbit-camera.ts';

/** How a cloud is being drawn, for its legend and its settings. */
export interface CloudStatus {
  /** The colouring that was counted. A layer's new colouring takes a moment to arrive here. */
  colouring: Colouring;
  pointsDrawn: number;
  /** Of the points that have been counted so far. */
  tally: CloudTally | undefined;
  isCounting: boolean;
}

export interface ViewPath {
  title: string;
  /** Evenly spaced in time. */
  poses: ViewPose[];
  seconds: number;
  /** Drawn in place of the document's layers during the flight. */
  scene?: Layer[];
}

/** A line through points that a tool draws in every view, with a label for each point that has a mark. */
export interface MarkedLine {
  points: Vec3[];
  labels?: string[];
}

/** A tool that takes drags in the slice views. The points lie in the plane, in the sliced layer's coordinates. */
export interface SliceDrag {
  /** Of a brush. Without it, the drag draws a rectangle. */
  radius?: number;
  onDragged(points: Vec3[], orientation: Orientation, sliced: Layer): unknown;
}

interface ViewStatus {
  /** A few points of each cloud that is still being imported. They are drawn, but are no part of the document. */
  previews: Layer[];
  /** The histogram of the attribute that colours each layer, by the layer's id. */
  histograms: Record<string, { attribute?: string; counts?: number[] } | undefined>;
  clouds: Record<string, CloudStatus | undefined>;
  /** The box of the Crop tool's open form. The points that the crop would remove are dimmed. */
  crop?: { layerId: string; box: Bounds; keepsOutside: boolean };
  /** The path that the view flies along. `at` runs from 0 at its first pose to 1 at its last. */
  flight?: { path: ViewPath; at: number; isPlaying: boolean };
  /** The ids of two layers that a tool has put side by side, in place of the selected one and its source. */
  sideIds?: string[];
  isMeasuring: boolean;
  isProbing: boolean;
  /** Where the slice views meet, in the sliced layer's coordinates. */
  crosshair?: Vec3;
  /** The values that the open tool would take, which are tinted in the slices. */
  rangePreview?: { layer: Layer; attribute: Attribute; range: [number, number] };
  sliceDrag?: SliceDrag;
  /** By the id of the component that draws them. */
  markedLines: Record<string, MarkedLine[]>;
}

/** What the views are showing at this moment. None of it is saved. */
export const useViewStatus = create<ViewStatus>(() => ({
  previews: [],
  histograms: {},
  clouds: {},
  markedLines: {},
  isMeasuring: false,
  isProbing: false,
}));

export function setCloudStatus(id: string, status: CloudStatus | undefined): void {
  useViewStatus.setState(({ clouds }) => ({ clouds: { ...clouds, [id]: status } }));
}

export function useCloudStatus({ id, data, colorBy, up }: Colouring & { id: string }): CloudStatus | undefined {
  const status = useViewStatus(({ clouds }) => clouds[id]);
  const shown = status?.colouring;
  return shown?.data === data && shown.colorBy === colorBy && shown.up === up ? status : undefined;
}
