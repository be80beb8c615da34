import { defineLoop } from '../../parallel/parallel-for.ts';
import { BoxedTree } from '../spatial/boxed-tree.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { Nearest, PointTree, type PointTreeData } from '../spatial/point-tree.ts';
import { SideFinder, type Sides } from './cloud-sides.ts';

/** In spacings: from higher than this, the plane is fitted again under the point. */
const HIGH = 2;
/** A patch whose points scatter this many times the usual, and this many spacings more, is a crease or a crown. */
const ROUGH = { noises: 2.5, spacings: 0.15 };

/** Points to measure, and the closest point of the reference that each has found so far. */
export interface Queries {
  points: Float64Array;
  squared: Float64Array;
  /** The chunk of that point, and its place in the chunk's tree. */
  chunks: Int32Array;
  indices: Int32Array;
}

export const findClosest = defineLoop(
  'cloud-distances:closest',
  (args: { queries: Queries; chunk: number; tree: PointTreeData; boxes: Float64Array }) => {
    const { points, squared, chunks, indices } = args.queries;
    const tree = new BoxedTree(args.tree.points, args.boxes);
    return (first, end) => {
      for (let i = first; i < end; i++) {
        tree.search(points[3 * i], points[3 * i + 1], points[3 * i + 2], squared[i]);
        if (tree.index < 0) continue;
        squared[i] = tree.squared;
        chunks[i] = args.chunk;
        indices[i] = tree.index;
      }
    };
  },
);

/** How a cloud is sampled: the neighbours that a plane needs, and their usual scatter about it. */
export interface Grain {
  neighbours: number;
  spacing: number;
  noise: number;
}

interface PlaneArgs {
  queries: Queries;
  chunk: number;
  tree: PointTreeData;
  grain: Grain;
  /** Absent if distances have no sign. */
  sides?: Sides;
  distances: Float32Array;
}

/** Measures the queries whose closest point is in this chunk. */
export const measureToPlanes = defineLoop('cloud-distances:planes', (args: PlaneArgs) => {
  const { points, squared, chunks, indices } = args.queries;
  const { spacing, noise, neighbours } = args.grain;
  const tree = new PointTree(args.tree);
  const sides = args.sides && new SideFinder(args.sides);
  // A plane's tilt counts for more from higher up, so that one is fitted to more points.
  const [few, many] = [1, 2].map((times) => new Nearest(Math.min(times * neighbours, tree.order.length)));
  const fit = new PlaneFit();
  const { normal, centre, variances } = fit;
  const rough = (ROUGH.noises * noise + ROUGH.spacings * spacing) ** 2;
  /** Squared, to the farthest of the few. */
  let reach = Infinity;

  const fitAbout = (x: number, y: number, z: number, nearest = few): boolean => {
    nearest.clear((2 * reach * nearest.size) / few.size);
    tree.search(x, y, z, nearest);
    if (nearest.indices[nearest.size - 1] < 0) {
      nearest.clear();
      tree.search(x, y, z, nearest);
    }
    reach = nearest.distances[few.size - 1];
    return fit.fit(tree.points, nearest.size, nearest.indices);
  };
  const heightOf = (at: number): number =>
    (points[at] - centre[0]) * normal[0] +
    (points[at + 1] - centre[1]) * normal[1] +
    (points[at + 2] - centre[2]) * normal[2];

  const measure = (i: number): number => {
    const at = 3 * i;
    const closest = 3 * indices[i];
    if (squared[i] < (1e-4 * spacing) ** 2) return 0;
    let hasPlane = fitAbout(tree.points[closest], tree.points[closest + 1], tree.points[closest + 2]);
    let height = heightOf(at);
    // The closest point is a peak of the noise, and may lie well to one side.
    if (hasPlane && variances[0] <= rough && Math.abs(height) > HIGH * spacing) {
      const own = reach;
      hasPlane = fitAbout(
        points[at] - height * normal[0],
        points[at + 1] - height * normal[1],
        points[at + 2] - height * normal[2],
        many,
      );
      // Where nothing lies under the point, it is past an edge.
      if (!hasPlane || many.distances[0] > own / 2)
        hasPlane = fitAbout(tree.points[closest], tree.points[closest + 1], tree.points[closest + 2]);
      height = heightOf(at);
    }
    // What is left of the way to the closest point, beyond the gaps between points, runs along the surface.
    const beside = hasPlane ? Math.max(0, squared[i] - height * height - reach / 2 - 6 * noise * Math.abs(height)) : 0;
    const isSmooth = hasPlane && variances[0] <= rough;
    let distance = Math.sqrt(hasPlane ? height * height + beside : squared[i]);
    if (!isSmooth) distance = Math.min(distance, Math.sqrt(squared[i]));
    if (!sides) return distance;
    if (isSmooth && beside > height * height + reach) return Number.NaN;
    return distance * sides.sideOf(points, at, tree.points, closest, isSmooth ? fit : undefined);
  };
  return (first, end) => {
    for (let i = first; i < end; i++) if (chunks[i] === args.chunk) args.distances[i] = measure(i);
  };
});
