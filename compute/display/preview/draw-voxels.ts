import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { add, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import {
  BRICK_SIDE,
  BRICK_WORDS,
  brickCounts,
  bricksPerSlab,
  loadSlab,
  type VoxelData,
} from '../../geometry/voxel-grid.ts';
import { PLAIN_COLORS } from '../colors.ts';
import type { Canvas } from './canvas.ts';
import { brightnessOf, type ParallelView } from './parallel-view.ts';

/** Draws the three faces of each voxel that look towards the eye, unless a neighbour in its brick covers them. */
export async function drawVoxels(job: Job, canvas: Canvas, view: ParallelView, grid: VoxelData): Promise<void> {
  const steps = [0, 1, 2].map((axis) => view.direction(vec3((other) => (other === axis ? grid.voxelSize[axis] : 0))));
  const faces = steps.map((step, axis) => {
    const isHighSide = step[2] < 0;
    const start = scale(step, Number(isHighSide));
    const [across, along] = [steps[(axis + 1) % 3], steps[(axis + 2) % 3]];
    const corners = [start, add(start, across), add(start, add(across, along)), add(start, along)].flat();
    return { towardsEye: isHighSide ? 1 : -1, corners, brightness: brightnessOf(step) };
  });
  const gridOrigin = view.point(grid.origin);
  const quad = new Float32Array(12);

  const drawFaces = (words: Uint32Array, [brickX, brickY, brickZ]: Vec3, axis: number): void => {
    const { towardsEye, corners, brightness } = faces[axis];
    canvas.setColor(PLAIN_COLORS.voxels, 0, brightness);
    for (let row = 0; row < BRICK_WORDS; row++) {
      const [y, z] = [BRICK_SIDE * brickY + (row & 31), BRICK_SIDE * brickZ + (row >> 5)];
      for (let bits = words[row] & ~neighbours(words, row, axis, towardsEye); bits !== 0; bits &= bits - 1) {
        const x = BRICK_SIDE * brickX + lowestBit(bits);
        for (let c = 0; c < 3; c++) {
          const lowCorner = gridOrigin[c] + x * steps[0][c] + y * steps[1][c] + z * steps[2][c];
          for (let at = c; at < 12; at += 3) quad[at] = lowCorner + corners[at];
        }
        canvas.triangle(quad, 0, 3, 6);
        canvas.triangle(quad, 0, 6, 9);
      }
    }
  };

  const alongY = brickCounts(grid.dims)[1];
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Drawing', slab / grid.slabs.length);
    const brickAt = await loadSlab(job.store, grid, slab);
    for (let brick = 0; brick < bricksPerSlab(grid.dims); brick++) {
      const words = brickAt(brick);
      for (let axis = 0; words && axis < 3; axis++)
        drawFaces(words, [Math.floor(brick / alongY), brick % alongY, slab], axis);
    }
  }
}

/** For each voxel of a row, whether the next one along `axis` is set. */
function neighbours(words: Uint32Array, row: number, axis: number, direction: number): number {
  if (axis === 0) return direction > 0 ? words[row] >>> 1 : words[row] << 1;
  const next = (axis === 1 ? row & 31 : row >> 5) + direction;
  return next < 0 || next >= BRICK_SIDE ? 0 : words[row + direction * (axis === 1 ? 1 : BRICK_SIDE)];
}
