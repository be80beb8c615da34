import { create } from 'zustand';

export interface DrawnHistogram {
  attribute: string | undefined;
  counts: number[] | undefined;
}

/** By layer id, for the layers that the view has prepared. */
export const useHistograms = create<Record<string, DrawnHistogram | undefined>>(() => ({}));
