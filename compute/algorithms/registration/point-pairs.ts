import { UsageError } from '../../core/errors.ts';
import { moved, type Similarity } from '../../geometry/motion/similarity.ts';
import { length, subtract, vectorsIn } from '../../geometry/vector.ts';
import { fitSimilarity } from './fit-similarity.ts';

/** The motion that takes each x, y, z of `from` nearest to that of `to`. */
export function fitPairs(from: number[], to: number[], scales: boolean): Similarity {
  if (from.length !== to.length || from.length % 3 !== 0 || from.length < 9)
    throw new UsageError(`give three or more pairs of points: from has ${from.length} numbers and to has ${to.length}`);
  return fitSimilarity(vectorsIn(from), vectorsIn(to), scales);
}

/** How far a motion leaves each point from its partner. */
export function residualsOf(motion: Similarity, from: number[], to: number[]): number[] {
  const targets = vectorsIn(to);
  return vectorsIn(from).map((point, pair) => length(subtract(moved(motion, point), targets[pair])));
}
