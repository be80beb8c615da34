import { toShared } from '../../parallel/shared-arrays.ts';
import { LocalSurface } from '../normals/local-surface.ts';
import { cellMeans, withUnitMasses } from '../sampling/cell-means.ts';
import { PointTree, type PointTreeData, undividedTree, Within } from '../spatial/point-tree.ts';
import { type ScanToFit, spreadOver } from './scan.ts';

/** In cells: the reach of a keypoint's fit, and how near another may come. */
const [FIT_RADIUS, CLEARANCE] = [1.4, 0.85];
const POINTS_PER_CELL = 40;
const [LEAST_NEIGHBOURS, MOST_NEIGHBOURS] = [7, 256];
/** In cells: a point that is farther from its neighbours' surface is an outlier, and rougher neighbours show none. */
const [MOST_HEIGHT, MOST_ROUGHNESS] = [0.35, 0.4];
const LEAST_BREADTH = 0.1;

/** Points about a cell apart on a scan's smoothed surface, in shared memory. Lengths are in cells. */
export interface Keypoints {
  tree: PointTreeData;
  /** In the tree's order, and of either sign. */
  normals: Float64Array;
  /** How far the surface round each strays from its fit. */
  roughnesses: Float64Array;
}

export function keypointsOf({ points: all, area }: ScanToFit, cell: number): Keypoints {
  const some = spreadOver(all, Math.ceil((POINTS_PER_CELL * area) / (cell * cell)));
  for (let at = 0; at < some.length; at++) some[at] /= cell;
  const means = cellMeans(withUnitMasses(some), 0.5);
  const tree = new PointTree(means.points);
  const { points } = tree;
  const source = { points, masses: Float32Array.from(tree.order, (index) => means.masses[index]) };
  const [within, surface] = [new Within(), new LocalSurface(MOST_NEIGHBOURS)];
  const isCovered = new Uint8Array(tree.order.length);
  const [places, normals, roughnesses]: number[][] = [[], [], []];
  for (let seed = 0; seed < isCovered.length; seed++) {
    if (isCovered[seed]) continue;
    const x = points[3 * seed];
    const y = points[3 * seed + 1];
    const z = points[3 * seed + 2];
    tree.searchWithin(x, y, z, FIT_RADIUS, within);
    if (within.count < LEAST_NEIGHBOURS) continue;
    surface.gather(source, within, Math.min(within.count, MOST_NEIGHBOURS), x, y, z, FIT_RADIUS);
    if (!surface.fit() || surface.breadth < LEAST_BREADTH) continue;
    const { normal, height, roughness } = surface;
    if (Math.abs(height) > MOST_HEIGHT || roughness > MOST_ROUGHNESS) continue;
    for (let i = 0; i < within.count; i++) if (within.distances[i] < CLEARANCE ** 2) isCovered[within.indices[i]] = 1;
    places.push(x + height * normal[0], y + height * normal[1], z + height * normal[2]);
    normals.push(normal[0], normal[1], normal[2]);
    roughnesses.push(roughness);
  }
  const kept = new PointTree(undividedTree(toShared(Float64Array.from(places))));
  kept.divide(1, Infinity);
  const { order } = kept;
  return {
    tree: kept.data,
    normals: toShared(Float64Array.from(normals, (_, at) => normals[3 * order[Math.floor(at / 3)] + (at % 3)])),
    roughnesses: toShared(Float64Array.from(order, (index) => roughnesses[index])),
  };
}
