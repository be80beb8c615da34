import type { Job } from '../../core/job.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { Samples } from '../../geometry/distance/surface-samples.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { Bvh } from '../spatial/bvh.ts';

/**
 * A vertex has the views of the nearest sample on its own triangles, so that the two sides of a thin wall stay apart.
 * One whose triangles are too small to have a sample takes the nearest of all.
 */
export async function viewsOfVertices(
  job: Job,
  { positions, indices }: Surface,
  { points, triangles }: Samples,
  views: Uint16Array,
): Promise<Uint16Array> {
  const found = new Uint16Array(positions.length / 3);
  const distances = new Float64Array(found.length).fill(Infinity);
  for (let sample = 0; sample < triangles.length; sample++) {
    for (let corner = 3 * triangles[sample]; corner < 3 * triangles[sample] + 3; corner++) {
      const vertex = indices[corner];
      let distance = 0;
      for (let axis = 0; axis < 3; axis++) distance += (positions[3 * vertex + axis] - points[3 * sample + axis]) ** 2;
      if (distance >= distances[vertex]) continue;
      distances[vertex] = distance;
      found[vertex] = views[sample];
    }
  }
  if (!distances.includes(Infinity)) return found;
  const asTriangles = Uint32Array.from({ length: points.length }, (_, corner) => corner / 3);
  const samples = new Bvh({ positions: points, indices: asTriangles });
  await inBatches(job, 'Colouring vertices', found.length, (first, end) => {
    for (let vertex = first, nearest = 0; vertex < end; vertex++) {
      if (distances[vertex] < Infinity) continue;
      nearest = samples.nearest(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2], nearest);
      found[vertex] = views[nearest];
    }
  });
  return found;
}
