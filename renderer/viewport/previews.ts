import { create } from 'zustand';
import type { Layer } from '../../compute/geometry/layer.ts';

/** A few points of each cloud that is still being imported. They are drawn, but are no part of the document. */
export const usePreviews = create<{ layers: Layer[] }>(() => ({ layers: [] }));
