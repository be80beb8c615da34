import { chainsOf, neighboursOf } from '../../../geometry/curve-graph.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { dot } from '../../../geometry/vector.ts';
import { CENTRE_BIT, STEPS } from '../neighbourhood.ts';
import type { SolidVoxels } from '../solid/volume.ts';

export interface Loops {
  /** Slots from junction to junction, or round a ring and back to its first. */
  chains: number[][];
  /** The kernel's voxels that are on no chain, each with a neighbour that is nearer to one. */
  strays: Map<number, number>;
}

type Edge = [low: number, high: number];

/** Between the kernel's voxels that touch, by their places in it; shortest first. */
function touchingPairs(volume: SolidVoxels, kernel: readonly number[]): Edge[] {
  const places = new Map(kernel.map((slot, place) => [slot, place]));
  const byLength: Edge[][] = [[], [], [], []];
  for (const [place, slot] of kernel.entries()) {
    for (let bit = 0; bit < CENTRE_BIT; bit++) {
      const other = places.get(volume.slotOf(volume.cells[slot] + volume.shared.offsets[bit]));
      if (other === undefined) continue;
      byLength[dot(STEPS[bit], STEPS[bit])].push(place < other ? [place, other] : [other, place]);
    }
  }
  return byLength.flat();
}

/**
 * A spanning forest, and one more edge for each tunnel. Three voxels that all touch make a cycle round nothing, so
 * each such triangle is an equation, modulo 2, between the edges outside the forest, and rules out one of them.
 */
function edgesOfTunnels(count: number, pairs: readonly Edge[]): Edge[] {
  const sets = new DisjointSets(count);
  const isSpare = pairs.map(([low, high]) => !sets.join(low, high));
  const higher = Array.from({ length: count }, () => new Map<number, number>());
  for (const [edge, [low, high]] of pairs.entries()) higher[low].set(high, edge);

  const equations = new Map<number, number[]>();
  for (const [first, [low, middle]] of pairs.entries()) {
    for (const [high, second] of higher[middle]) {
      const third = higher[low].get(high);
      if (third === undefined) continue;
      let terms = [first, second, third].filter((edge) => isSpare[edge]);
      while (terms.length > 0) {
        const longest = Math.max(...terms);
        const known = equations.get(longest);
        if (!known) equations.set(longest, terms);
        terms = known ? [...terms, ...known].filter((edge) => terms.includes(edge) !== known.includes(edge)) : [];
      }
    }
  }
  return pairs.filter((_, edge) => !equations.has(edge));
}

/** The kernel as curves with exactly one loop for each of the solid's tunnels. */
export function loopsOf(volume: SolidVoxels, kernel: readonly number[]): Loops {
  const edges = edgesOfTunnels(kernel.length, touchingPairs(volume, kernel));
  const neighbours = neighboursOf(kernel.length, edges.flat());
  const strays = new Map<number, number>();
  for (const start of kernel.keys()) {
    for (let place = start; neighbours[place].length === 1; ) {
      const other = neighbours[place].pop() as number;
      neighbours[other].splice(neighbours[other].indexOf(place), 1);
      strays.set(kernel[place], kernel[other]);
      place = other;
    }
  }
  return { chains: chainsOf(neighbours).map((chain) => chain.map((place) => kernel[place])), strays };
}
