import type { Job } from '../../core/job.ts';

/** Passes that spread the losses before the first step. Fewer would bring the voxels' steps back. */
const FIRST_SPREADS = 14;
const LATER_SPREADS = 1;
const MAX_STEPS = 12;
/** In voxels. A vertex's normal and area hold for about this far. */
const MAX_STRIDE = 0.2;
/** In voxels. The steps end once none is longer. */
const SETTLED = 0.02;
/** In voxels. A vertex that stays this near its own face cannot meet one from across a wall or a gap. */
export const FREEDOM = 0.48;

/** A closed surface on a grid, in grid coordinates. */
export interface GridSurface {
  /** The middle of each vertex's face. */
  anchors: Float32Array;
  indices: Uint32Array;
  /** For each vertex, the volume of voxels near it that the surface through the anchors leaves out. */
  losses: Float32Array;
}

/**
 * Moves `positions` along their normals until the surface holds the voxels' volume again, place by place: a thin vessel
 * gets back what it lost, and the trunk beside it does not swell. Each vertex is charged the exact volume that it swept
 * since its anchor; the charges are spread over a few rings of neighbours, which cancels the voxels' steps, and repaid
 * by Newton steps. `losses` is used up. The cost is about 25 passes over the triangles.
 */
export async function restoreVolume(job: Job, surface: GridSurface, positions: Float32Array): Promise<void> {
  const { anchors, indices, losses } = surface;
  const areas = new Float32Array(losses.length);
  const heights = new Float32Array(losses.length);
  const triangleAreas = new Float32Array(indices.length / 3);
  const normals = new Float32Array(positions.length);
  const before = anchors.slice();
  for (let step = 0; step < MAX_STEPS; step++) {
    await job.advance('Restoring volume', step / MAX_STEPS);
    chargeSwept(before, positions, indices, losses, normals.fill(0), areas.fill(0), triangleAreas);
    for (let pass = 0; pass < (step === 0 ? FIRST_SPREADS : LATER_SPREADS); pass++) {
      await job.advance('Restoring volume', step / MAX_STEPS);
      for (let vertex = 0; vertex < losses.length; vertex++) heights[vertex] = losses[vertex] / (areas[vertex] || 1);
      spread(heights, indices, triangleAreas, losses.fill(0));
    }
    before.set(positions);
    if (repay(positions, anchors, losses, normals, areas) < SETTLED) return;
  }
}

/**
 * Adds to each vertex's loss what its move from `from` to `to` took from the solid. It also measures the surface at
 * `to`: a third of each triangle's area goes to each corner, as a number and as a vector.
 */
function chargeSwept(
  from: Float32Array,
  to: Float32Array,
  indices: Uint32Array,
  losses: Float32Array,
  normals: Float32Array,
  areas: Float32Array,
  triangleAreas: Float32Array,
): void {
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = to[b] - to[a];
    const uy = to[b + 1] - to[a + 1];
    const uz = to[b + 2] - to[a + 2];
    const vx = to[c] - to[a];
    const vy = to[c + 1] - to[a + 1];
    const vz = to[c + 2] - to[a + 2];
    const nx = (uy * vz - uz * vy) / 6;
    const ny = (uz * vx - ux * vz) / 6;
    const nz = (ux * vy - uy * vx) / 6;
    const area = Math.sqrt(nx * nx + ny * ny + nz * nz);
    triangleAreas[at / 3] = area;
    // The normal is quadratic over the move, so its mean has this closed form.
    const px = from[b] - from[a];
    const py = from[b + 1] - from[a + 1];
    const pz = from[b + 2] - from[a + 2];
    const qx = from[c] - from[a];
    const qy = from[c + 1] - from[a + 1];
    const qz = from[c + 2] - from[a + 2];
    const mx = nx / 3 + (py * (2 * qz + vz) - pz * (2 * qy + vy) + uy * qz - uz * qy) / 36;
    const my = ny / 3 + (pz * (2 * qx + vx) - px * (2 * qz + vz) + uz * qx - ux * qz) / 36;
    const mz = nz / 3 + (px * (2 * qy + vy) - py * (2 * qx + vx) + ux * qy - uy * qx) / 36;
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = indices[corner];
      const x = 3 * vertex;
      losses[vertex] -= mx * (to[x] - from[x]) + my * (to[x + 1] - from[x + 1]) + mz * (to[x + 2] - from[x + 2]);
      areas[vertex] += area;
      normals[x] += nx;
      normals[x + 1] += ny;
      normals[x + 2] += nz;
    }
  }
}

/** Each triangle takes the mean of its corners' heights, and gives the volume back to them. None is lost. */
function spread(heights: Float32Array, indices: Uint32Array, triangleAreas: Float32Array, losses: Float32Array): void {
  for (let triangle = 0, at = 0; at < indices.length; triangle++, at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    const volume = (triangleAreas[triangle] * (heights[a] + heights[b] + heights[c])) / 3;
    losses[a] += volume;
    losses[b] += volume;
    losses[c] += volume;
  }
}

/** Returns the longest step taken. */
function repay(
  positions: Float32Array,
  anchors: Float32Array,
  losses: Float32Array,
  normals: Float32Array,
  areas: Float32Array,
): number {
  let longest = 0;
  for (let vertex = 0, at = 0; vertex < losses.length; vertex++, at += 3) {
    const size = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
    if (size === 0) continue;
    const stride = losses[vertex] / Math.max(size, areas[vertex] / 2);
    const gain = Math.max(-MAX_STRIDE, Math.min(MAX_STRIDE, stride)) / size;
    const x = positions[at] + gain * normals[at] - anchors[at];
    const y = positions[at + 1] + gain * normals[at + 1] - anchors[at + 1];
    const z = positions[at + 2] + gain * normals[at + 2] - anchors[at + 2];
    const squared = x * x + y * y + z * z;
    const fraction = squared > FREEDOM * FREEDOM ? FREEDOM / Math.sqrt(squared) : 1;
    if (fraction === 1) longest = Math.max(longest, Math.abs(stride));
    positions[at] = anchors[at] + fraction * x;
    positions[at + 1] = anchors[at + 1] + fraction * y;
    positions[at + 2] = anchors[at + 2] + fraction * z;
  }
  return longest;
}
