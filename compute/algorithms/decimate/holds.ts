/** A plane is its unit normal, its distance from the origin, how far a vertex may be from it, and the area that one dent may take. */
export const PLANE_WORDS = 6;
export const PLANE_BITS = 10;
export const MAX_PLANES = (1 << PLANE_BITS) - 1;
