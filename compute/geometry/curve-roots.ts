import { branchesOf, type CurveGraph, nodeGap } from './curve-graph.ts';
import { DisjointSets } from './topology/disjoint-sets.ts';

/** A soma narrows to this fraction of its radius within this many radii, whichever way one leaves it. */
const SOMA_NECK = 0.6;
const SOMA_REACH = 3;

function isSoma(graph: CurveGraph, neighbours: readonly number[][], centre: number): boolean {
  const radius = graph.radii[centre];
  const body = new Set([centre]);
  // A set's loop also visits what is added meanwhile.
  for (const node of body) {
    if (nodeGap(graph, centre, node) > SOMA_REACH * radius) return false;
    // A thick end with a single neighbour is the better root, even where the middle is a little thicker.
    if (neighbours[node].length === 1 && nodeGap(graph, centre, node) > radius) return false;
    for (const other of neighbours[node]) if (graph.radii[other] > SOMA_NECK * radius) body.add(other);
  }
  return radius > 0;
}

/** The root of each tree of a forest: its soma, or else the end of its thickest branch that has one. */
export function rootsOf(forest: CurveGraph, neighbours: readonly number[][]): number[] {
  const { radii, edges } = forest;
  const trees = new DisjointSets(radii.length);
  for (let at = 0; at < edges.length; at += 2) trees.join(edges[at], edges[at + 1]);
  // An end's own radius may be that of a cap or a slanted cut, so the half of its branch next to it counts.
  const thickness = new Map<number, number>();
  for (const { ownNodes, nodes } of branchesOf(forest)) {
    const half = Math.ceil(ownNodes.length / 2);
    const sides = [ownNodes.slice(0, half), ownNodes.slice(-half)];
    for (const [side, end] of [nodes[0], nodes[nodes.length - 1]].entries())
      if (neighbours[end].length === 1)
        thickness.set(end, sides[side].reduce((sum, node) => sum + radii[node], 0) / half);
  }
  const best = (nodes: Iterable<number>, worthOf: (node: number) => number): Map<number, number> => {
    const byTree = new Map<number, number>();
    for (const node of nodes) {
      const known = byTree.get(trees.find(node));
      if (known === undefined || worthOf(node) > worthOf(known)) byTree.set(trees.find(node), node);
    }
    return byTree;
  };
  const ends = best(thickness.keys(), (end) => thickness.get(end) ?? 0);
  return [...best(radii.keys(), (node) => radii[node])]
    .map(([tree, widest]) => (isSoma(forest, neighbours, widest) ? widest : (ends.get(tree) ?? widest)))
    .sort((a, b) => radii[b] - radii[a]);
}
