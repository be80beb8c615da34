import type { Job } from '../../compute/core/job.ts';
import { StageClock } from '../../compute/core/stage-clock.ts';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { surfaceOf } from '../../compute/tools/surface/surface.ts';
import type { ToolContext } from '../../compute/tools/declaration.ts';

/** x, y, z and radius, in millimetres. */
type Ball = [number, number, number, number];

const VOXEL_SIZE = 0.5;
const ORIGIN: Vec3 = [-52, -22, -4];
const DIMS: Vec3 = [208, 88, 216];

/** Each passes through its balls. The left artery narrows, the right one bulges, and a bridge between them makes a loop. */
// biome-ignore format: one artery a line
const ARTERIES: Ball[][] = [
  [[2, 0, 6, 6.5], [-2, 2, 18, 6.2], [0, 0, 32, 6]],
  [[0, 0, 32, 5.5], [-9, -2, 42, 4.6], [-16, -4, 50, 2.4], [-20, -4, 60, 4.2], [-20, 0, 74, 3.4], [-13, 6, 85, 2.8], [-12, 10, 97, 2.3]],
  [[0, 0, 32, 5.5], [11, 2, 42, 4.6], [18, 4, 53, 7.5], [19, 3, 66, 4], [23, -3, 78, 3.2], [20, -10, 94, 2.4]],
  [[-20, -4, 60, 3], [-31, 0, 62, 2.8], [-39, 8, 70, 2.4], [-46, 10, 82, 2]],
  [[-20, 0, 74, 2.8], [-28, -8, 82, 2.4], [-31, -15, 93, 2]],
  [[-20, 0, 74, 2.4], [-8, -4, 72, 2.2], [6, 4, 73, 2.2], [19, 3, 66, 2.4]],
  [[23, -3, 78, 2.6], [33, 4, 82, 2.3], [39, 12, 93, 2]],
  [[11, 2, 42, 3], [24, -6, 37, 2.8], [36, -9, 42, 2.4], [46, -6, 54, 2]],
];

/** On the Catmull-Rom spline through the balls; `place` counts them from 0. */
function ballAt(balls: Ball[], place: number): number[] {
  const [index, t] = [Math.floor(place), place % 1];
  const [a, b, c, d] = [-1, 0, 1, 2].map((step) => balls[Math.max(0, Math.min(balls.length - 1, index + step))]);
  return b.map(
    (_, i) =>
      b[i] + 0.5 * t * (c[i] - a[i] + t * (2 * a[i] - 5 * b[i] + 4 * c[i] - d[i] + t * (3 * (b[i] - c[i]) + d[i] - a[i]))),
  );
}

function drawBall(mask: Uint8Array, ball: number[]): void {
  const centre = vec3((axis) => (ball[axis] - ORIGIN[axis]) / VOXEL_SIZE - 0.5);
  const radius = ball[3] / VOXEL_SIZE;
  for (let z = Math.ceil(centre[2] - radius); z <= centre[2] + radius; z++) {
    for (let y = Math.ceil(centre[1] - radius); y <= centre[1] + radius; y++) {
      const half = Math.sqrt(radius ** 2 - (y - centre[1]) ** 2 - (z - centre[2]) ** 2);
      const middle = centre[0] + DIMS[0] * (y + DIMS[1] * z);
      if (half > 0) mask.fill(1, Math.ceil(middle - half), Math.floor(middle + half) + 1);
    }
  }
}

/** A branching artery with seven ends and one loop. */
export async function buildVessel(job: Job): Promise<MeshData> {
  const mask = new Uint8Array(DIMS[0] * DIMS[1] * DIMS[2]);
  for (const balls of ARTERIES)
    for (let step = 0; step <= 40 * (balls.length - 1); step++) drawBall(mask, ballAt(balls, step / 40));
  const grid = await packGrid(job.store, { dims: DIMS, origin: ORIGIN, voxelSize: vec3(() => VOXEL_SIZE) }, mask);
  return surfaceOf({ job, clock: new StageClock() } as ToolContext, grid);
}
