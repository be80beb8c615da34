import type { Surface } from '../../geometry/distance/closest-point.ts';
import { HeapTree, surfaceRecord } from './heap-tree.ts';
import { at, type DecimateSpace } from './space.ts';

const PAIRS_PER_RANGE = 1024;

/**
 * The pairs of a reduced mesh's triangles that cross, less those that it inherited: where a crossing of the original is
 * within `reach` of both. Only the original's triangles near the pairs are searched, after one pass over the rest.
 */
export function newCrossings(
  space: DecimateSpace,
  reduced: HeapTree,
  original: Surface,
  reach: number,
): Promise<Uint32Array> {
  return space.scoped(async () => {
    const pairs = await reduced.crossingPairs();
    if (pairs.length === 0) return pairs;
    const { numbers, firsts } = space.renumbered(pairs, reduced.order.length);
    const crossed = treeOfSome(space, reduced.surface, space.gathered(pairs, 1, firsts));
    const triangles = await trianglesNear(space, original, crossed, reach);
    if (triangles.length === 0) return pairs;
    const near = treeOfSome(space, original, triangles);
    const inherited = space.copy(await near.crossingPairs());
    const excused = space.filled(Int32Array, firsts.length);
    await space.inTurn(inherited.length / 2, PAIRS_PER_RANGE, (first, end) =>
      space.simd.markNearPairs(first, end, at(near.record), at(inherited), at(crossed.record), reach, at(excused)),
    );
    return pairs.filter((_, place) => !excused[numbers[place]] || !excused[numbers[place ^ 1]]);
  });
}

function treeOfSome(space: DecimateSpace, { positions, indices }: Surface, triangles: Uint32Array): HeapTree {
  return new HeapTree(space, { positions, indices: space.gathered(indices, 3, triangles) }, 0, 'pairs');
}

function trianglesNear(space: DecimateSpace, surface: Surface, tree: HeapTree, reach: number): Promise<Uint32Array> {
  return space.scoped(async () => {
    const [record, found] = [surfaceRecord(space, surface), space.room(Uint32Array, surface.indices.length / 3)];
    return space.listed(found, 'listNear', at(record), at(tree.record), reach, at(found));
  });
}
