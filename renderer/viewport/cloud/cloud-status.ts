import { create } from 'zustand';
import type { Tally } from '../../../compute/display/cloud-tally.ts';
import type { Colouring } from '../../../compute/display/color-scale.ts';

/** How a cloud is being drawn, for its legend and its settings. */
export interface CloudStatus {
  /** What the rest is about. A layer's new colouring takes a moment to arrive here. */
  colouring: Colouring;
  pointsDrawn: number;
  /** Of the points that have been counted so far. */
  tally: Tally | undefined;
  isCounting: boolean;
}

/** By layer id. */
export const useCloudStatuses = create<Record<string, CloudStatus | undefined>>(() => ({}));

export function useCloudStatus({ id, data, colorBy, up }: Colouring & { id: string }): CloudStatus | undefined {
  const status = useCloudStatuses((all) => all[id]);
  const shown = status?.colouring;
  return shown?.data === data && shown.colorBy === colorBy && shown.up === up ? status : undefined;
}
