import type { SurfelPiece } from './pieces.ts';

/** Sets a piece's `frame` and `supports`. `axes` holds the three directions that the cells were cut along. */
export function measure(piece: SurfelPiece, points: Float32Array, axes: ArrayLike<number>): void {
  orient(piece, axes);
  const { first, end, x, y, z, frame, supports } = piece;
  const ux = frame[0];
  const uy = frame[1];
  const uz = frame[2];
  const vx = frame[3];
  const vy = frame[4];
  const vz = frame[5];
  const u0 = ux * x + uy * y + uz * z;
  const v0 = vx * x + vy * y + vz * z;
  let east = 0;
  let north = 0;
  let west = 0;
  let south = 0;
  let northEast = 0;
  let northWest = 0;
  let southWest = 0;
  let southEast = 0;
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const u = ux * points[at] + uy * points[at + 1] + uz * points[at + 2] - u0;
    const v = vx * points[at] + vy * points[at + 1] + vz * points[at + 2] - v0;
    east = greater(east, u);
    west = greater(west, -u);
    north = greater(north, v);
    south = greater(south, -v);
    northEast = greater(northEast, u + v);
    southWest = greater(southWest, -u - v);
    northWest = greater(northWest, v - u);
    southEast = greater(southEast, u - v);
  }
  supports[0] = east;
  supports[1] = Math.SQRT1_2 * northEast;
  supports[2] = north;
  supports[3] = Math.SQRT1_2 * northWest;
  supports[4] = west;
  supports[5] = Math.SQRT1_2 * southWest;
  supports[6] = south;
  supports[7] = Math.SQRT1_2 * southEast;
}

/** Along a piece's own length if it is long or a blob, and otherwise along the cuts. */
function orient({ plane, moments, frame, kind }: SurfelPiece, axes: ArrayLike<number>): void {
  const { nx, ny, nz } = plane;
  let [axis, least] = [0, 2];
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
  const isLong = moments.count > 2 && uu * vv - uv * uv < 0.1 * (uu + vv) ** 2;
  const turn = isLong || kind === 'blob' ? 0.5 * Math.atan2(2 * uv, uu - vv) : 0;
  const cosine = turn === 0 ? 1 : Math.cos(turn);
  const sine = turn === 0 ? 0 : Math.sin(turn);
  frame[0] = cosine * ux + sine * vx;
  frame[1] = cosine * uy + sine * vy;
  frame[2] = cosine * uz + sine * vz;
  frame[3] = cosine * vx - sine * ux;
  frame[4] = cosine * vy - sine * uy;
  frame[5] = cosine * vz - sine * uz;
}

/** Without a branch, which here would be unpredictable. */
export function greater(a: number, b: number): number {
  return 0.5 * (a + b + Math.abs(a - b));
}
