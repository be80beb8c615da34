import type { Job } from '../../core/job.ts';
import { inBatches } from './batches.ts';
import { DisjointSets } from './disjoint-sets.ts';
import { type Connectivity, NONE } from './surface.ts';
import { areaOf } from './triangles.ts';

const STAGE = 'Finding parts';

/** Triangles that share a point are in the same part. */
export interface Parts {
  partOfTriangle: Uint32Array;
  areas: Float64Array;
}

export async function partsOf(job: Job, { mesh, points, pointOfVertex }: Connectivity): Promise<Parts> {
  const sets = new DisjointSets(pointOfVertex.length);
  const partOfTriangle = new Uint32Array(points.length / 3);
  await inBatches(job, STAGE, partOfTriangle.length, (first, end) => {
    for (let at = 3 * first; at < 3 * end; at += 3) {
      sets.join(points[at], points[at + 1]);
      sets.join(points[at], points[at + 2]);
    }
  });
  const partOfSet = new Int32Array(pointOfVertex.length).fill(NONE);
  const areas = new Float64Array(partOfTriangle.length);
  let count = 0;
  await inBatches(job, STAGE, partOfTriangle.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) {
      const set = sets.find(points[3 * triangle]);
      if (partOfSet[set] === NONE) partOfSet[set] = count++;
      partOfTriangle[triangle] = partOfSet[set];
      areas[partOfSet[set]] += areaOf(mesh, triangle);
    }
  });
  return { partOfTriangle, areas: areas.slice(0, count) };
}
