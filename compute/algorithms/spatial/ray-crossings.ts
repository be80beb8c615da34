import type { Vec3 } from '../../geometry/vector.ts';
import { type Bvh, MAX_DEPTH, NODE_WORDS } from './bvh.ts';

/** Once lines have visited so many more nodes than usual, slanted slivers are in the way and oriented boxes pay. */
const USUAL_VISITS = 250;
const SURPLUS_VISITS = 500_000;

/** Where a line passes through a triangle. */
export interface Crossing {
  /** Along the line, in lengths of its direction. */
  distance: number;
  triangle: number;
  /** The change in the winding number: 1 through a triangle's front, and -1 through its back. */
  step: number;
}

/** Finds every triangle of a BVH that a stretch of a line passes through, by Möller and Trumbore's test in float64. */
export class RayCrossings {
  private readonly stack = new Uint32Array(2 * MAX_DEPTH);
  private surplus = 0;

  constructor(private readonly bvh: Bvh) {}

  /** The crossings from `near` to `far`, in order. Either may be below zero or infinite. */
  along(point: Vec3, direction: Vec3, near: number, far: number): Crossing[] {
    const { stack, bvh } = this;
    const { boxes, links, order } = bvh;
    const oriented = this.surplus > SURPLUS_VISITS ? bvh.oriented : undefined;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    // A finite inverse keeps a line that lies in a box's face from giving NaN.
    const perX = 1 / (direction[0] || 1e-100);
    const perY = 1 / (direction[1] || 1e-100);
    const perZ = 1 / (direction[2] || 1e-100);
    const inX = perX < 0 ? 4 : 0;
    const inY = perY < 0 ? 5 : 1;
    const inZ = perZ < 0 ? 6 : 2;
    const found: Crossing[] = [];
    let visits = 0;
    stack[0] = 0;
    for (let depth = 1; depth > 0; visits++) {
      const at = stack[--depth];
      const enter = Math.max(
        near,
        (boxes[at + inX] - x) * perX,
        (boxes[at + inY] - y) * perY,
        (boxes[at + inZ] - z) * perZ,
      );
      const leave = Math.min(
        far,
        (boxes[at + (inX ^ 4)] - x) * perX,
        (boxes[at + (inY ^ 4)] - y) * perY,
        (boxes[at + (inZ ^ 4)] - z) * perZ,
      );
      if (enter > leave + 1e-12 * Math.abs(leave)) continue;
      if (oriented && !oriented.meetsLine(at / NODE_WORDS, point, direction, enter, leave)) continue;
      const link = links[at + 3];
      const count = links[at + 7];
      if (count === 0) {
        stack[depth++] = NODE_WORDS * link;
        stack[depth++] = NODE_WORDS * (link + 1);
      }
      for (let place = link; place < link + count; place++)
        this.cross(order[place], point, direction, near, far, found);
    }
    if (!oriented) this.surplus = Math.max(0, this.surplus + visits - USUAL_VISITS);
    return found;
  }

  private cross(triangle: number, point: Vec3, direction: Vec3, near: number, far: number, found: Crossing[]): void {
    const { positions, indices } = this.bvh.surface;
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    const px = direction[1] * vz - direction[2] * vy;
    const py = direction[2] * vx - direction[0] * vz;
    const pz = direction[0] * vy - direction[1] * vx;
    const determinant = ux * px + uy * py + uz * pz;
    const tx = point[0] - positions[a];
    const ty = point[1] - positions[a + 1];
    const tz = point[2] - positions[a + 2];
    const s = (tx * px + ty * py + tz * pz) / determinant;
    if (!(s >= 0 && s <= 1)) return;
    const qx = ty * uz - tz * uy;
    const qy = tz * ux - tx * uz;
    const qz = tx * uy - ty * ux;
    const t = (direction[0] * qx + direction[1] * qy + direction[2] * qz) / determinant;
    const distance = (vx * qx + vy * qy + vz * qz) / determinant;
    if (!(t >= 0 && s + t <= 1 && distance >= near && distance <= far)) return;
    let place = found.length;
    while (place > 0 && found[place - 1].distance > distance) place--;
    const crossing = { distance, triangle, step: determinant > 0 ? 1 : -1 };
    if (place === found.length) found.push(crossing);
    else found.splice(place, 0, crossing);
  }
}
