import type { CriticalType } from '../../../geometry/curves.ts';
import { add, cross, dot, length, subtract, type Vec3, vec3 } from '../../../geometry/vector.ts';
import { PointBins } from '../solid/point-bins.ts';
import type { PotentialField } from './field.ts';

export interface CriticalPoint {
  point: Vec3;
  type: CriticalType;
}

type Matrix = [Vec3, Vec3, Vec3];

/** An eigenvalue below this fraction of the largest has no sign that can be trusted. */
const DEGENERATE = 0.03;
const NEWTON_STEPS = 12;
/** Bits for a negative and a positive force along each axis. */
const ALL_SIGNS = 63;

/** The derivatives of the force along x, y and z, from differences over `2 * step`. */
function jacobianAt(field: PotentialField, point: Vec3, step: number): Matrix {
  const along = (axis: number): Vec3 => {
    const shift = vec3((other) => (other === axis ? step : 0));
    const change = subtract(field.forceAt(add(point, shift)), field.forceAt(subtract(point, shift)));
    return vec3((component) => change[component] / (2 * step));
  };
  return [along(0), along(1), along(2)];
}

/** Of the symmetric part, which is all of it for the gradient of a potential. By the cosine formula for cubics. */
function eigenvaluesOf(matrix: Matrix): Vec3 {
  const mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
  const [a, b, c] = [0, 1, 2].map((i) => vec3((j) => (matrix[i][j] + matrix[j][i]) / 2 - (i === j ? mean : 0)));
  const spread = Math.sqrt((dot(a, a) + dot(b, b) + dot(c, c)) / 6);
  if (spread === 0) return [mean, mean, mean];
  const angle = Math.acos(Math.max(-1, Math.min(1, dot(a, cross(b, c)) / (2 * spread ** 3))));
  return vec3((root) => mean + 2 * spread * Math.cos((angle + 2 * Math.PI * root) / 3));
}

function classify(jacobian: Matrix): CriticalType {
  const eigenvalues = eigenvaluesOf(jacobian);
  const sizes = eigenvalues.map(Math.abs);
  if (Math.min(...sizes) <= DEGENERATE * Math.max(...sizes)) return 'degenerate';
  if (eigenvalues.every((value) => value < 0)) return 'attracting';
  return eigenvalues.every((value) => value > 0) ? 'repelling' : 'saddle';
}

/** Where the force is zero in the cube between eight voxels, if anywhere. By damped Gauss-Newton steps. */
function zeroInCube(field: PotentialField, corner: Vec3): Vec3 | undefined {
  let point = add(corner, [0.5, 0.5, 0.5]);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const force = field.forceAt(point);
    const jacobian = jacobianAt(field, point, 0.01);
    const stiffness = jacobian.reduce((sum, column) => sum + dot(column, column), 0);
    if (stiffness === 0) return undefined;
    if (dot(force, force) < 1e-6 * stiffness) return point;
    const [a, b, c] = jacobian.map((column, i) =>
      vec3((j) => dot(column, jacobian[j]) + (i === j ? 1e-7 * stiffness : 0)),
    );
    const slope = vec3((axis) => dot(jacobian[axis], force));
    const inverse = [cross(b, c), cross(c, a), cross(a, b)];
    const moved = vec3((axis) => point[axis] - dot(inverse[axis], slope) / dot(a, inverse[0]));
    const kept = vec3((axis) => Math.max(corner[axis], Math.min(corner[axis] + 1, moved[axis])));
    if (!(length(subtract(kept, point)) > 1e-4)) return undefined;
    point = kept;
  }
  return undefined;
}

/** The zeros of the force. Of those that lie nearer to one another than to the wall, the deepest stands for all. */
export function findCriticalPoints(field: PotentialField): CriticalPoint[] {
  const { forces, volume } = field;
  const { cells, slots, dims } = volume;
  const signs = new Uint8Array(volume.count);
  for (let slot = 0; slot < signs.length; slot++) {
    for (let axis = 0; axis < 3; axis++) {
      const force = forces[3 * slot + axis];
      signs[slot] |= ((force < 1e-5 ? 1 : 0) | (force > -1e-5 ? 2 : 0)) << (2 * axis);
    }
  }
  const corners = Int32Array.from({ length: 8 }, (_, i) => (i & 1) + dims[0] * (((i >> 1) & 1) + dims[1] * (i >> 2)));
  const candidates: number[] = [];
  for (let slot = 0; slot < signs.length; slot++) {
    let found = 0;
    for (let corner = 0; corner < 8 && found >= 0; corner++) {
      const other = slots[cells[slot] + corners[corner]];
      found = other < 0 ? -1 : found | signs[other];
    }
    if (found === ALL_SIGNS) candidates.push(slot);
  }

  const points: CriticalPoint[] = [];
  const bins = new PointBins();
  for (const slot of candidates.sort((a, b) => volume.depthOf(b) - volume.depthOf(a))) {
    const [corner, depth] = [volume.pointOf(slot), volume.depthOf(slot)];
    if (bins.within(corner, Math.max(2, depth)).length > 0) continue;
    const point = zeroInCube(field, corner);
    if (!point) continue;
    bins.add(point);
    points.push({ point, type: classify(jacobianAt(field, point, Math.max(0.5, depth / 4))) });
  }
  return points;
}
