import { dot3, highs, lows, splat, sub } from '../../../parallel/lanes.as.ts';
import { Kind, SurfelPiece } from './pieces.as.ts';
import { lanesAt, squared, storeFour } from './points.as.ts';

/** Sets a piece's `frame` and `supports`. `axes` holds the three directions that the cells were cut along. */
export function measure(piece: SurfelPiece, points: usize, axes: StaticArray<f64>): void {
  orient(piece, axes);
  const frame = piece.frame;
  const xs = firstSides(frame[0], frame[3]);
  const ys = firstSides(frame[1], frame[4]);
  const zs = firstSides(frame[2], frame[5]);
  const centre = f32x4(f32(piece.x), f32(piece.y), f32(piece.z), 0);
  let most = splat(0);
  let least = most;
  for (let point = piece.first, end = piece.end; point < end; point++) {
    const offset = sub(lanesAt(points, point), centre);
    const x = f32x4.shuffle(offset, offset, 0, 0, 0, 0);
    const y = f32x4.shuffle(offset, offset, 1, 1, 1, 1);
    const z = f32x4.shuffle(offset, offset, 2, 2, 2, 2);
    const places = dot3(x, y, z, xs, ys, zs);
    most = highs(most, places);
    least = lows(least, places);
  }
  storeFour(piece.supports, 0, most);
  storeFour(piece.supports, 4, f32x4.neg(least));
}

/** One coordinate of the directions of the first four sides, from that of u and of v. */
function firstSides(u: f64, v: f64): v128 {
  return f32x4(f32(u), f32(Math.SQRT1_2 * (u + v)), f32(v), f32(Math.SQRT1_2 * (v - u)));
}

/** Along a piece's own length if it is long or a blob, and otherwise along the cuts. */
function orient(piece: SurfelPiece, axes: StaticArray<f64>): void {
  const moments = piece.moments;
  const frame = piece.frame;
  const nx = piece.plane.nx;
  const ny = piece.plane.ny;
  const nz = piece.plane.nz;
  let axis = 0;
  let least: f64 = 2;
  for (let at = 0; at < 9; at += 3) {
    const cosine = Math.abs(nx * axes[at] + ny * axes[at + 1] + nz * axes[at + 2]);
    if (cosine >= least) continue;
    axis = at;
    least = cosine;
  }
  const each = 1 / Math.sqrt(1 - least * least);
  const ux = (ny * axes[axis + 2] - nz * axes[axis + 1]) * each;
  const uy = (nz * axes[axis] - nx * axes[axis + 2]) * each;
  const uz = (nx * axes[axis + 1] - ny * axes[axis]) * each;
  const vx = ny * uz - nz * uy;
  const vy = nz * ux - nx * uz;
  const vz = nx * uy - ny * ux;
  const uu = moments.covariance(ux, uy, uz, ux, uy, uz);
  const vv = moments.covariance(vx, vy, vz, vx, vy, vz);
  const uv = moments.covariance(ux, uy, uz, vx, vy, vz);
  const isLong = moments.count > 2 && uu * vv - uv * uv < 0.1 * squared(uu + vv);
  const spread = Math.sqrt(squared(uu - vv) + squared(2 * uv));
  // The cosine of twice the turn to the widest axis.
  const doubled = (isLong || piece.kind === Kind.Blob) && spread > 0 ? (uu - vv) / spread : 1;
  const cosine = Math.sqrt(Math.abs(0.5 + 0.5 * doubled));
  const sine = copysign(Math.sqrt(Math.abs(0.5 - 0.5 * doubled)), uv);
  frame[0] = cosine * ux + sine * vx;
  frame[1] = cosine * uy + sine * vy;
  frame[2] = cosine * uz + sine * vz;
  frame[3] = cosine * vx - sine * ux;
  frame[4] = cosine * vy - sine * uy;
  frame[5] = cosine * vz - sine * uz;
}
