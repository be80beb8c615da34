/** The triangles at vertex `v` are `triangles[starts[v]]` up to `triangles[starts[v + 1]]`. */
export interface Fans {
  starts: Uint32Array;
  triangles: Uint32Array;
}

export function fansOf(indices: Uint32Array, vertexCount: number): Fans {
  const starts = new Uint32Array(vertexCount + 2);
  for (let corner = 0; corner < indices.length; corner++) starts[indices[corner] + 2]++;
  for (let vertex = 2; vertex < starts.length; vertex++) starts[vertex] += starts[vertex - 1];
  const triangles = new Uint32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) triangles[starts[indices[corner] + 1]++] = corner / 3;
  return { starts: starts.subarray(0, vertexCount + 1), triangles };
}
