// The lines that meshes and curves leave in a slice. Each segment is u, v, u, v in the slice's grid coordinates.
import { type CurveGraph, nodePoint } from '../../geometry/curve-graph.ts';
import { dualAxes, type GridFrame, worldToGrid } from '../../geometry/grid-frame.ts';
import { add, scale, type Vec3, vectorAt } from '../../geometry/vector.ts';

export interface SlicedMesh {
  origin: Vec3;
  positions: Float32Array;
  indices: Uint32Array;
}

/** Where a mesh's triangles cross the plane of a slice. Time is linear in the triangles. */
export function meshOutline({ origin, positions, indices }: SlicedMesh, slice: GridFrame): number[] {
  const [x, y, z] = scale(dualAxes(slice)[2], 1 / slice.voxelSize[2]);
  const base = worldToGrid(slice, origin)[2] - 0.5;
  const isAbove = new Uint8Array(positions.length / 3);
  const heightOf = (vertex: number): number =>
    base + x * positions[3 * vertex] + y * positions[3 * vertex + 1] + z * positions[3 * vertex + 2];
  for (let vertex = 0; vertex < isAbove.length; vertex++) isAbove[vertex] = heightOf(vertex) > 0 ? 1 : 0;
  const segments: number[] = [];
  for (let first = 0; first < indices.length; first += 3) {
    const above = isAbove[indices[first]] + isAbove[indices[first + 1]] + isAbove[indices[first + 2]];
    if (above === 0 || above === 3) continue;
    for (let corner = 0; corner < 3; corner++) {
      const [from, to] = [indices[first + corner], indices[first + ((corner + 1) % 3)]];
      if (isAbove[from] === isAbove[to]) continue;
      const fraction = heightOf(from) / (heightOf(from) - heightOf(to));
      const crossing = add(scale(vectorAt(positions, from), 1 - fraction), scale(vectorAt(positions, to), fraction));
      const [u, v] = worldToGrid(slice, add(origin, crossing));
      segments.push(u, v);
    }
  }
  return segments;
}

/** The edges of a curve that come within its radius of a slice, or within a voxel, laid flat on that slice. */
export function curveTrace(graph: CurveGraph, slice: GridFrame): number[] {
  const segments: number[] = [];
  for (let first = 0; first < graph.edges.length; first += 2) {
    const [from, to] = [0, 1].map((end) => worldToGrid(slice, nodePoint(graph, graph.edges[first + end])));
    const reach = Math.max(1, graph.radii[graph.edges[first]] / slice.voxelSize[2]);
    if (Math.min(from[2], to[2]) <= 0.5 + reach && Math.max(from[2], to[2]) >= 0.5 - reach)
      segments.push(from[0], from[1], to[0], to[1]);
  }
  return segments;
}

/**
 * The edges of a slice's voxels at which one label meets another, or meets none (NaN), by the label that they bound.
 * Time is linear in the voxels.
 */
export function labelOutlines(labels: Float32Array, { dims: [width, height] }: GridFrame): Map<number, number[]> {
  const outlines = new Map<number, number[]>();
  for (let v = 0, at = 0; v < height; v++) {
    for (let u = 0; u < width; u++, at++) {
      const label = labels[at];
      if (Number.isNaN(label)) continue;
      const segments = outlines.get(label) ?? [];
      if (segments.length === 0) outlines.set(label, segments);
      if (u === 0 || labels[at - 1] !== label) segments.push(u, v, u, v + 1);
      if (u === width - 1 || labels[at + 1] !== label) segments.push(u + 1, v, u + 1, v + 1);
      if (labels[at - width] !== label) segments.push(u, v, u + 1, v);
      if (labels[at + width] !== label) segments.push(u, v + 1, u + 1, v + 1);
    }
  }
  return outlines;
}
