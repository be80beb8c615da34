// Both TypeScript and AssemblyScript read this file.

// What a neighbourhood is. Points along a noisy line fix a plane, but it is that of their noise.
export const NO_SHAPE = 0;
export const LINE = 1;
export const PLANE = 2;

/** How many of its neighbours are kept for each point, from the nearest outwards. */
export const KEPT_NEIGHBOURS = 6;
/** The points of one leaf of a point tree, and one more. */
export const MOST_QUERIES = 17;
