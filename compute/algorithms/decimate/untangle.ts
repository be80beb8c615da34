import type { Advance } from '../spatial/nearest-triangles.ts';
import { startEditing } from './editing.ts';
import { newCrossings } from './new-crossings.ts';
import type { DecimateSpace } from './space.ts';
import { packed, remainsOf, type WorkMesh } from './work-mesh.ts';

/** With more crossing pairs than this for each triangle, and more than a few, whole walls have met. */
const MAX_UNTANGLED = { fraction: 0.05, pairs: 24 };
/** The random moves that may be tried on one knot, and for each pair that there was. */
const SHAKES = { knot: 3000, pair: 100 };

export interface UntangleLimits {
  /** Where the vertices were before they were fitted. */
  earlier: Float32Array;
  /** How far an edit may move the surface. */
  reach: number;
  /** Collapses may bring the count down to this. */
  leastTriangles: number;
}

/**
 * Parts the pairs of triangles that cross where the original does not, by local edits; see untangle.as.ts. Undefined if
 * some are left. After the search, the cost is linear in the pairs.
 */
export function untangle(
  space: DecimateSpace,
  mesh: WorkMesh,
  original: WorkMesh,
  { earlier, reach, leastTriangles }: UntangleLimits,
  advance: Advance,
): Promise<WorkMesh | undefined> {
  return space.scoped(async () => {
    await advance(0);
    const { copy, tree } = await startEditing(space, mesh);
    const pairs = await newCrossings(space, tree, original, reach);
    const count = pairs.length / 2;
    if (count === 0) return mesh;
    if (count > Math.max(MAX_UNTANGLED.pairs, (MAX_UNTANGLED.fraction * mesh.indices.length) / 3)) return undefined;
    space.bind({
      reach,
      leastTriangles: Math.ceil(leastTriangles),
      earlier: space.inHeap(earlier),
      shakenFrom: space.filled(Float32Array, (4 * earlier.length) / 3),
      knotShakes: SHAKES.knot,
      shakesLeft: SHAKES.knot + SHAKES.pair * count,
    });
    for (let pair = 0; pair < count; pair++) {
      await advance(0.5 + (0.5 * pair) / count);
      if (!space.simd.untangleKnot(pairs[2 * pair], pairs[2 * pair + 1])) return undefined;
    }
    return packed(space, remainsOf(space, copy));
  });
}
