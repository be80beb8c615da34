export const NONE = 0xffffffff;

/** The corners at each vertex as a list that ends in `NONE`: `heads` by vertex, `nexts` by corner. */
export interface CornerLinks {
  heads: Uint32Array;
  nexts: Uint32Array;
}

export function linkCorners(indices: Uint32Array, vertexCount: number): CornerLinks {
  const heads = new Uint32Array(vertexCount).fill(NONE);
  const nexts = new Uint32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    nexts[corner] = heads[indices[corner]];
    heads[indices[corner]] = corner;
  }
  return { heads, nexts };
}
