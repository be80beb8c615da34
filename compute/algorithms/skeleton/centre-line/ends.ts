// Where a centre line's ends lie on a skeleton.
import { InputError } from '../../../core/errors.ts';
import { coordinate, rounded } from '../../../core/wording.ts';
import { type CurveGraph, neighboursOf, nodeGap, nodePoint } from '../../../geometry/curve-graph.ts';
import { add, dot, length, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';

/** In radii: how far a point may lie from the curve, which takes in a wall that is not quite round; and from a free end, whose cap it may be on. */
const REACH = 1.5;
const END_REACH = 2;
/** In edges. A foot this near a node is that node. */
const SNAP = 0.1;

/** The place on a skeleton that stands for a point: `fraction` of the way from one node to the next. */
export interface Foot {
  nodes: [number, number];
  fraction: number;
  place: Vec3;
  gap: number;
  radius: number;
  /** Whether the point is near enough to be in the same cross-section or cap. */
  isNear: boolean;
}

/** The nearest place whose ball holds the point, or else the one whose ball misses it by least. */
export function footOf(graph: CurveGraph, point: Vec3): Foot {
  const { edges, radii } = graph;
  const neighbours = neighboursOf(radii.length, edges);
  let best: Foot | undefined;
  const missOf = ({ gap, radius }: Foot): number => Math.max(0, gap - radius);
  const consider = (a: number, b: number): void => {
    const [start, way] = [nodePoint(graph, a), subtract(nodePoint(graph, b), nodePoint(graph, a))];
    const fraction = Math.max(0, Math.min(1, dot(subtract(point, start), way) / dot(way, way) || 0));
    const place = add(start, scale(way, fraction));
    const [gap, radius] = [length(subtract(point, place)), radii[a] + fraction * (radii[b] - radii[a])];
    const isAtEnd = (fraction === 0 || fraction === 1) && neighbours[fraction ? b : a].length < 2;
    // Curves that were read without radii have no wall to go by.
    const isNear =
      radius <= 0 || gap <= (isAtEnd ? END_REACH : REACH) * radius + Math.min(radius, nodeGap(graph, a, b));
    const foot: Foot = { nodes: [a, b], fraction, place, gap, radius, isNear };
    if (!best || (Number(best.isNear) - Number(isNear) || missOf(foot) - missOf(best) || gap - best.gap) < 0)
      best = foot;
  };
  for (let at = 0; at < edges.length; at += 2) consider(edges[at], edges[at + 1]);
  for (const [node, others] of neighbours.entries()) if (others.length === 0) consider(node, node);
  return best as Foot;
}

/** The graph with a node at the foot of a point, and that node. It refuses a point that no branch reaches. */
export function withEndAt(graph: CurveGraph, point: Vec3, name: string): [CurveGraph, number] {
  const { nodes, fraction, place, gap, radius, isNear } = footOf(graph, point);
  if (!isNear) {
    const text = (at: Vec3): string => at.map(coordinate).join(',');
    throw new InputError(
      `no branch reaches the line's ${name}, ${text(point)}: it is outside the solid or in a part that the skeleton leaves out. The nearest place, ${text(place)}, is ${rounded(gap, 3)} away and has a radius of ${rounded(radius, 3)}`,
    );
  }
  const [a, b] = nodes;
  if (fraction < SNAP || fraction > 1 - SNAP) return [graph, fraction < SNAP ? a : b];
  const added = graph.radii.length;
  const edges = Uint32Array.from([...graph.edges, added, b]);
  edges[edges.findIndex((node, at) => at % 2 === 1 && node === b && edges[at - 1] === a)] = added;
  const [start, end] = [vectorAt(graph.positions, a), vectorAt(graph.positions, b)];
  const positions = Float32Array.from([...graph.positions, ...add(start, scale(subtract(end, start), fraction))]);
  return [{ ...graph, positions, edges, radii: Float32Array.from([...graph.radii, radius]) }, added];
}
