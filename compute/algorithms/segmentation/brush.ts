import type { Job } from '../../core/job.ts';
import { dualAxes, type GridFrame, gridToWorld, worldToGrid } from '../../geometry/grid-frame.ts';
import { add, dot, length, scale, subtract, vec3 } from '../../geometry/vector.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import type { Groove } from '../morphology/grooves.ts';

/**
 * The voxels whose centres a ball passes over, on strokes in the world's coordinates, and those under its middle.
 * With `across`, one of the grid's axes, each stroke stays in the slice across that axis in which it starts.
 */
export async function brushed(job: Job, frame: GridFrame, strokes: Groove[], across?: number): Promise<BitGrid> {
  const bits = new BitGrid(frame.dims);
  const duals = dualAxes(frame);
  for (const [index, stroke] of strokes.entries()) {
    const ends = [stroke.from, stroke.to].map((end) => worldToGrid(frame, end));
    if (across !== undefined) ends[0][across] = ends[1][across] = Math.floor(ends[0][across]) + 0.5;
    const [from, to] = ends.map((end) => gridToWorld(frame, end));
    const way = subtract(to, from);
    const reach = vec3((axis) => (axis === across ? 0 : (stroke.radius * length(duals[axis])) / frame.voxelSize[axis]));
    const low = vec3((axis) => Math.max(0, Math.floor(Math.min(ends[0][axis], ends[1][axis]) - reach[axis])));
    const high = vec3((axis) => Math.min(frame.dims[axis] - 1, Math.max(ends[0][axis], ends[1][axis]) + reach[axis]));
    for (let z = low[2]; z <= high[2]; z++) {
      await job.advance('Painting', index / strokes.length);
      for (let y = low[1]; y <= high[1]; y++) {
        for (let x = low[0]; x <= high[0]; x++) {
          const offset = subtract(gridToWorld(frame, [x + 0.5, y + 0.5, z + 0.5]), from);
          const nearest = scale(way, Math.max(0, Math.min(1, dot(offset, way) / dot(way, way) || 0)));
          const middle = worldToGrid(frame, add(from, nearest));
          const isUnder = Math.floor(middle[0]) === x && Math.floor(middle[1]) === y && Math.floor(middle[2]) === z;
          if (isUnder || length(subtract(offset, nearest)) <= stroke.radius) bits.setIfWithin(x, y, z);
        }
      }
    }
  }
  return bits;
}
