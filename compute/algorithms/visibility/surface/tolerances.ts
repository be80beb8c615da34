// AssemblyScript reads this file too, and grid.wgsl takes each of these as an override.

/** The fraction of a depth that rounding may be wrong by. */
export const ROUNDING = 1e-5;
/** A surfel whose plane passes the eye closer than this fraction of its distance is edge on, and hides nothing. */
export const EDGE_ON = 1e-4;
/** However slanted a surface is, its tolerance counts for at most this many times as much along a ray. */
export const MAX_SLANT = 6;
/** The steepest slope that is allowed for across a cell: 89.5°. */
export const MAX_SLOPE = 120;
/** A lone point has no slope to go by, and is hidden by what is this many of its radii in front of it. */
export const POINT_RADII = 16;
/** A change of slope by more than this is a depth edge. A right-angled crease, seen from midway, changes it by two. */
export const EDGE_SLOPE = 3;
/** Triangles are widened by this fraction of a cell, so that rounding opens no crack between them. */
export const SEAM = 0.01;
/** A point on a crease may find the other surface nearer in the next cell, by about this many cells. */
export const RIM_CELLS = 0.6;
/** What has under this fraction of a surfel's slope is another surface, such as eaves over a wall, and no neighbour. */
export const OTHER_SLOPE = 0.4;
/** Behind another surface, a tolerance counts for this many times as much along a ray. */
export const OTHER_SLANT = 1.6;
/** A surfel whose least cosine is under this lies on a plane, and its slope can be relied on. */
export const FLAT_COSINE = 0.02;
/** Interpolating across a hollow crease puts a mesh too near, by about this many cells. */
export const CREASE_CELLS = 3;
