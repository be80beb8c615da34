import { type Bounds, boundsOfPoints, boxCorners, emptyBounds, unionOf } from '../../geometry/bounds.ts';
import { type GridFrame, WORLD_AXES, worldToGrid } from '../../geometry/grid-frame.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add, cross, dot, length, subtract, type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import type { SlabEdit } from '../morphology/remove-voxels.ts';
import { layerWidth } from '../walls/thin-voxels.ts';
import { HullClearer } from './clear-hull.ts';
import { poseBetween, posed, type ToolPose, turnBetween } from './poses.ts';

const MAX_STEPS_PER_TURN = 8192;
const TRIANGLES_PER_BATCH = 256;
/** In voxels. It decides for a thin cut that lies just between two layers, which would otherwise take both. */
const NUDGE: Readonly<Vec3> = [0.043, 0.017, 0.029];
/** In voxels. It keeps rounding from leaving a cut just short of a layer. */
const SPARE = 1e-3;

/**
 * A tool mesh on its way through a grid. What it sweeps is itself at the start, and what its triangles pass through.
 * Time grows with the triangles times the steps of the path.
 */
export class MovingTool {
  /** The widest angle that one straight step may turn through. */
  private readonly stepAngle: number;

  constructor(
    private readonly mesh: Mesh,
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
  at(pose: ToolPose): Mesh {
    const origin = posed(pose, this.mesh.origin);
    const positions = new Float32Array(this.mesh.positions.length);
    for (let at = 0; at < positions.length; at += 3) {
      positions.set(posed({ ...pose, place: [0, 0, 0] }, vectorAt(this.mesh.positions, at / 3)), at);
    }
    const { min, max } = boundsOfPoints(positions);
    return { ...this.mesh, origin, positions, bounds: { min: add(min, origin), max: add(max, origin) } };
  }

  /** A box that holds the tool all along a path. */
  boundsAlong(path: ToolPose[]): Bounds {
    const corners = boxCorners(this.mesh.bounds.min, this.mesh.bounds.max);
    return path.reduce((box, pose, at) => {
      const { min, max } = boundsOfPoints(corners.flatMap((corner) => posed(pose, corner)));
      // A turning tool strays from the straight line between two poses by less than this.
      const angle = Math.max(...[at - 1, at + 1].map((next) => turnBetween(pose, path[next] ?? pose).angle));
      const slack = (this.reach * angle ** 2) / 8;
      return unionOf([box, { min: vec3((axis) => min[axis] - slack), max: vec3((axis) => max[axis] + slack) }]);
    }, emptyBounds());
  }

  /**
   * Clears what the triangles pass through along a path. Given the thickness behind each, it takes only those where that
   * is finite, and widens their cuts.
   */
  async sweep(edit: SlabEdit, frame: GridFrame, path: ToolPose[], thicknesses?: Float32Array): Promise<void> {
    const { indices } = this.mesh;
    const clearer = new HullClearer(edit);
    const [before, after] = [0, 1].map(() => new Float64Array(this.mesh.positions.length));
    for (let move = 1; move < path.length; move++) {
      const { angle } = turnBetween(path[move - 1], path[move]);
      const steps = Math.max(1, Math.ceil(angle / this.stepAngle));
      for (let step = 0; step < steps; step++) {
        const ends = [step, step + 1].map((done) => poseBetween(path[move - 1], path[move], done / steps));
        if (!this.mayReach(edit, frame, ends)) continue;
        this.place(frame, ends[0], before);
        this.place(frame, ends[1], after);
        for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
          if (triangle % TRIANGLES_PER_BATCH === 0) await edit.advance((move - 1 + step / steps) / (path.length - 1));
          if (thicknesses?.[triangle] === Infinity) continue;
          placePrism(clearer.corners, indices, triangle, before, after);
          if (thicknesses) widen(clearer, thicknesses[triangle], frame.voxelSize);
          if (!thicknesses || clearer.margin > 0) clearer.clear(angle > 0);
        }
      }
    }
  }

  private mayReach({ firstZ, endZ }: SlabEdit, frame: GridFrame, poses: ToolPose[]): boolean {
    const corners = boxCorners(this.mesh.bounds.min, this.mesh.bounds.max);
    const { min, max } = boundsOfPoints(
      poses.flatMap((pose) => corners.flatMap((at) => worldToGrid(frame, posed(pose, at)))),
    );
    const [width, height] = frame.dims;
    return (
      max[0] >= 0 && max[1] >= 0 && max[2] >= firstZ && min[0] <= width && min[1] <= height && min[2] <= endZ + NUDGE[2]
    );
  }

  /** The vertices in grid coordinates. */
  private place(frame: GridFrame, pose: ToolPose, into: Float64Array): void {
    const { mesh } = this;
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

function placePrism(
  corners: Float64Array,
  indices: Uint32Array,
  triangle: number,
  before: Float64Array,
  after: Float64Array,
): void {
  for (let corner = 0; corner < 3; corner++) {
    const vertex = 3 * indices[3 * triangle + corner];
    for (let axis = 0; axis < 3; axis++) {
      corners[3 * corner + axis] = before[vertex + axis];
      corners[9 + 3 * corner + axis] = after[vertex + axis];
    }
  }
}

/**
 * Sets the margin that makes a thin prism's cut just thick enough for no two voxels to touch across it. The cut is
 * taken to lie along the move and the triangle's longest edge.
 */
function widen(clearer: HullClearer, thickness: number, voxelSize: Vec3): void {
  const { corners } = clearer;
  const [a, b, c, moved] = [0, 1, 2, 3].map((corner) => vectorAt(corners, corner));
  const edges = [subtract(b, a), subtract(c, b), subtract(a, c)].sort((one, other) => length(other) - length(one));
  const move = subtract(moved, a);
  const alongMove = cross(edges[0], move);
  const normal = length(alongMove) > 0.3 * length(edges[0]) * length(move) ? alongMove : cross(edges[0], edges[1]);
  const filled = (thickness * length(vec3((axis) => normal[axis] / voxelSize[axis]))) / layerWidth(normal);
  clearer.margin = Math.max(0, (1 + SPARE - filled) / 2) || 0;
  for (let at = 0; at < corners.length; at++) corners[at] -= NUDGE[at % 3];
}
