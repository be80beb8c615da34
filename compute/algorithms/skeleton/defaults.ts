/** The branch detail at which every limb is shown and no spur. */
export const USUAL_DETAIL = 25;

export const SKELETON_DEFAULTS = {
  strength: 5,
  divergence: USUAL_DETAIL,
  curvature: 0,
  visibility: true,
  field: 'octree',
  tolerance: 0.01,
  keepPinholes: false,
} as const;
