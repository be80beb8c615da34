// Takes away the surface that the solver made up where the scan has no data.
import { TripleList } from '../../core/triple-list.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import type { MarchedSurface } from './march-bricks.loop.ts';

/** In local spacings: a stretch that gets farther than `HOLE` from every sample is cut away, back to `RIM` from them. */
export const [RIM, HOLE] = [1, 4];
/** Random samples leave gaps of up to this many spacings in a surface that they cover. */
const COVERED = 2;
/** A closed part stays whole if no more of its area than this is made up. */
const MOST_MADE_UP = 0.3;
/** A part with less area than this many samples is a bubble or a flake. */
const LEAST_SAMPLES = 30;

export type Closure = 'auto' | 'closed' | 'open';

export interface Trimmed {
  points: Float64Array;
  indices: Uint32Array;
  isClosed: boolean;
  /** The fraction of the area that spans holes in the scan. */
  filled: number;
}

/** `gaps` and `spacings` are those of each vertex's nearest sample. */
export function trim(surface: MarchedSurface, gaps: Float32Array, spacings: Float32Array, closure: Closure): Trimmed {
  const { points, indices } = surface;
  const count = gaps.length;
  const [parts, stretches] = [new DisjointSets(count), new DisjointSets(count)];
  // Round a vertex inside the surface, as many edges come from each neighbour as go to it.
  const borders = new Int32Array(count);
  for (let at = 0; at < indices.length; at++) {
    const from = indices[at];
    const to = indices[at % 3 === 2 ? at - 2 : at + 1];
    parts.join(from, to);
    borders[from] ^= to + 1;
    borders[to] ^= from + 1;
    if (gaps[from] > RIM && gaps[to] > RIM) stretches.join(from, to);
  }
  const [partOf, stretchOf] = [parts.roots(), stretches.roots()];
  const [areas, madeUp, samples] = [0, 1, 2].map(() => new Float64Array(count));
  const [mesh, normal] = [{ positions: points, indices }, new Float64Array(3)];
  const triangleAreas = new Float32Array(indices.length / 3);
  for (let triangle = 0; triangle < triangleAreas.length; triangle++) {
    const vertex = indices[3 * triangle];
    const area = areaVector(mesh, triangle, normal) / 2;
    triangleAreas[triangle] = area;
    areas[partOf[vertex]] += area;
    if (gaps[vertex] > COVERED) madeUp[partOf[vertex]] += area;
    if (gaps[vertex] < RIM) samples[partOf[vertex]] += area / spacings[vertex] ** 2;
  }
  const [isTrimmed, isHole] = [new Uint8Array(count), new Uint8Array(count)];
  for (let vertex = 0; vertex < count; vertex++) {
    const part = partOf[vertex];
    const isMadeUp = closure === 'auto' && madeUp[part] > MOST_MADE_UP * areas[part];
    if (borders[vertex] || isMadeUp || closure === 'open') isTrimmed[part] = 1;
    if (borders[vertex] || gaps[vertex] > HOLE) isHole[stretchOf[vertex]] = 1;
  }
  const least = Math.min(LEAST_SAMPLES, samples.reduce((most, part) => Math.max(most, part), 0) / 2);
  const isCut = (vertex: number): boolean =>
    isTrimmed[partOf[vertex]] === 1 && isHole[stretchOf[vertex]] === 1 && gaps[vertex] > RIM;

  const kept = new KeptSurface(points, gaps);
  let [isClosed, area, filled] = [true, 0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    if (samples[partOf[indices[at]]] <= least) continue;
    const cuts = +isCut(indices[at]) | (+isCut(indices[at + 1]) << 1) | (+isCut(indices[at + 2]) << 2);
    if (cuts !== 0 || borders[indices[at]]) isClosed = false;
    if (cuts === 7) continue;
    kept.add(indices, at, cuts);
    area += triangleAreas[at / 3];
    if (gaps[indices[at]] > COVERED) filled += triangleAreas[at / 3];
  }
  return { points: kept.points.toArray(), indices: kept.triangles.toArray(), isClosed, filled: filled / area };
}

/** Triangles are clipped along the line where the gap is `RIM`, which leaves a smooth border and no pinched vertex. */
class KeptSurface {
  readonly points: TripleList<Float64Array>;
  readonly triangles: TripleList<Uint32Array>;
  private readonly numbers: Int32Array;
  private readonly onEdges = new Map<number, number>();

  constructor(
    private readonly given: Float64Array,
    private readonly gaps: Float32Array,
  ) {
    this.points = new TripleList(Float64Array, gaps.length);
    this.triangles = new TripleList(Uint32Array, 2 * gaps.length);
    this.numbers = new Int32Array(gaps.length).fill(-1);
  }

  /** `cuts` has a bit for each corner that goes. */
  add(indices: Uint32Array, at: number, cuts: number): void {
    if (cuts === 0) {
      this.triangles.push(this.vertex(indices[at]), this.vertex(indices[at + 1]), this.vertex(indices[at + 2]));
      return;
    }
    const outline: number[] = [];
    for (let corner = 0; corner < 3; corner++) {
      const next = (corner + 1) % 3;
      const [from, to] = [indices[at + corner], indices[at + next]];
      const [isFromCut, isToCut] = [(cuts >> corner) & 1, (cuts >> next) & 1];
      if (!isFromCut) outline.push(this.vertex(from));
      if (isFromCut !== isToCut) outline.push(isToCut ? this.crossing(from, to) : this.crossing(to, from));
    }
    for (let corner = 2; corner < outline.length; corner++)
      this.triangles.push(outline[0], outline[corner - 1], outline[corner]);
  }

  private vertex(old: number): number {
    if (this.numbers[old] < 0) this.numbers[old] = this.between(old, old, 0);
    return this.numbers[old];
  }

  private crossing(inner: number, outer: number): number {
    const { gaps, onEdges } = this;
    const key = inner * gaps.length + outer;
    const along = Math.max(0.1, Math.min(0.9, (RIM - gaps[inner]) / (gaps[outer] - gaps[inner])));
    const vertex = onEdges.get(key) ?? this.between(inner, outer, along);
    onEdges.set(key, vertex);
    return vertex;
  }

  private between(from: number, to: number, along: number): number {
    const { given, points } = this;
    points.push(
      given[3 * from] + along * (given[3 * to] - given[3 * from]),
      given[3 * from + 1] + along * (given[3 * to + 1] - given[3 * from + 1]),
      given[3 * from + 2] + along * (given[3 * to + 2] - given[3 * from + 2]),
    );
    return points.count - 1;
  }
}
