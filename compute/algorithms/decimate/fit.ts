import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { gatherWords } from '../../geometry/reorder.ts';
import type { ComputeContext } from '../context.ts';
import { type Advance, NearestTriangles } from '../spatial/nearest-triangles.ts';
import { packed } from './batches.ts';
import { type CollapseRules, TUNING, type WorkMesh } from './collapser.ts';
import { Fitter } from './fitter.ts';
import type { Prepared } from './prepare.ts';

const RUN = 4096;
const SEARCHES = 2;
const STEPS_PER_SEARCH = 3;
const SAMPLES_PER_TRIANGLE = { least: 1, most: 20 };
const USUAL_SAMPLES = 70_000;
/** Above this many triangles, a second search costs more than it gains. */
const MAX_TRIANGLES_SEARCHED_AGAIN = 40_000;

export interface Fitted {
  mesh: WorkMesh;
  /** Of the distances from the original's samples, as they were on the way. */
  mean: number;
  largest: number;
}

/**
 * Moves the vertices of a reduced mesh to lower their mean distance from the original: reweighted least
 * squares over closest points. Quadrics know only planes, so they leave a bias that this removes.
 */
export async function fitToSurface(
  { job, gpu }: ComputeContext,
  mesh: WorkMesh,
  { work: original, areas }: Prepared,
  rules: CollapseRules,
  advance: Advance,
): Promise<Fitted> {
  const triangles = mesh.indices.length / 3;
  const wanted = Math.ceil(
    Math.max(SAMPLES_PER_TRIANGLE.least * triangles, Math.min(SAMPLES_PER_TRIANGLE.most * triangles, USUAL_SAMPLES)),
  );
  const even = sampleSurface(original, wanted, areas).points;
  if (even.length === 0) return { mesh, mean: 0, largest: 0 };
  const tips = tipsOf(original);
  const { vertices, ...shape } = packed(mesh);
  const holds = mesh.holds && { ...mesh.holds, ofVertex: gatherWords(mesh.holds.ofVertex, vertices) };
  const reduced = { ...shape, wedges: mesh.wedges, holds };
  const points = new Float32Array(even.length + tips.length);
  points.set(even);
  points.set(tips, even.length);

  const fitter = new Fitter(reduced, points, even.length / 3, rules);
  const searches = triangles > MAX_TRIANGLES_SEARCHED_AGAIN ? 1 : SEARCHES;
  for (let round = 0; round < searches; round++) {
    const search = new NearestTriangles(job, gpu, reduced);
    const nearest = await search.find(points, (fraction) => advance((round + 0.6 * fraction) / searches));
    search.release();
    for (let step = 0; step < STEPS_PER_SEARCH; step++) {
      await advance((round + 0.6 + (0.4 * step) / STEPS_PER_SEARCH) / searches);
      fitter.step(nearest);
    }
  }
  const positions = mesh.positions.slice();
  for (let at = 0; at < reduced.positions.length; at++)
    positions[3 * vertices[(at / 3) | 0] + (at % 3)] = reduced.positions[at];
  return { mesh: { ...mesh, positions }, mean: fitter.mean, largest: fitter.largest };
}

/** Tips are vertices on spikes and folds. They have too little area for an even sample to find, and give the largest distances. */
function tipsOf(surface: Surface): Float32Array {
  const { positions, indices } = surface;
  const sums = new Float32Array((4 * positions.length) / 3);
  for (let first = 0; first < indices.length / 3; first += RUN)
    sumNormals(surface, first, Math.min(indices.length / 3, first + RUN), sums);
  return foldedVertices(positions, sums);
}

function sumNormals(surface: Surface, first: number, end: number, sums: Float32Array): void {
  const { indices } = surface;
  const normal = new Float64Array(3);
  for (let triangle = first; triangle < end; triangle++) {
    const size = areaVector(surface, triangle, normal);
    addNormal(sums, 4 * indices[3 * triangle], normal, size);
    addNormal(sums, 4 * indices[3 * triangle + 1], normal, size);
    addNormal(sums, 4 * indices[3 * triangle + 2], normal, size);
  }
}

function addNormal(sums: Float32Array, at: number, normal: Float64Array, size: number): void {
  sums[at] += normal[0];
  sums[at + 1] += normal[1];
  sums[at + 2] += normal[2];
  sums[at + 3] += size;
}

function foldedVertices(positions: Float32Array, sums: Float32Array): Float32Array {
  const least = 1 - TUNING.tipFold / 2;
  const tips: number[] = [];
  for (let vertex = 0, at = 0; at < sums.length; vertex++, at += 4) {
    const facing = Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
    if (facing < least * sums[at + 3])
      tips.push(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
  }
  return Float32Array.from(tips);
}
