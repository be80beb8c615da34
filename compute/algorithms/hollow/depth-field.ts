import type { Job } from '../../core/job.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE } from '../../geometry/voxel-grid.ts';
import { newSolid, type Polyhedron } from '../boolean/solid.ts';
import { forEachFace, march, planSurface } from '../isosurface/march.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { setRun } from '../morphology/voids.ts';
import type { Bvh } from '../spatial/bvh.ts';

/** Of an edge of the grid. It keeps the vertices round one centre apart. */
const LEAST_STEP = 0.01;
/** In voxels. A sheet of cavity that is nowhere deeper than this has no room for a surface, and stays solid. */
const LEAST_ROOM = 0.25;

/** How deep the centres of a grid's voxels lie in a mesh, by their true distance from its triangles. */
export class DepthField {
  /** Blocks of 4 x 4 x 4 depths, with NaN for those not yet measured. */
  private readonly blocks = new Map<number, Float32Array>();
  private hint = 0;
  /** Which of the 27 voxels round the last one was deep enough. */
  private lastWay = 0;

  /** `inside` has the centres that lie in the mesh, and `corner` is the grid's low corner in the mesh's coordinates. */
  constructor(
    private readonly bvh: Bvh,
    private readonly inside: BitGrid,
    private readonly corner: Vec3,
    private readonly side: number,
  ) {}

  /** The voxels deeper than `level`. Blocks are halved only where that level may pass through them. */
  async coreAt(job: Job, level: number): Promise<BitGrid> {
    const { inside, side } = this;
    const [width, height, depth] = inside.dims;
    const core = new BitGrid(inside.dims);
    const visit = (x: number, y: number, z: number, size: number): void => {
      if (x >= width || y >= height || z >= depth) return;
      if (size === 1) {
        if (inside.isSet(x, y, z) && this.hasRoom(x, y, z, level)) setRun(core, x, x, y, z);
        return;
      }
      const [half, radius] = [size / 2, (Math.sqrt(3) * side * (size - 1)) / 2];
      const distance = this.distanceAt(x + half, y + half, z + half, 1.001 * (level + radius));
      if (distance < level - radius || (distance > radius && !inside.isSet(x, y, z))) return;
      if (distance <= level + radius)
        for (let c = 0; c < 8; c++) visit(x + half * (c & 1), y + half * ((c >> 1) & 1), z + half * (c >> 2), half);
      else
        for (let row = 0; row < size * size; row++)
          setRun(core, x, x + size - 1, y + (row % size), z + Math.floor(row / size));
    };
    for (let z = 0; z < depth; z += BRICK_SIDE) {
      for (let y = 0; y < height; y += BRICK_SIDE) {
        for (let x = 0; x < width; x += BRICK_SIDE) {
          await job.advance('Measuring depth', (z + (BRICK_SIDE * y) / height) / depth);
          visit(x, y, z, BRICK_SIDE);
        }
      }
      core.tidy(z / BRICK_SIDE);
    }
    return core;
  }

  /** Marching cubes round a core, with each vertex where the depth is `level`. */
  async surfaceAt(job: Job, core: BitGrid, level: number): Promise<Polyhedron> {
    const { anchors, indices } = await march(job, await planSurface(job, core));
    const points = new Float64Array(anchors.length);
    forEachFace(core, anchors, (vertex, x, y, z, dx, dy, dz) => {
      const [deep, shallow] = [this.depthAt(x, y, z), this.depthAt(x + dx, y + dy, z + dz)];
      const step = Math.min(1 - LEAST_STEP, Math.max(LEAST_STEP, (deep - level) / (deep - shallow) || 0));
      points[3 * vertex] = this.corner[0] + this.side * (x + 0.5 + step * dx);
      points[3 * vertex + 1] = this.corner[1] + this.side * (y + 0.5 + step * dy);
      points[3 * vertex + 2] = this.corner[2] + this.side * (z + 0.5 + step * dz);
    });
    return newSolid(points, indices);
  }

  private hasRoom(x: number, y: number, z: number, level: number): boolean {
    const [depth, wanted] = [this.depthAt(x, y, z), level + LEAST_ROOM * this.side];
    if (depth <= level || depth > wanted) return depth > level;
    for (let tried = 0; tried < 27; tried++) {
      const way = (this.lastWay + tried) % 27;
      if (this.depthAt(x + (way % 3) - 1, y + (Math.floor(way / 3) % 3) - 1, z + Math.floor(way / 9) - 1) <= wanted)
        continue;
      this.lastWay = way;
      return true;
    }
    return false;
  }

  private depthAt(x: number, y: number, z: number): number {
    const key = (x >> 2) + 2048 * ((y >> 2) + 2048 * (z >> 2));
    let block = this.blocks.get(key);
    if (!block) {
      block = new Float32Array(64).fill(Number.NaN);
      this.blocks.set(key, block);
    }
    const at = (x & 3) + 4 * (y & 3) + 16 * (z & 3);
    if (Number.isNaN(block[at]))
      block[at] = (this.inside.isSet(x, y, z) ? 1 : -1) * this.distanceAt(x + 0.5, y + 0.5, z + 0.5, Infinity);
    return block[at];
  }

  private distanceAt(x: number, y: number, z: number, reach: number): number {
    const { bvh, corner, side } = this;
    this.hint = bvh.nearest(corner[0] + side * x, corner[1] + side * y, corner[2] + side * z, this.hint, reach);
    return Math.sqrt(bvh.distanceSquared);
  }
}
