/** The branch detail at which every limb is shown and no spur. */
export const USUAL_DETAIL = 25;
