import { boundsOfPoints, boxCorners } from '../../geometry/bounds.ts';
import { type GridFrame, WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add, dot, length, subtract, vec3, vectorAt } from '../../geometry/vector.ts';
import type { SlabEdit } from '../voxel-editing/remove-voxels.ts';
import { HullClearer } from './clear-hull.ts';
import { type Pose, poseBetween, posed, turnBetween } from './poses.ts';

const MAX_STEPS_PER_TURN = 8192;
const TRIANGLES_PER_BATCH = 256;

/** A tool mesh on its way through a grid. What it sweeps is itself at the start, and what its triangles pass through. */
export class MovingTool {
  /** The widest angle that one straight step may turn through. */
  private readonly stepAngle: number;

  constructor(
    private readonly mesh: Mesh,
    private readonly frame: GridFrame,
    tolerance: number,
  ) {
    const { positions, indices } = mesh;
    let longestEdge = 0;
    for (let at = 0; at < indices.length; at++) {
      const next = indices[at % 3 === 2 ? at - 2 : at + 1];
      longestEdge = Math.max(
        longestEdge,
        length(subtract(vectorAt(positions, indices[at]), vectorAt(positions, next))),
      );
    }
    // A step's chord falls short of its arc, and the hull of an edge that twists is thicker than its path.
    const forChords = Math.sqrt((8 * tolerance) / this.reach);
    this.stepAngle = Math.max(Math.PI / MAX_STEPS_PER_TURN, Math.min(0.2, forChords, (4 * tolerance) / longestEdge));
  }

  /** From the tool's origin to its furthest corner. */
  get reach(): number {
    return Math.max(...boxCorners(this.mesh.bounds.min, this.mesh.bounds.max).map(length));
  }

  /** The mesh in the world. */
  at(pose: Pose): Mesh {
    const origin = posed(pose, this.mesh.origin);
    const positions = new Float32Array(this.mesh.positions.length);
    for (let at = 0; at < positions.length; at += 3) {
      positions.set(posed({ ...pose, place: [0, 0, 0] }, vectorAt(this.mesh.positions, at / 3)), at);
    }
    const { min, max } = boundsOfPoints(positions);
    return { ...this.mesh, origin, positions, bounds: { min: add(min, origin), max: add(max, origin) } };
  }

  /** Clears what the triangles pass through along a path. */
  async sweep(edit: SlabEdit, path: Pose[]): Promise<void> {
    const { indices } = this.mesh;
    const clearer = new HullClearer(edit);
    const [before, after] = [0, 1].map(() => new Float64Array(this.mesh.positions.length));
    for (let move = 1; move < path.length; move++) {
      const { angle } = turnBetween(path[move - 1], path[move]);
      const steps = Math.max(1, Math.ceil(angle / this.stepAngle));
      for (let step = 0; step < steps; step++) {
        const ends = [step, step + 1].map((done) => poseBetween(path[move - 1], path[move], done / steps));
        if (!this.mayReach(edit, ends)) continue;
        this.place(ends[0], before);
        this.place(ends[1], after);
        for (let first = 0; first < indices.length; first += 3 * TRIANGLES_PER_BATCH) {
          await edit.advance((move - 1 + step / steps) / (path.length - 1));
          clearPrisms(clearer, indices.subarray(first, first + 3 * TRIANGLES_PER_BATCH), before, after, angle > 0);
        }
      }
    }
  }

  private mayReach({ firstZ, endZ }: SlabEdit, poses: Pose[]): boolean {
    const corners = boxCorners(this.mesh.bounds.min, this.mesh.bounds.max);
    const { min, max } = boundsOfPoints(
      poses.flatMap((pose) => corners.flatMap((at) => worldToGrid(this.frame, posed(pose, at)))),
    );
    const [width, height] = this.frame.dims;
    return max[0] > 0 && max[1] > 0 && max[2] > firstZ && min[0] < width && min[1] < height && min[2] < endZ;
  }

  /** The vertices in grid coordinates. */
  private place(pose: Pose, into: Float64Array): void {
    const { frame, mesh } = this;
    const { positions } = mesh;
    const start = worldToGrid(frame, posed(pose, mesh.origin));
    const turned = WORLD_AXES.map((direction) => posed({ ...pose, place: [0, 0, 0] }, direction));
    for (let axis = 0; axis < 3; axis++) {
      const [perX, perY, perZ] = vec3((c) => dot(turned[c], (frame.axes ?? WORLD_AXES)[axis]) / frame.voxelSize[axis]);
      for (let at = 0; at < positions.length; at += 3) {
        into[at + axis] = start[axis] + perX * positions[at] + perY * positions[at + 1] + perZ * positions[at + 2];
      }
    }
  }
}

function clearPrisms(
  clearer: HullClearer,
  indices: Uint32Array,
  before: Float64Array,
  after: Float64Array,
  isTwisted: boolean,
): void {
  const { corners } = clearer;
  for (let at = 0; at < indices.length; at += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = 3 * indices[at + corner];
      for (let axis = 0; axis < 3; axis++) {
        corners[3 * corner + axis] = before[vertex + axis];
        corners[9 + 3 * corner + axis] = after[vertex + axis];
      }
    }
    clearer.clear(isTwisted);
  }
}
