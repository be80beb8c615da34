/** The attribute that holds the solid angle from each vertex. */
export const STERADIANS = 'steradians';
