import { areaVector, closest, distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { add, dot, length, normalize, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { EditRules, HeldSurface } from './editable-mesh.ts';
import { PlaneSolver } from './holds.ts';
import { solveDamped } from './solve.ts';

const FIT = {
  /** Each step goes this much further than its safe estimate, which is always too short. */
  overshoot: 1.6,
  /** Distances under this fraction of the mean are squared, and those over it count as they are. */
  softening: 0.3,
  /** Beyond this many times the mean, a point pulls much harder, which brings down the largest distance. */
  outlier: 8,
  outlierPull: 4,
  /** A vertex resists as if this many points held it in place, so that it does not chase a few. */
  inertia: 2,
  /** And by this fraction of its points in every direction, since they say little about sliding sideways. */
  sideInertia: 0.02,
  /** The same on a border, a seam or a flat face, where no point would object to a slide. */
  lineInertia: 0.5,
};
/** How far a triangle may turn from where the collapses left it. Reaching an outlier is worth more. */
const MIN_TURN_COSINE = { usual: 0.9, towardsOutlier: 0.6 };
/** Nor may it turn further from the triangles round it, once it is this far off them. */
const [MIN_FACING, SLIGHT_TURN_COSINE] = [0.5, 0.99];
/** Six terms of a symmetric matrix, a right-hand side, and the sum of weights. */
const SYSTEM_WORDS = 10;

/** Steps of reweighted least squares that move a surface's vertices towards points. */
export class Fitter {
  private readonly firstNormals: Float32Array;
  private readonly normals: Float32Array;
  /** For each vertex, the sum of its triangles' first normals. */
  private readonly facings: Float32Array;
  /** For each corner, the sum of its points' weights and of their weighted heights. */
  private readonly pulls: Float32Array;
  private readonly systems: Float64Array;
  private readonly isOpen: Int32Array;
  private readonly isOnLine: Uint8Array;
  /** Vertices that an outlier has pulled. */
  private readonly isReaching: Uint8Array;
  private readonly everyVertex: Uint8Array;
  private readonly planeSolver: PlaneSolver | undefined;
  private readonly normal = new Float64Array(3);
  private readonly solution = new Float64Array(3);
  /** Of the points' distances: the mean before the first step, and the largest before the last. */
  mean = Number.NaN;
  largest = 0;

  constructor(
    private readonly surface: HeldSurface,
    private readonly points: Float32Array,
    /** The points after these count only when they are outliers. */
    private readonly evenCount: number,
    private readonly rules: EditRules,
  ) {
    this.planeSolver = surface.holds && new PlaneSolver(surface.holds.planes);
    this.normals = new Float32Array(surface.indices.length);
    this.isOpen = openVertices(surface);
    this.isOnLine = Uint8Array.from(this.isOpen, (balance) => Number(balance !== 0));
    const { indices, wedges } = surface;
    const wedgeAt = new Uint32Array(this.isOpen.length);
    for (let corner = 0; wedges && corner < indices.length; corner++) wedgeAt[indices[corner]] = wedges[corner];
    for (let corner = 0; wedges && corner < indices.length; corner++) {
      if (wedgeAt[indices[corner]] !== wedges[corner]) this.isOnLine[indices[corner]] = 1;
    }
    this.isReaching = new Uint8Array(this.isOpen.length);
    this.everyVertex = new Uint8Array(this.isOpen.length).fill(1);
    for (let at = 0; at < indices.length; at += 3) this.findNormal(at);
    this.firstNormals = this.normals.slice();
    this.facings = new Float32Array(surface.positions.length);
    for (let corner = 0; corner < indices.length; corner++)
      for (let axis = 0; axis < 3; axis++)
        this.facings[3 * indices[corner] + axis] += this.normals[corner - (corner % 3) + axis];
    this.pulls = new Float32Array(2 * surface.indices.length);
    this.systems = new Float64Array((SYSTEM_WORDS * surface.positions.length) / 3);
  }

  step(nearest: Uint32Array): void {
    if (Number.isNaN(this.mean)) this.mean = this.sampleMean(nearest);
    this.pulls.fill(0);
    this.systems.fill(0);
    this.gatherPulls(nearest);
    // Nothing is gained on a mesh that is already exact to float32.
    if (this.mean < 1e-4) return;
    this.addPulls();
    const { positions } = this.surface;
    const before = positions.slice();
    for (let vertex = 0; 3 * vertex < positions.length; vertex++)
      if (!(this.rules.locksBorders && this.isOpen[vertex])) this.move(vertex);
    for (let moved: Uint8Array | undefined = this.everyVertex; moved; ) moved = this.undoTurnedTriangles(before, moved);
  }

  private addPulls(): void {
    const { pulls, normals } = this;
    const { indices } = this.surface;
    for (let at = 0; at < indices.length; at += 3) {
      // Many a small triangle is nearest to no point.
      for (let corner = at; corner < at + 3; corner++)
        if (pulls[2 * corner] !== 0)
          this.addPull(
            indices[corner],
            pulls[2 * corner],
            pulls[2 * corner + 1],
            normals[at],
            normals[at + 1],
            normals[at + 2],
          );
    }
  }

  private sampleMean(nearest: Uint32Array): number {
    const { points, evenCount } = this;
    const count = Math.min(evenCount, 20_000);
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const point = Math.floor((i * evenCount) / count);
      sum += Math.sqrt(
        distanceToTriangle(
          this.surface,
          nearest[point],
          points[3 * point],
          points[3 * point + 1],
          points[3 * point + 2],
        ),
      );
    }
    return sum / count;
  }

  private gatherPulls(nearest: Uint32Array): void {
    const { points, pulls, normals, surface, mean, evenCount } = this;
    const { positions, indices } = surface;
    const soft = FIT.softening * mean;
    const far = FIT.outlier * mean;
    let largest = 0;
    for (let point = 0; point < nearest.length; point++) {
      const at = 3 * nearest[point];
      const x = points[3 * point];
      const y = points[3 * point + 1];
      const z = points[3 * point + 2];
      const distance = Math.sqrt(distanceToTriangle(surface, nearest[point], x, y, z));
      if (distance > largest) largest = distance;
      if (distance > far)
        this.pullTowardsOutlier(at, x, y, z, distance, (FIT.outlierPull * (distance / far - 1) * distance) / far);
      if (point >= evenCount) continue;
      const a = 3 * indices[at];
      const height =
        (x - positions[a]) * normals[at] +
        (y - positions[a + 1]) * normals[at + 1] +
        (z - positions[a + 2]) * normals[at + 2];
      const weight = mean / Math.max(soft, distance);
      const onB = weight * closest.s;
      const onC = weight * closest.t;
      const onA = weight - onB - onC;
      pulls[2 * at] += onA;
      pulls[2 * at + 1] += onA * height;
      pulls[2 * at + 2] += onB;
      pulls[2 * at + 3] += onB * height;
      pulls[2 * at + 4] += onC;
      pulls[2 * at + 5] += onC * height;
    }
    this.largest = largest;
  }

  /** Straight towards the point, which may be beyond the triangle's edge. */
  private pullTowardsOutlier(at: number, x: number, y: number, z: number, distance: number, weight: number): void {
    const { positions, indices } = this.surface;
    const { s, t } = closest;
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const dx = (x - (1 - s - t) * positions[a] - s * positions[b] - t * positions[c]) / distance;
    const dy = (y - (1 - s - t) * positions[a + 1] - s * positions[b + 1] - t * positions[c + 1]) / distance;
    const dz = (z - (1 - s - t) * positions[a + 2] - s * positions[b + 2] - t * positions[c + 2]) / distance;
    for (let corner = 0; corner < 3; corner++) {
      const pull = weight * (corner === 0 ? 1 - s - t : corner === 1 ? s : t);
      // What is far from a flat face is a pocket that has gone, and is not to be reached by denting the face.
      if (this.surface.holds?.ofVertex[indices[at + corner]]) continue;
      if (pull > 1) this.isReaching[indices[at + corner]] = 1;
      this.addPull(indices[at + corner], pull, (pull * distance) / FIT.overshoot, dx, dy, dz);
    }
  }

  private addPull(vertex: number, weight: number, weightedHeight: number, x: number, y: number, z: number): void {
    const { systems } = this;
    const at = SYSTEM_WORDS * vertex;
    systems[at] += weight * x * x;
    systems[at + 1] += weight * x * y;
    systems[at + 2] += weight * x * z;
    systems[at + 3] += weight * y * y;
    systems[at + 4] += weight * y * z;
    systems[at + 5] += weight * z * z;
    systems[at + 6] += weightedHeight * x;
    systems[at + 7] += weightedHeight * y;
    systems[at + 8] += weightedHeight * z;
    systems[at + 9] += weight;
  }

  private move(vertex: number): void {
    const { systems, planeSolver, surface, solution } = this;
    const at = SYSTEM_WORDS * vertex;
    const planes = surface.holds?.ofVertex[vertex];
    const damping =
      FIT.inertia + (this.isOnLine[vertex] || planes ? FIT.lineInertia : FIT.sideInertia) * systems[at + 9];
    const x = FIT.overshoot * systems[at + 6];
    const y = FIT.overshoot * systems[at + 7];
    const z = FIT.overshoot * systems[at + 8];
    solveDamped(systems, at, damping, x, y, z, solution);
    if (planes && planeSolver) {
      planeSolver.gather(planes, 0, surface.positions, 3 * vertex, solution);
      if (planeSolver.isOutside) planeSolver.solve(systems, at, damping, x, y, z, solution);
    }
    for (let axis = 0; axis < 3; axis++) surface.positions[3 * vertex + axis] += solution[axis];
  }

  /**
   * Of the triangles with a `moved` corner, puts back the corners of each that has turned or grown too far.
   * Returns the vertices that this moved, if any, as that may turn others.
   */
  private undoTurnedTriangles(before: Float32Array, moved: Uint8Array): Uint8Array | undefined {
    const { normals, firstNormals, isReaching } = this;
    const { positions, indices } = this.surface;
    let putBack: Uint8Array | undefined;
    for (let at = 0; at < indices.length; at += 3) {
      const a = indices[at];
      const b = indices[at + 1];
      const c = indices[at + 2];
      if ((moved[a] | moved[b] | moved[c]) === 0) continue;
      this.findNormal(at);
      const cosine =
        normals[at] * firstNormals[at] +
        normals[at + 1] * firstNormals[at + 1] +
        normals[at + 2] * firstNormals[at + 2];
      const least =
        isReaching[a] | isReaching[b] | isReaching[c] ? MIN_TURN_COSINE.towardsOutlier : MIN_TURN_COSINE.usual;
      const isUpright = cosine > least && (cosine > SLIGHT_TURN_COSINE || !this.turnsAway(at));
      if (isUpright && !(this.rules.maxEdge < Infinity && this.isTooLong(at))) continue;
      for (let i = 0; i < 9; i++) {
        const vertex = indices[at + Math.floor(i / 3)];
        const place = 3 * vertex + (i % 3);
        if (positions[place] === before[place]) continue;
        positions[place] = before[place];
        putBack ??= new Uint8Array(moved.length);
        putBack[vertex] = 1;
      }
    }
    return putBack;
  }

  private turnsAway(at: number): boolean {
    const corners = [...this.surface.indices.subarray(at, at + 3)];
    const around = normalize(corners.map((vertex) => vectorAt(this.facings, vertex)).reduce(add));
    return (
      dot(vectorAt(this.normals, at / 3), around) <
      Math.min(MIN_FACING, dot(vectorAt(this.firstNormals, at / 3), around))
    );
  }

  private isTooLong(at: number): boolean {
    const { positions, indices } = this.surface;
    const { maxEdge } = this.rules;
    const corner = (index: number): Vec3 => vectorAt(positions, indices[at + (index % 3)]);
    return [0, 1, 2].some((index) => length(subtract(corner(index), corner(index + 1))) > maxEdge);
  }

  private findNormal(at: number): void {
    const { normal } = this;
    const perSize = 1 / (areaVector(this.surface, at / 3, normal) || 1);
    this.normals[at] = normal[0] * perSize;
    this.normals[at + 1] = normal[1] * perSize;
    this.normals[at + 2] = normal[2] * perSize;
  }
}
