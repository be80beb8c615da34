import type { Job } from '../../../core/job.ts';
import type { CriticalType } from '../../../geometry/curves.ts';
import { add, cross, dot, subtract, type Vec3, vec3 } from '../../../geometry/vector.ts';
import { heapArray } from '../../../parallel/simd.ts';
import { PointBins } from '../solid/point-bins.ts';
import { inCalls, SLOTS_PER_CALL } from '../voxel-loops.ts';
import type { PotentialField } from './field.ts';

export interface CriticalPoint {
  point: Vec3;
  type: CriticalType;
}

type Matrix = [Vec3, Vec3, Vec3];

/** An eigenvalue below this fraction of the largest has no sign that can be trusted. */
const DEGENERATE = 0.03;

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

/** The zeros of the force. Of those that lie nearer to one another than to the wall, the deepest stands for all. */
export async function findCriticalPoints(job: Job, field: PotentialField): Promise<CriticalPoint[]> {
  const { loops, volume } = field;
  const list = heapArray(volume.shared.heap, Int32Array, SLOTS_PER_CALL);
  const candidates: number[] = [];
  await inCalls(
    volume.count,
    (first, end) => candidates.push(...list.subarray(0, loops.listSignChanges(first, end, list.byteOffset))),
    (fraction) => job.advance('Finding critical points', fraction),
  );

  const points: CriticalPoint[] = [];
  const bins = new PointBins();
  for (const slot of candidates.sort((a, b) => volume.depthOf(b) - volume.depthOf(a))) {
    const [corner, depth] = [volume.pointOf(slot), volume.depthOf(slot)];
    if (!loops.findZero(...corner) || bins.within(corner, Math.max(2, depth)).length > 0) continue;
    const point = volume.answer;
    bins.add(point);
    points.push({ point, type: classify(jacobianAt(field, point, Math.max(0.5, depth / 4))) });
  }
  return points;
}
