import type { Job } from '../../core/job.ts';
import { median } from '../../core/quantile.ts';
import { LocalSurface } from '../normals/local-surface.ts';
import { OwnSheet } from '../normals/own-sheet.ts';
import { buildPointTree } from '../spatial/build-point-tree.loop.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { Nearest, PointTree, type PointTreeData } from '../spatial/point-tree.ts';
import { cellMeans, inOrderOf, type WeightedPoints } from './cell-means.ts';

export const LEAST_SAMPLES = 20;
const [PROBES, PROBE_NEIGHBOURS, NEAR_NEIGHBOURS] = [400, 28, 9];
/** A neighbourhood shows a surface if its noise is under this fraction of its radius, and it has this breadth. */
const [CLEAR_NOISE, CLEAR_BREADTH] = [0.2, 0.3];
const MOST_COARSENINGS = 6;
/** Fewer samples than this that show no surface are too few, and not too noisy. */
const LEAST_TO_COARSEN = 1500;

export interface ClearSamples extends Grain {
  tree: PointTreeData;
  /** In the tree's order. */
  masses: Float32Array;
  values: Float32Array;
}

/** Medians over the neighbourhoods of some samples. */
interface Grain {
  noise: number;
  spacing: number;
  breadth: number;
}

/**
 * Indexes points, and merges them until they are far enough apart to show a surface: noise that is thicker than the
 * spacing, and scan lines far apart, show one only at a larger scale. Time is O(n log n).
 */
export async function clearSamples(job: Job, given: WeightedPoints): Promise<ClearSamples> {
  const finest = await indexed(job, given);
  let samples = finest;
  for (let round = 0, size = finest.spacing; !isClear(samples); round++) {
    if (round === MOST_COARSENINGS || samples.masses.length < LEAST_TO_COARSEN) return finest;
    size *= 1.5;
    samples = await indexed(job, cellMeans({ ...finest, points: finest.tree.points }, size));
  }
  return samples;
}

function isClear({ noise, spacing, breadth }: Grain): boolean {
  return noise < CLEAR_NOISE * spacing * Math.sqrt(PROBE_NEIGHBOURS / Math.PI) && breadth > CLEAR_BREADTH;
}

async function indexed(job: Job, { points, masses, values }: WeightedPoints): Promise<ClearSamples> {
  const tree = (await buildPointTree(job, points)).data;
  const sorted = {
    tree,
    masses: inOrderOf(tree.order, masses, 1),
    values: inOrderOf(tree.order, values, values.length / masses.length),
  };
  return { ...sorted, ...measureGrain(new PointTree(tree), sorted.masses) };
}

function measureGrain(tree: PointTree, masses: Float32Array): Grain {
  const { points } = tree;
  if (masses.length < LEAST_SAMPLES) return { noise: 0, spacing: 0, breadth: 0 };
  const size = Math.min(PROBE_NEIGHBOURS, masses.length);
  const [nearest, surface] = [new Nearest(size), new LocalSurface(size)];
  const sheet = new OwnSheet(surface);
  const plane = new PlaneFit();
  const [noises, nearNoises, spacings, breadths]: number[][] = [[], [], [], []];
  for (let at = 0; at < points.length; at += 3 * Math.ceil(masses.length / PROBES)) {
    nearest.clear();
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    const radius = Math.sqrt(nearest.distances[size - 1]);
    surface.gather({ points, masses }, nearest, size, points[at], points[at + 1], points[at + 2], radius);
    const isFitted = surface.fit();
    const roughness = isFitted ? surface.roughness : 0;
    breadths.push(surface.breadth);
    // The two sides of a thin wall are not noise.
    const isWall = roughness > 0.05 * radius && sheet.fit(0.8 * roughness) && sheet.thickness > 0;
    noises.push(isWall ? surface.roughness : roughness);
    plane.fit(points, NEAR_NEIGHBOURS, nearest.indices);
    nearNoises.push(Math.sqrt((plane.variances[0] * NEAR_NEIGHBOURS) / (NEAR_NEIGHBOURS - 3)));
    spacings.push(radius * Math.sqrt(Math.PI / size));
  }
  const [wide, near, spacing] = [noises, nearNoises, spacings].map(median);
  // Where the nearest few lie flat and the rest do not, the rest are on another sheet.
  return { noise: near < 0.6 * wide && near < 0.33 * spacing ? 1.1 * near : wide, spacing, breadth: median(breadths) };
}
