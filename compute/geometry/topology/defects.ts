/** A uint8 for each vertex: the gravest of the defects that touch it. */
export const DEFECTS = 'defects';

export const DEFECT = { none: 0, border: 1, misoriented: 2, degenerate: 3, nonManifold: 4, crossing: 5 } as const;
