import { mix32 } from '../../../core/random.ts';
import type { TripleList } from '../../../core/triple-list.ts';
import { NONE } from '../../../geometry/topology/surface.ts';

/**
 * Gathers `live` vertices into clusters that lie within `reach` of their first member, and adds a vertex at the mean
 * of each. Only vertices of one group join. Returns the vertex that each has become.
 */
export function mergeNear(
  points: TripleList<Float64Array>,
  live: Uint32Array,
  groups: Uint32Array,
  reach: number,
): Int32Array {
  const { values } = points;
  const mask = 2 ** Math.ceil(Math.log2(2 * live.length)) - 1;
  const firstIn = new Int32Array(mask + 1).fill(NONE);
  const next = new Int32Array(live.length);
  // Cells are twice the reach across, so a search looks in eight.
  const slotOf = (place: number, dx: number, dy: number, dz: number): number => {
    const at = 3 * live[place];
    const x = Math.floor((values[at] / reach + dx) / 2);
    const y = Math.floor((values[at + 1] / reach + dy) / 2);
    const z = Math.floor((values[at + 2] / reach + dz) / 2);
    return mix32(x + Math.imul(y, 0x9e3779b1) + Math.imul(z, 0x7feb352d) + Math.imul(groups[place], 0x2c1b3c6d)) & mask;
  };
  for (let place = 0; place < live.length; place++) {
    const slot = slotOf(place, 0, 0, 0);
    next[place] = firstIn[slot];
    firstIn[slot] = place;
  }

  const movedTo = new Int32Array(points.count).fill(NONE);
  for (let place = 0; place < live.length; place++) {
    const seed = live[place];
    if (movedTo[seed] !== NONE) continue;
    let [members, sumX, sumY, sumZ] = [1, 0, 0, 0];
    movedTo[seed] = points.count;
    for (let corner = 0; corner < 8; corner++) {
      const slot = slotOf(place, 2 * (corner & 1) - 1, (corner & 2) - 1, (corner >> 2) * 2 - 1);
      for (let other = firstIn[slot]; other !== NONE; other = next[other]) {
        const vertex = live[other];
        if (movedTo[vertex] !== NONE || groups[other] !== groups[place]) continue;
        const x = values[3 * vertex] - values[3 * seed];
        const y = values[3 * vertex + 1] - values[3 * seed + 1];
        const z = values[3 * vertex + 2] - values[3 * seed + 2];
        if (x * x + y * y + z * z > reach * reach) continue;
        movedTo[vertex] = points.count;
        members++;
        sumX += x;
        sumY += y;
        sumZ += z;
      }
    }
    if (members === 1) movedTo[seed] = seed;
    else
      points.push(
        values[3 * seed] + sumX / members,
        values[3 * seed + 1] + sumY / members,
        values[3 * seed + 2] + sumZ / members,
      );
  }
  return movedTo;
}
