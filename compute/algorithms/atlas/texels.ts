import type { Job } from '../../core/job.ts';
import { columnValues, UV } from '../../geometry/attribute.ts';
import { closest, distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';

export const NO_TRIANGLE = -1;
/** In texels. Bilinear filtering reads texels this far outside a triangle. */
const MARGIN = 1.5;
const GAP_STEPS = 100;

/** Which triangle each texel of an atlas shows. Its arrays are in shared memory. */
export interface Texels {
  size: number;
  /** The mesh as it lies in the image: x to the right and y down, in texels, and a z of zero. */
  layout: Surface;
  /** Row by row from the top. */
  triangles: Int32Array;
}

/** For each vertex, the lowest that is joined to it by triangles. Seams have split the vertices, so that names a chart. */
export function chartsOf(vertexCount: number, indices: Uint32Array): Uint32Array {
  const charts = new DisjointSets(vertexCount);
  for (let at = 0; at < indices.length; at += 3) {
    charts.join(indices[at], indices[at + 1]);
    charts.join(indices[at], indices[at + 2]);
  }
  return charts.roots();
}

/** The values of a column that the mesh is known to have. */
export function floatsIn({ columns }: Mesh, name: string): Float32Array {
  const [values] = columns.filter((column) => column.name === name).map(columnValues);
  return Float32Array.from(values);
}

/** Gives each texel of an unwrapped mesh the triangle that its centre is in, or else the nearest within the margin. */
export async function findTexels(job: Job, mesh: Mesh, size: number): Promise<Texels> {
  const { positions, indices } = mesh;
  const uvs = floatsIn(mesh, UV);
  const layout = { positions: sharedArray(Float32Array, positions.length), indices: toShared(indices) };
  for (let vertex = 0; 2 * vertex < uvs.length; vertex++) {
    layout.positions[3 * vertex] = size * uvs[2 * vertex];
    layout.positions[3 * vertex + 1] = size * (1 - uvs[2 * vertex + 1]);
  }
  const texels = { size, layout, triangles: sharedArray(Int32Array, size * size).fill(NO_TRIANGLE) };
  const gaps = new Uint8Array(size * size).fill(GAP_STEPS * MARGIN);
  await inBatches(job, 'Laying out texels', indices.length / 3, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) drawTriangle(texels, gaps, triangle);
  });
  return texels;
}

function drawTriangle({ size, layout, triangles }: Texels, gaps: Uint8Array, triangle: number): void {
  const corners = [0, 1, 2].map((corner) => 3 * layout.indices[3 * triangle + corner]);
  const [xs, ys] = [0, 1].map((axis) => corners.map((at) => layout.positions[at + axis]));
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  // A triangle of no area is in no chart, and all its corners are at one place.
  if (top === bottom && xs[0] === xs[1] && xs[0] === xs[2]) return;
  for (let y = Math.max(0, Math.floor(top - MARGIN)); y < Math.min(size, bottom + MARGIN); y++) {
    let [left, right] = [Infinity, -Infinity];
    for (let from = 0; from < 3; from++) {
      const to = (from + 1) % 3;
      const perRise = 1 / (ys[to] - ys[from] || 1e-9);
      const above = (y + 0.5 - MARGIN - ys[from]) * perRise;
      const below = (y + 0.5 + MARGIN - ys[from]) * perRise;
      const [start, end] = [Math.max(0, Math.min(above, below)), Math.min(1, Math.max(above, below))];
      if (start > end) continue;
      const [one, other] = [xs[from] + start * (xs[to] - xs[from]), xs[from] + end * (xs[to] - xs[from])];
      left = Math.min(left, one, other);
      right = Math.max(right, one, other);
    }
    for (let x = Math.max(0, Math.floor(left - MARGIN)); x < Math.min(size, right + MARGIN); x++) {
      const texel = y * size + x;
      if (gaps[texel] === 0) continue;
      const gap = Math.ceil(GAP_STEPS * Math.sqrt(distanceToTriangle(layout, triangle, x + 0.5, y + 0.5, 0)) - 1e-3);
      if (gap >= gaps[texel]) continue;
      gaps[texel] = gap;
      triangles[texel] = triangle;
    }
  }
}

/** The texels that show a triangle, as many at a time as `into` holds, with the fraction of the image that is done. */
export function* texelBatches({ triangles }: Texels, into: Uint32Array): Generator<[Uint32Array, number]> {
  for (let next = 0; next < triangles.length; ) {
    let count = 0;
    for (; next < triangles.length && count < into.length; next++)
      if (triangles[next] !== NO_TRIANGLE) into[count++] = next;
    if (count > 0) yield [into.subarray(0, count), next / triangles.length];
  }
}

/** A texel's triangle. It leaves the texel's place in that triangle in `closest`. */
export function locateTexel({ size, layout, triangles }: Texels, texel: number): number {
  distanceToTriangle(layout, triangles[texel], (texel % size) + 0.5, Math.floor(texel / size) + 0.5, 0);
  return triangles[texel];
}

/** Sets `into` to a triangle's vertex values, of three numbers each, at the place that `closest` holds. */
export function interpolateOnTriangle(
  values: Float32Array,
  indices: Uint32Array,
  triangle: number,
  into: Float64Array,
): void {
  const { s, t } = closest;
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  for (let axis = 0; axis < 3; axis++)
    into[axis] = (1 - s - t) * values[a + axis] + s * values[b + axis] + t * values[c + axis];
}
