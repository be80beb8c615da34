import type { Advance } from '../spatial/nearest-triangles.ts';
import { HeapTree } from './heap-tree.ts';
import type { Prepared } from './prepare.ts';
import { at, type DecimateSpace, LIGHT_GRAIN } from './space.ts';
import { bindCopy, type WorkMesh } from './work-mesh.ts';

const SEARCHES = 2;
const STEPS_PER_SEARCH = 3;
const SAMPLES_PER_TRIANGLE = { least: 1, most: 14 };
const USUAL_SAMPLES = 70_000;
/** Above this many triangles, a second search costs more than it gains. */
const MAX_TRIANGLES_SEARCHED_AGAIN = 40_000;
const SAMPLES_OF_MEAN = 2048;
/** A triangle within this many times the mean distance serves as well as the nearest, which would share its nearest corners. */
const NEAR_ENOUGH = 2;
/** Nothing is gained on a mesh that is already exact to float32. */
const EXACT = 1e-4;
const PULL_WORDS = 12;
const ITEMS_PER_RANGE = 8192;

export interface Fitted {
  mesh: WorkMesh;
  /** Of the distances from the original's samples: the mean before the first step, and the largest before the last. */
  mean: number;
  largest: number;
}

/**
 * Moves the vertices of a reduced mesh to lower their mean distance from the original: reweighted least
 * squares over closest points. Quadrics know only planes, so they leave a bias that this removes.
 */
export function fitToSurface(
  space: DecimateSpace,
  mesh: WorkMesh,
  { sampler, tips }: Prepared,
  advance: Advance,
): Promise<Fitted> {
  const { simd } = space;
  const [triangles, vertices] = [mesh.indices.length / 3, mesh.positions.length / 3];
  const evenCount = Math.ceil(
    Math.max(SAMPLES_PER_TRIANGLE.least * triangles, Math.min(SAMPLES_PER_TRIANGLE.most * triangles, USUAL_SAMPLES)),
  );
  return space.scoped(async () => {
    if (!(sampler.area > 0)) return { mesh, mean: 0, largest: 0 };
    await advance(0);
    const points = space.room(Float32Array, 3 * evenCount + tips.length);
    await sampler.place(points.subarray(0, 3 * evenCount));
    points.set(tips, 3 * evenCount);
    const copy = await bindCopy(space, mesh);
    const tree = new HeapTree(space, copy);
    const nearest = space.room(Uint32Array, points.length / 3);
    const [firstPoints, waiting] = [space.room(Int32Array, triangles), space.room(Uint32Array, vertices)];
    const before = space.room(Float32Array, 3 * vertices);
    space.bind({
      ...{ points, evenCount, firstPoints, before },
      nextPoints: space.room(Int32Array, nearest.length),
      pulls: space.room(Float32Array, PULL_WORDS * triangles),
      firstNormals: space.room(Float32Array, 3 * triangles),
      flags: space.room(Uint8Array, vertices),
    });
    await space.inParallel('startFitTriangles', triangles, ITEMS_PER_RANGE);
    await space.inParallel('startFitVertices', vertices, ITEMS_PER_RANGE);

    const searches = triangles > MAX_TRIANGLES_SEARCHED_AGAIN ? 1 : SEARCHES;
    const mean = simd.meanDistanceTo(at(tree.record), Math.min(evenCount, SAMPLES_OF_MEAN));
    space.bind({ meanDistance: mean });
    let largest = 0;
    for (let round = 0; round < searches; round++) {
      if (round > 0) tree.fitBoxes();
      await tree.findNearest(points, nearest, NEAR_ENOUGH * mean, round > 0);
      firstPoints.fill(-1);
      await space.inTurn(nearest.length, LIGHT_GRAIN, (first, end) => simd.listPoints(first, end, at(nearest)));
      for (let step = 0; step < STEPS_PER_SEARCH; step++) {
        await advance((round + 0.6 + (0.4 * step) / STEPS_PER_SEARCH) / searches);
        largest = Math.max(...(await space.inParallel('gatherPulls', triangles, ITEMS_PER_RANGE)));
        if (mean < EXACT) return { mesh, mean, largest };
        simd.copyBytes(at(before), at(copy.positions), before.byteLength);
        await space.inParallel('moveVertices', vertices, ITEMS_PER_RANGE);
        await space.inParallel('markTurned', triangles, ITEMS_PER_RANGE);
        await space.inTurn(triangles, LIGHT_GRAIN, (first, end) => simd.undoTurned(first, end, at(waiting)));
      }
    }
    return { mesh: { ...mesh, positions: copy.positions.slice() }, mean, largest };
  });
}
