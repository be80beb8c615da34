import { type Advance, NearestTriangles } from '../../algorithms/spatial/nearest-triangles.ts';
import { areaVector, type Surface } from '../../geometry/distance/closest-point.ts';
import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import type { ToolContext } from '../declaration.ts';
import { type CollapseRules, TUNING } from './collapser.ts';
import { Fitter, type SeamedSurface } from './fitter.ts';

const RUN = 4096;
const SEARCHES = 2;
const STEPS_PER_SEARCH = 3;
const SAMPLES_PER_TRIANGLE = { least: 1.5, most: 64 };
const USUAL_SAMPLES = 130_000;
/** Above this many triangles, a second search costs more than it gains. */
const MAX_TRIANGLES_SEARCHED_AGAIN = 40_000;

/**
 * Moves the vertices of `reduced`, in place, to lower their mean distance from `original`: reweighted
 * least squares over closest points. Quadrics know only planes, so they leave a bias that this removes.
 */
export async function fitToSurface(
  { job, gpu }: ToolContext,
  reduced: SeamedSurface,
  original: Surface,
  rules: CollapseRules,
  advance: Advance,
): Promise<void> {
  const triangles = reduced.indices.length / 3;
  const wanted = Math.ceil(
    Math.max(SAMPLES_PER_TRIANGLE.least * triangles, Math.min(SAMPLES_PER_TRIANGLE.most * triangles, USUAL_SAMPLES)),
  );
  const { areas, tips } = areasAndTipsOf(original);
  const even = sampleSurface(original, wanted, areas).points;
  if (even.length === 0) return;
  const points = new Float32Array(even.length + tips.length);
  points.set(even);
  points.set(tips, even.length);

  const fitter = new Fitter(reduced, points, even.length / 3, rules);
  const searches = triangles > MAX_TRIANGLES_SEARCHED_AGAIN ? 1 : SEARCHES;
  for (let round = 0; round < searches; round++) {
    const search = new NearestTriangles(job, gpu, reduced);
    const nearest = await search.find(points, (share) => advance((round + 0.6 * share) / searches));
    search.release();
    for (let step = 0; step < STEPS_PER_SEARCH; step++) {
      await advance((round + 0.6 + (0.4 * step) / STEPS_PER_SEARCH) / searches);
      fitter.step(nearest);
    }
  }
}

const normal = new Float64Array(3);

/** Tips are vertices on spikes and folds. They have too little area for an even sample to find, and give the largest distances. */
function areasAndTipsOf(surface: Surface): { areas: Float32Array; tips: Float32Array } {
  const { positions, indices } = surface;
  const areas = new Float32Array(indices.length / 3);
  const sums = new Float32Array((4 * positions.length) / 3);
  for (let first = 0; first < areas.length; first += RUN)
    sumNormals(surface, first, Math.min(areas.length, first + RUN), areas, sums);
  return { areas, tips: tipsOf(positions, sums) };
}

function sumNormals(surface: Surface, first: number, end: number, areas: Float32Array, sums: Float32Array): void {
  const { indices } = surface;
  for (let triangle = first; triangle < end; triangle++) {
    const size = areaVector(surface, triangle, normal);
    areas[triangle] = size / 2;
    addNormal(sums, 4 * indices[3 * triangle], size);
    addNormal(sums, 4 * indices[3 * triangle + 1], size);
    addNormal(sums, 4 * indices[3 * triangle + 2], size);
  }
}

function addNormal(sums: Float32Array, at: number, size: number): void {
  sums[at] += normal[0];
  sums[at + 1] += normal[1];
  sums[at + 2] += normal[2];
  sums[at + 3] += size;
}

function tipsOf(positions: Float32Array, sums: Float32Array): Float32Array {
  const least = 1 - TUNING.tipFold / 2;
  const tips: number[] = [];
  for (let vertex = 0, at = 0; at < sums.length; vertex++, at += 4) {
    const facing = Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
    if (facing < least * sums[at + 3])
      tips.push(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
  }
  return Float32Array.from(tips);
}
