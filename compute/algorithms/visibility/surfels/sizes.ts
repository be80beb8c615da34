// Both TypeScript and AssemblyScript read this file.

/** A chunk's points, and as many again of its neighbours'. */
export const MAX_FITTED_POINTS = 131_072;
export const SURFEL_SIDES = 8;
/** `Surfel` of surfel.as.ts. It starts with its normal and its offset. */
export const SURFEL_WORDS = 16;
/** Elements are culled in groups of this many. */
export const GROUP_ELEMENTS = 64;
/** A group's min x, y, z and max x, y, z about its chunk's origin, then the greatest width of one element. */
export const GROUP_WORDS = 7;
