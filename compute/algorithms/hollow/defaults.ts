/** A drain hole's usual diameter. */
export const DRAIN_PER_WALL = 1.5;
