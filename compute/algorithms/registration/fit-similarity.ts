import { UsageError } from '../../core/errors.ts';
import { type Quaternion, rotationOfQuaternion } from '../../geometry/camera.ts';
import { aboutPivot, type Similarity, turned } from '../../geometry/motion/similarity.ts';
import { add, cross, dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';

/** Points that stray from one line by less than this fraction of their spread leave the turn about it open. */
const LEAST_WIDTH = 1e-5;
const SQUARINGS = 60;

/** The least-squares similarity, by Horn's method: the best rotation is a 4 x 4 matrix's leading eigenvector. */
export function fitSimilarity(from: Vec3[], to: Vec3[], scales: boolean): Similarity {
  const [fromCentre, toCentre] = [from, to].map((points) => scale(points.reduce(add), 1 / points.length));
  const [a, b] = [from.map((point) => subtract(point, fromCentre)), to.map((point) => subtract(point, toCentre))];
  if ([a, b].some(liesOnLine)) throw new UsageError('the points lie on one line, which leaves the turn about it open');
  const sum = (term: (index: number) => number): number => a.reduce((total, _, index) => total + term(index), 0);
  const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = [0, 1, 2].map((row) =>
    [0, 1, 2].map((column) => sum((i) => a[i][row] * b[i][column])),
  );
  const rotation = rotationOfQuaternion(
    leadingEigenvector([
      [xx + yy + zz, yz - zy, zx - xz, xy - yx],
      [yz - zy, xx - yy - zz, xy + yx, zx + xz],
      [zx - xz, xy + yx, yy - xx - zz, yz + zy],
      [xy - yx, zx + xz, yz + zy, zz - xx - yy],
    ]),
  );
  const factor = scales ? sum((i) => dot(b[i], turned(rotation, a[i]))) / sum((i) => dot(a[i], a[i])) : 1;
  if (!(factor > 0)) throw new UsageError('the two sets of points have no shape in common; check their order');
  return aboutPivot(rotation, factor, fromCentre, toCentre);
}

function liesOnLine(centred: Vec3[]): boolean {
  const farthest = centred.reduce((best, point) => (length(point) > length(best) ? point : best));
  return centred.every((point) => length(cross(point, farthest)) <= LEAST_WIDTH * dot(farthest, farthest));
}

/** Shifted to have no negative eigenvalue and squared over and over, the matrix keeps only its leading direction. */
function leadingEigenvector(symmetric: number[][]): Quaternion {
  const shift = Math.hypot(...symmetric.flat()) || 1;
  let power = symmetric.map((row, i) => row.map((value, j) => value + (i === j ? shift : 0)));
  for (let round = 0; round < SQUARINGS; round++) {
    const size = Math.hypot(...power.flat());
    const unit = power.map((row) => row.map((value) => value / size));
    power = unit.map((row) => unit.map((column) => row.reduce((total, value, k) => total + value * column[k], 0)));
  }
  const diagonal = power.map((row, index) => row[index]);
  return power[diagonal.indexOf(Math.max(...diagonal))] as Quaternion;
}
