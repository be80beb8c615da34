import { median } from '../../core/quantile.ts';
import type { StoreReader } from '../../core/store.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { Nearest, PointTree } from './point-tree.ts';

/** So many runs of so many points are read, and so many of those are probed in all. */
type Effort = { runs: number; points: number; probes: number };
const THOROUGH: Effort = { runs: 16, points: 8192, probes: 1024 };
const QUICK: Effort = { runs: 5, points: 512, probes: 40 };
const NEIGHBOURS = 16;
/** The search has room for a cloud that holds each point this many times. */
const MOST_REPEATS = 4;

/**
 * The median distance between a cloud's neighbouring points, as on a square grid of the same density; zero if it has
 * none. It comes from the reach of 16 neighbours at a thousand points all through the cloud, so it does not depend on
 * how the cloud is turned, on strays, or on repeated points, and it costs the same for a cloud of any size.
 */
export function measureSpacing(store: StoreReader, cloud: CloudData): Promise<number> {
  return spacingOfRun(store, cloud, { first: 0, count: cloud.pointCount }, THOROUGH);
}

/** The same for a part of the cloud, such as a chunk. By default it is good to about a tenth, in a millisecond. */
export async function spacingOfRun(
  store: StoreReader,
  cloud: CloudData,
  part: { first: number; count: number },
  effort = QUICK,
): Promise<number> {
  const runs = Math.min(effort.runs, Math.ceil(part.count / effort.points));
  const count = Math.min(effort.points, part.count);
  const nearest = new Nearest(MOST_REPEATS * (NEIGHBOURS + 1));
  const [onSurface, onLine, growths]: number[][] = [[], [], []];
  for (let run = 0; run < runs; run++) {
    // The store keeps points in spatial order, so a run of them is a patch of the cloud.
    const first = part.first + Math.floor(((run + 0.5) * (part.count - count)) / runs);
    const points = await readExactPoints(store, cloud, { first, count });
    const tree = new PointTree(points);
    for (let probe = 0; probe < count; probe += Math.ceil((count * runs) / effort.probes)) {
      nearest.clear();
      tree.search(points[3 * probe], points[3 * probe + 1], points[3 * probe + 2], nearest);
      const repeats = nearest.distances.lastIndexOf(0) + 1;
      const found = nearest.indices.findLastIndex((index) => index >= 0) + 1;
      const rank = Math.min(NEIGHBOURS, Math.floor(found / repeats) - 1);
      if (rank < 1) continue;
      const reach = Math.sqrt(nearest.distances[rank * repeats]);
      onSurface.push(reach * Math.sqrt(Math.PI / rank));
      onLine.push((2 * reach) / rank);
      growths.push(reach / Math.sqrt(nearest.distances[Math.ceil(rank / 4) * repeats]));
    }
  }
  // Four times the neighbours reach twice as far on a surface, and four times as far along a line.
  return median(median(growths) > 3.5 ? onLine : onSurface);
}
