import { DisjointSets } from './topology/disjoint-sets.ts';
import { add, type Vec3, vectorAt } from './vector.ts';

/** Curves in memory. No edge joins a node to itself, and no two join the same nodes. */
export interface CurveGraph {
  origin: Vec3;
  /** x, y, z relative to `origin`. */
  positions: Float32Array;
  /** Two nodes for each edge. */
  edges: Uint32Array;
  radii: Float32Array;
}

export interface CurveMeasures {
  components: number;
  loops: number;
  /** Nodes with one edge. A lone node, the skeleton of a ball, is not one. */
  ends: number;
  branches: number;
  edges: number;
  length: number;
}

/** A run of edges between ends or junctions, or a ring with neither. */
export interface Branch {
  /** In order. A ring's first is also its last. */
  nodes: number[];
  /** Without those at its ends that lie inside the branches which it meets. Its radii are measured on these. */
  ownNodes: number[];
  /** `end` has a free end, `link` joins two junctions, and `loop` comes back to where it starts. */
  type: 'end' | 'link' | 'loop';
  length: number;
  meanRadius: number;
  leastRadius: number;
  /** Length over the distance between its ends; null for a loop. */
  tortuosity: number | null;
}

export function nodePoint({ positions, origin }: CurveGraph, node: number): Vec3 {
  return add(vectorAt(positions, node), origin);
}

export function nodeGap({ positions }: CurveGraph, a: number, b: number): number {
  const x = positions[3 * a] - positions[3 * b];
  const y = positions[3 * a + 1] - positions[3 * b + 1];
  const z = positions[3 * a + 2] - positions[3 * b + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

/** The distance of each of the nodes from the first, along them. */
export function distancesAlong(graph: CurveGraph, nodes: readonly number[]): number[] {
  let distance = 0;
  return nodes.map((node, at) => {
    if (at > 0) distance += nodeGap(graph, nodes[at - 1], node);
    return distance;
  });
}

export function neighboursOf(nodeCount: number, edges: ArrayLike<number>): number[][] {
  const neighbours = Array.from({ length: nodeCount }, (): number[] => []);
  for (let at = 0; at < edges.length; at += 2) {
    neighbours[edges[at]].push(edges[at + 1]);
    neighbours[edges[at + 1]].push(edges[at]);
  }
  return neighbours;
}

/** The nodes of each branch, in order. */
export function chainsOf(neighbours: readonly number[][]): number[][] {
  const isPassed = new Uint8Array(neighbours.length);
  const isPlain = (node: number): boolean => neighbours[node].length === 2;
  const follow = (start: number, first: number): number[] => {
    const chain = [start, first];
    for (let [before, at] = chain; at !== start && isPlain(at); chain.push(at)) {
      isPassed[at] = 1;
      [before, at] = [at, neighbours[at][neighbours[at][0] === before ? 1 : 0]];
    }
    return chain;
  };
  const chains: number[][] = [];
  for (const [node, others] of neighbours.entries()) {
    if (isPlain(node)) continue;
    for (const other of others) if (isPlain(other) ? !isPassed[other] : node < other) chains.push(follow(node, other));
  }
  for (const [node, others] of neighbours.entries())
    if (isPlain(node) && !isPassed[node]) chains.push(follow(node, others[0]));
  return chains;
}

/** In radii of a junction: how far along a branch another may still lie inside it. */
const JUNCTION_REACH = 6;

/** How many of a branch's first nodes lie inside the other branches of the junction that it starts from. */
function countInsideOthers(graph: CurveGraph, neighbours: readonly number[][], nodes: readonly number[]): number {
  const { radii } = graph;
  const [junction, own] = [nodes[0], new Set(nodes)];
  if (neighbours[junction].length < 3) return 0;
  const others = new Set([junction]);
  // A set's loop also visits what is added meanwhile.
  for (const node of others)
    for (const other of neighbours[node])
      if (!own.has(other) && nodeGap(graph, junction, other) < JUNCTION_REACH * radii[junction]) others.add(other);
  const balls = [...others];
  const isInside = (node: number): boolean =>
    balls.some((ball) => radii[ball] >= radii[node] && nodeGap(graph, ball, node) < radii[ball]);
  const count = nodes.findIndex((node) => !isInside(node));
  return count < 0 ? nodes.length : count;
}

/** A branch that is all inside others, as a short link is, is measured at its narrowest node. */
function ownNodesOf(graph: CurveGraph, neighbours: readonly number[][], nodes: number[]): number[] {
  const [before, after] = [nodes, nodes.toReversed()].map((way) => countInsideOthers(graph, neighbours, way));
  if (before + after < nodes.length) return nodes.slice(before, nodes.length - after);
  return [nodes.reduce((a, b) => (graph.radii[b] < graph.radii[a] ? b : a))];
}

/** Longest first. */
export function branchesOf(graph: CurveGraph): Branch[] {
  const { radii } = graph;
  const neighbours = neighboursOf(radii.length, graph.edges);
  const branches = chainsOf(neighbours).map((nodes): Branch => {
    const [first, last] = [nodes[0], nodes[nodes.length - 1]];
    const length = distancesAlong(graph, nodes)[nodes.length - 1];
    const ownNodes = ownNodesOf(graph, neighbours, nodes);
    let [ownLength, radiusSum, leastRadius] = [0, 0, radii[ownNodes[0]]];
    for (let i = 1; i < ownNodes.length; i++) {
      const step = nodeGap(graph, ownNodes[i - 1], ownNodes[i]);
      ownLength += step;
      radiusSum += (step * (radii[ownNodes[i - 1]] + radii[ownNodes[i]])) / 2;
      leastRadius = Math.min(leastRadius, radii[ownNodes[i]]);
    }
    const span = nodeGap(graph, first, last);
    const hasEnd = neighbours[first].length === 1 || neighbours[last].length === 1;
    return {
      nodes,
      ownNodes,
      type: first === last ? 'loop' : hasEnd ? 'end' : 'link',
      length,
      meanRadius: ownLength > 0 ? radiusSum / ownLength : leastRadius,
      leastRadius,
      tortuosity: span > 0 ? Math.max(1, length / span) : null,
    };
  });
  return branches.sort((a, b) => b.length - a.length);
}

export function measureGraph(graph: CurveGraph): CurveMeasures {
  const { edges, radii } = graph;
  const sets = new DisjointSets(radii.length);
  const degrees = new Uint32Array(radii.length);
  let [loops, length] = [0, 0];
  for (let at = 0; at < edges.length; at += 2) {
    if (!sets.join(edges[at], edges[at + 1])) loops++;
    degrees[edges[at]]++;
    degrees[edges[at + 1]]++;
    length += nodeGap(graph, edges[at], edges[at + 1]);
  }
  const isNotRing = new Uint8Array(radii.length);
  let [ends, branchEnds, components, rings] = [0, 0, 0, 0];
  for (let node = 0; node < radii.length; node++) {
    if (degrees[node] === 2) continue;
    isNotRing[sets.find(node)] = 1;
    branchEnds += degrees[node];
    if (degrees[node] === 1) ends++;
  }
  for (let node = 0; node < radii.length; node++) {
    if (sets.find(node) !== node) continue;
    components++;
    if (!isNotRing[node]) rings++;
  }
  return { components, loops, ends, branches: branchEnds / 2 + rings, edges: edges.length / 2, length };
}
