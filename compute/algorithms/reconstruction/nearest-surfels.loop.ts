import { defineLoop } from '../../parallel/parallel-for.ts';
import { Nearest, PointTree, type PointTreeData } from '../spatial/point-tree.ts';

const COLOR_NEIGHBOURS = 4;

/** For each vertex, the spacing of the nearest surfel and its distance in such spacings. */
export const measureGaps = defineLoop(
  'nearest-surfels:gaps',
  (args: {
    data: PointTreeData;
    spacings: Float32Array;
    points: Float64Array;
    gaps: Float32Array;
    near: Float32Array;
  }) => {
    const { spacings, points, gaps, near } = args;
    const [tree, nearest] = [new PointTree(args.data), new Nearest(1)];
    return (first, end) => {
      for (let vertex = first; vertex < end; vertex++) {
        nearest.clear();
        tree.search(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2], nearest);
        near[vertex] = spacings[tree.order[nearest.indices[0]]];
        gaps[vertex] = Math.sqrt(nearest.distances[0]) / near[vertex];
      }
    };
  },
);

/** Blends the colours of the nearest surfels, by Franke and Nielson's weights, which keep an edge sharp. */
export const blendColors = defineLoop(
  'nearest-surfels:colors',
  (args: { data: PointTreeData; colors: Float32Array; points: Float64Array; blended: Uint8ClampedArray }) => {
    const { colors, points, blended } = args;
    const [tree, nearest] = [new PointTree(args.data), new Nearest(COLOR_NEIGHBOURS + 1)];
    const sums = new Float64Array(4);
    return (first, end) => {
      for (let vertex = first; vertex < end; vertex++) {
        nearest.clear();
        tree.search(points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2], nearest);
        const reach = 1.001 * nearest.distances[COLOR_NEIGHBOURS];
        for (let c = 0; c < 4; c++) sums[c] = 0;
        for (let slot = 0; slot < COLOR_NEIGHBOURS; slot++) {
          const weight = (Math.sqrt(reach / (nearest.distances[slot] + 1e-6 * reach)) - 1) ** 2;
          for (let c = 0; c < 3; c++) sums[c] += weight * colors[3 * tree.order[nearest.indices[slot]] + c];
          sums[3] += weight;
        }
        for (let c = 0; c < 3; c++) blended[3 * vertex + c] = sums[c] / sums[3];
      }
    };
  },
);
