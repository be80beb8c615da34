import type { Surface } from '../../geometry/distance/closest-point.ts';
import { DisjointSets, membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { normalize, vectorAt } from '../../geometry/vector.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import { enclosureOf, MAX_OPENING } from '../repair/shells/enclosure.ts';
import { Bvh } from '../spatial/bvh.ts';
import { RayCrossings } from '../spatial/ray-crossings.ts';

/** Along no axis, so that it passes through no edge of a drawn part. */
const OUTWARDS = normalize([0.5377, 0.3188, 0.7806]);

/** The triangles of each set that is joined by shared positions. A void goes with the body round it. */
export function bodiesOf(surface: Surface): Uint32Array[] {
  const { positions, indices } = surface;
  const same = firstAtSamePosition(positions);
  const sets = new DisjointSets(indices.length / 3);
  const firstAt = new Int32Array(same.length).fill(-1);
  for (let corner = 0; corner < indices.length; corner++) {
    const [point, triangle] = [same[indices[corner]], (corner / 3) | 0];
    if (firstAt[point] < 0) firstAt[point] = triangle;
    else sets.join(firstAt[point], triangle);
  }
  const shellOf = sets.roots().slice();
  const volumes = new Map<number, number>();
  for (const triangles of membersOf(shellOf)) {
    const { opening, volume } = enclosureOf(surface, triangles);
    volumes.set(triangles[0], opening <= MAX_OPENING ? volume : 0);
  }

  let rays: RayCrossings | undefined;
  for (const [shell, volume] of volumes) {
    if (volume >= 0 || volumes.size === 1) continue;
    rays ??= new RayCrossings(new Bvh(surface));
    const windings = new Map<number, number>();
    for (const { triangle, step } of rays.along(vectorAt(positions, indices[3 * shell]), OUTWARDS, 0, Infinity))
      windings.set(shellOf[triangle], (windings.get(shellOf[triangle]) ?? 0) - step);
    const round = [...windings].find(([other, winding]) => winding > 0 && (volumes.get(other) ?? 0) > -volume);
    if (round) sets.join(shell, round[0]);
  }
  return membersOf(sets.roots());
}
