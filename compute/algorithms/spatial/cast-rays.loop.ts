// ray-caster.wgsl on the CPU.
import { defineLoop } from '../../parallel/parallel-for.ts';
import { MAX_DEPTH, NODE_WORDS } from './bvh.ts';
import { TRIANGLE_WORDS } from './nearest-triangles.ts';

const SLACK = 1e-4;
export const MISS = -1;

/** Two words for each ray, seen both ways: the triangle or `MISS`, and then the distance along the ray. */
export interface Hits {
  triangles: Int32Array;
  distances: Float32Array;
}

export interface RayQuery {
  reach: number;
  /**
   * With 1, the hit is the nearest, ahead or behind, on a triangle that faces the way the ray points; with -1, on one
   * that faces the other way. With 0 it is any hit ahead.
   */
  facing: number;
}

interface Casting extends RayQuery {
  nodes: Float32Array;
  triangles: Float32Array;
  rays: Float32Array;
  hits: Hits;
}

export const CAST_RAYS = defineLoop('cast-rays', (casting: Casting) => {
  const links = new Int32Array(casting.nodes.buffer);
  const ids = new Int32Array(casting.triangles.buffer);
  const stack = new Int32Array(2 * MAX_DEPTH);
  return (first, end) => {
    for (let ray = first; ray < end; ray++) trace(casting, links, ids, stack, ray);
  };
});

function trace(casting: Casting, links: Int32Array, ids: Int32Array, stack: Int32Array, ray: number): void {
  const { nodes, triangles, rays, hits, facing } = casting;
  const x = rays[6 * ray];
  const y = rays[6 * ray + 1];
  const z = rays[6 * ray + 2];
  const dx = rays[6 * ray + 3];
  const dy = rays[6 * ray + 4];
  const dz = rays[6 * ray + 5];
  const perX = 1 / (dx || 1e-20);
  const perY = 1 / (dy || 1e-20);
  const perZ = 1 / (dz || 1e-20);
  const inX = perX < 0 ? 4 : 0;
  const inY = perY < 0 ? 5 : 1;
  const inZ = perZ < 0 ? 6 : 2;
  let far = casting.reach;
  let near = facing === 0 ? 0 : -far;
  hits.triangles[2 * ray] = MISS;
  hits.distances[2 * ray + 1] = 0;
  stack[0] = 0;
  for (let depth = 1; depth > 0; ) {
    const node = stack[--depth];
    // One test at the end is quicker than a branch for each axis, which would be unpredictable.
    const enterX = (nodes[node + inX] - x) * perX;
    const enterY = (nodes[node + inY] - y) * perY;
    const enterZ = (nodes[node + inZ] - z) * perZ;
    const leaveX = (nodes[node + (inX ^ 4)] - x) * perX;
    const leaveY = (nodes[node + (inY ^ 4)] - y) * perY;
    const leaveZ = (nodes[node + (inZ ^ 4)] - z) * perZ;
    const misses =
      +(enterX > leaveY) |
      +(enterX > leaveZ) |
      +(enterY > leaveX) |
      +(enterY > leaveZ) |
      +(enterZ > leaveX) |
      +(enterZ > leaveY) |
      +(enterX > far) |
      +(enterY > far) |
      +(enterZ > far) |
      +(leaveX < near) |
      +(leaveY < near) |
      +(leaveZ < near);
    if (misses !== 0) continue;
    const link = links[node + 3];
    const count = links[node + 7];
    if (count === 0) {
      stack[depth++] = NODE_WORDS * (link + 1);
      stack[depth++] = NODE_WORDS * link;
    }
    for (let at = TRIANGLE_WORDS * link, end = at + TRIANGLE_WORDS * count; at < end; at += TRIANGLE_WORDS) {
      const ux = triangles[at + 4];
      const uy = triangles[at + 5];
      const uz = triangles[at + 6];
      const vx = triangles[at + 8];
      const vy = triangles[at + 9];
      const vz = triangles[at + 10];
      const ox = x - triangles[at];
      const oy = y - triangles[at + 1];
      const oz = z - triangles[at + 2];
      // Möller and Trumbore's test, with its products gathered round the normal and direction x offset.
      const [nx, ny, nz] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      const [rx, ry, rz] = [dy * oz - dz * oy, dz * ox - dx * oz, dx * oy - dy * ox];
      const perLean = 1 / (nx * dx + ny * dy + nz * dz);
      const s = (rx * vx + ry * vy + rz * vz) * perLean;
      const t = -(rx * ux + ry * uy + rz * uz) * perLean;
      if ((+(s >= -SLACK) & +(t >= -SLACK) & +(s + t <= 1 + SLACK)) === 0) continue;
      const distance = -(nx * ox + ny * oy + nz * oz) * perLean;
      if (!(distance > near && distance < far) || facing * perLean < 0) continue;
      hits.triangles[2 * ray] = ids[at + 3];
      hits.distances[2 * ray + 1] = distance;
      if (facing === 0) return;
      far = Math.abs(distance);
      near = -far;
    }
  }
}
