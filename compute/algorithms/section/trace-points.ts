import { median } from '../../core/quantile.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { vectorsIn } from '../../geometry/vector.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { PointTree, Within } from '../spatial/point-tree.ts';
import type { Segment } from './cut-triangles.ts';
import { joinSegments } from './join-segments.ts';
import type { SectionOutline } from './outlines.ts';

const PROBES = 64;
/** The step is widened until the points scatter across their line by less than this fraction of it. */
const [MOST_SCATTER, WIDENINGS] = [0.3, 5];
/** In steps: a longer gap breaks a line. */
const MOST_GAP = 4;
const [LEAST_NODES, LEAST_LOOP] = [3, 8];

/**
 * Lines through noisy points of a plane, given as u, v, 0 triples. Nodes about a `step` apart are moved to the mean of
 * the points round them, and joined shortest link first, two links to a node at most. Time is O(n log n).
 */
export function tracePoints(points: Float64Array, leastStep: number): SectionOutline[] {
  const tree = new PointTree(points);
  let step = leastStep;
  for (let round = 0; round < WIDENINGS && scatterOf(tree, 2 * step) > MOST_SCATTER * step; round++) step *= 1.4;
  const nodes = new PointTree(meansOf(new PointTree(meansOf(tree, step)), step / 2));
  const places = vectorsIn(nodes.points);
  const within = new Within();
  const links = places.flatMap((place, from) => {
    nodes.searchWithin(...place, MOST_GAP * step, within);
    return Array.from({ length: within.count }, (_, i) => [from, within.indices[i], within.distances[i]]).filter(
      ([, to]) => to > from,
    );
  });
  const [sets, degrees, sizes] = [new DisjointSets(places.length), new Uint8Array(places.length), places.map(() => 1)];
  const segments: Segment[] = [];
  for (const [from, to] of links.sort((a, b) => a[2] - b[2])) {
    const [one, other] = [sets.find(from), sets.find(to)];
    if (degrees[from] === 2 || degrees[to] === 2 || (one === other && sizes[one] < LEAST_LOOP)) continue;
    if (sets.join(one, other)) sizes[sets.find(one)] = sizes[one] + sizes[other];
    degrees[from]++;
    degrees[to]++;
    segments.push([
      [places[from][0], places[from][1]],
      [places[to][0], places[to][1]],
    ]);
  }
  return joinSegments(segments).filter((outline) => outline.points.length >= LEAST_NODES);
}

/** The usual standard deviation across the line that the points within `radius` make. */
function scatterOf(tree: PointTree, radius: number): number {
  const { points, order } = tree;
  const [within, fit, scatters] = [new Within(), new PlaneFit(), [] as number[]];
  for (let probe = 0; probe < order.length; probe += Math.ceil(order.length / PROBES)) {
    tree.searchWithin(points[3 * probe], points[3 * probe + 1], 0, radius, within);
    fit.fit(points, within.count, within.indices);
    scatters.push(Math.sqrt(fit.variances[1]));
  }
  return median(scatters);
}

/** The mean of the points within `radius` of each of some that together cover them all. */
function meansOf(tree: PointTree, radius: number): Float64Array {
  const { points, order } = tree;
  const [within, isCovered, means] = [new Within(), new Uint8Array(order.length), [] as number[]];
  for (let seed = 0; seed < order.length; seed++) {
    if (isCovered[seed]) continue;
    tree.searchWithin(points[3 * seed], points[3 * seed + 1], 0, radius, within);
    let [u, v] = [0, 0];
    for (const index of within.indices.subarray(0, within.count)) {
      isCovered[index] = 1;
      u += points[3 * index];
      v += points[3 * index + 1];
    }
    means.push(u / within.count, v / within.count, 0);
  }
  return Float64Array.from(means);
}
