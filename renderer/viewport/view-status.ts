import { create } from 'zustand';
import type { Tally } from '../../compute/display/cloud-tally.ts';
import type { Colouring } from '../../compute/display/color-scale.ts';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import type { ViewPose } from './orbit-camera.ts';

/** How a cloud is being drawn, for its legend and its settings. */
export interface CloudStatus {
  /** The colouring that was counted. A layer's new colouring takes a moment to arrive here. */
  colouring: Colouring;
  pointsDrawn: number;
  /** Of the points that have been counted so far. */
  tally: Tally | undefined;
  isCounting: boolean;
}

export interface ViewPath {
  title: string;
  /** Evenly spaced in time. */
  poses: ViewPose[];
  seconds: number;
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
  isMeasuring: boolean;
}

/** What the views are showing at this moment. None of it is saved. */
export const useViewStatus = create<ViewStatus>(() => ({
  previews: [],
  histograms: {},
  clouds: {},
  isMeasuring: false,
}));

export function setCloudStatus(id: string, status: CloudStatus | undefined): void {
  useViewStatus.setState(({ clouds }) => ({ clouds: { ...clouds, [id]: status } }));
}

export function useCloudStatus({ id, data, colorBy, up }: Colouring & { id: string }): CloudStatus | undefined {
  const status = useViewStatus(({ clouds }) => clouds[id]);
  const shown = status?.colouring;
  return shown?.data === data && shown.colorBy === colorBy && shown.up === up ? status : undefined;
}
