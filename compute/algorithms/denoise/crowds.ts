import { median } from '../../core/quantile.ts';
import { seededRandom } from '../../core/random.ts';
import { type Bounds, sizeOf } from '../../geometry/bounds.ts';
import { DisjointSets, membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { vec3 } from '../../geometry/vector.ts';
import { Nearest, PointTree, Within } from '../spatial/point-tree.ts';

const NEIGHBOURS = 8;
const PROBES = 33;
/** A crowd's members are nearer together than this fraction of what is usual in the air round them. */
const CONTRAST = 0.6;

/**
 * Groups of places that are much denser than the haze between them, as the thin crown of a tree is (DBSCAN: Ester and
 * others, 1996). `mostReach` is the farthest that a member's eighth neighbour may be.
 */
export function findCrowds(places: Float64Array, region: Bounds, mostReach: (place: number) => number): Uint32Array[] {
  const count = places.length / 3;
  if (count <= NEIGHBOURS) return [];
  const tree = new PointTree(places.slice());
  const [nearest, random, size] = [new Nearest(NEIGHBOURS), seededRandom(1), sizeOf(region)];
  const usualReach = median(
    Array.from({ length: PROBES }, () => {
      nearest.clear();
      tree.search(...vec3((axis) => region.min[axis] + random() * size[axis]), nearest);
      return Math.sqrt(nearest.distances[NEIGHBOURS - 1]);
    }),
  );
  const [sets, within] = [new DisjointSets(count), new Within()];
  for (let place = 0; place < count; place++) {
    const reach = Math.min(mostReach(place), CONTRAST * usualReach);
    tree.searchWithin(places[3 * place], places[3 * place + 1], places[3 * place + 2], reach, within);
    if (within.count > NEIGHBOURS)
      for (let i = 0; i < within.count; i++) sets.join(place, tree.order[within.indices[i]]);
  }
  return membersOf(sets.roots()).filter(({ length }) => length > NEIGHBOURS);
}
