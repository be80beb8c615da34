import { create } from 'zustand';
import type { Vec3 } from '../../compute/geometry/vector.ts';

/** The place that was last picked in a plot. A view that sets it moves the plots' cursors to their nearest value. */
export const usePlotCursor = create<{ position?: Vec3 }>(() => ({}));
