import { startSimdAlone } from '../../parallel/simd.ts';
import { type PointTree, Within } from '../spatial/point-tree.ts';
import type { ChunkPlanes } from './chunk-planes.ts';
import type { NearestNeighbours } from './neighbour-search.ts';
import planesModule from './planes.as.ts?simd&alone';
import { KEPT_NEIGHBOURS, MOST_QUERIES } from './shapes.ts';

/** Candidates are kept for a leaf that is no wider than this many reaches, up to this many for each neighbour wanted. */
const [WIDEST_LEAF, MOST_CANDIDATES] = [6, 24];

type Region = 'queries' | 'candidates' | 'members' | 'reaches' | 'shapes' | 'normals' | 'links' | 'above';

interface PlanesModule extends Record<Region, WebAssembly.Global> {
  memory: WebAssembly.Memory;
  setUp(neighbours: number, mostCandidates: number, upAxis: number): void;
  fit(queryCount: number, candidateCount: number, reach: number): void;
  fitKnown(): void;
}

/** Fills `planes`: for a point whose neighbours are known, or for the points of a leaf, which share one search. */
export class PlaneWriter {
  /** After `fitLeaf`, the squared distance of each point's farthest neighbour; infinite if they were not found. */
  readonly reaches: Float64Array;
  /** And the middle of its points. */
  readonly middle = new Float64Array(3);
  private readonly queries: Float64Array;
  private readonly candidates: Float64Array;
  private readonly members: Uint32Array;
  private readonly fitted: Omit<ChunkPlanes, 'upAxis'>;
  private readonly within = new Within();

  private constructor(
    private readonly module: PlanesModule,
    private readonly planes: ChunkPlanes,
    size: number,
  ) {
    module.setUp(size, MOST_CANDIDATES * size, planes.upAxis);
    const { buffer } = module.memory;
    this.reaches = new Float64Array(buffer, module.reaches.value, MOST_QUERIES);
    this.queries = new Float64Array(buffer, module.queries.value, 3 * MOST_QUERIES);
    this.candidates = new Float64Array(buffer, module.candidates.value, 3 * MOST_CANDIDATES * size);
    this.members = new Uint32Array(buffer, module.members.value, MOST_CANDIDATES * size);
    this.fitted = {
      shapes: new Uint8Array(buffer, module.shapes.value),
      normals: new Float64Array(buffer, module.normals.value),
      links: new Uint32Array(buffer, module.links.value),
      above: new Uint8Array(buffer, module.above.value),
    };
  }

  /** `size` is the count of neighbours. */
  static async start(planes: ChunkPlanes, size: number): Promise<PlaneWriter> {
    return new PlaneWriter(await startSimdAlone<PlanesModule>(planesModule), planes, size);
  }

  /** It takes the last query, which stays at the origin, and so spoils nothing that a leaf has yet to keep. */
  fit(place: number, { offsets, members }: NearestNeighbours): void {
    this.candidates.set(offsets);
    this.members.set(members);
    this.module.fitKnown();
    this.keep(MOST_QUERIES - 1, place);
  }

  /**
   * Looks in `tree`, as far as the root of `reach`, for the neighbours of some places of one leaf among `points`.
   * `first` is that of the tree's chunk. Nothing is written until `keep`. Returns how far from `middle` it looked.
   */
  fitLeaf(tree: PointTree, first: number, points: Float64Array, places: Uint32Array, reach: number): number {
    const { queries, candidates, members, within } = this;
    const count = places.length;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let query = 0, at = 0; query < count; query++, at += 3) {
      x += queries[at] = points[3 * places[query]];
      y += queries[at + 1] = points[3 * places[query] + 1];
      z += queries[at + 2] = points[3 * places[query] + 2];
    }
    this.middle[0] = x /= count;
    this.middle[1] = y /= count;
    this.middle[2] = z /= count;
    let radius = 0;
    for (let at = 0; at < 3 * count; at += 3) {
      const squared = (queries[at] - x) ** 2 + (queries[at + 1] - y) ** 2 + (queries[at + 2] - z) ** 2;
      if (squared > radius) radius = squared;
    }
    within.count = 0;
    const range = 1.000001 * (Math.sqrt(radius) + Math.sqrt(reach));
    if (4 * radius < WIDEST_LEAF ** 2 * reach && reach < Infinity) tree.searchWithin(x, y, z, range, within);
    const found = within.count > members.length ? 0 : within.count;
    const [{ indices }, { points: from, order }] = [within, tree];
    for (let candidate = 0; candidate < found; candidate++) {
      const index = indices[candidate];
      candidates[3 * candidate] = from[3 * index];
      candidates[3 * candidate + 1] = from[3 * index + 1];
      candidates[3 * candidate + 2] = from[3 * index + 2];
      members[candidate] = first + order[index];
    }
    this.module.fit(count, found, reach);
    return range;
  }

  /** Writes what was fitted for one of a leaf's points. */
  keep(query: number, place: number): void {
    const { planes, fitted } = this;
    planes.shapes[place] = fitted.shapes[query];
    planes.above[place] = fitted.above[query];
    for (let axis = 0; axis < 3; axis++) planes.normals[3 * place + axis] = fitted.normals[3 * query + axis];
    for (let link = 0; link < KEPT_NEIGHBOURS; link++)
      planes.links[KEPT_NEIGHBOURS * place + link] = fitted.links[KEPT_NEIGHBOURS * query + link];
  }
}
