import type { Advance } from '../spatial/nearest-triangles.ts';
import { startEditing } from './editing.ts';
import { HeapTree } from './heap-tree.ts';
import type { Prepared } from './prepare.ts';
import { AreaSampler } from './sampler.ts';
import { at, type DecimateSpace } from './space.ts';
import type { Reduced } from './uncrossed.ts';
import { packed, remainsOf, type WorkMesh } from './work-mesh.ts';

/** Above this many triangles, measuring every one both ways would take about as long as all the collapses. */
export const MAX_POLISHED_TRIANGLES = 40_000;
/** A mesh on the way stands in for the original if it has so many triangles, and so many times the result's. */
const STAND_IN = { triangles: 50_000, factor: 5 };
/** The original is measured at its vertices, and as densely as so many points would be. */
const POINTS = { each: 6, least: 6000 };
/** A mesh with at most so many triangles has large ones, and each is probed at more places. */
const PROBES = { coarse: 7, fine: 16, mostFineTriangles: 2000 };
/** Work stops once the largest error is this many times the mean, since the mean then rises faster than it falls. */
const EVEN_ERROR = 3.5;
/** A triangle within this fraction of that error serves as well as the nearest. */
const NEAR_ENOUGH = 0.5;
/** In distances from a point to a triangle: so many for each of the original's triangles, within limits. */
const WORK = { each: 10, least: 1e6, most: 4e6 };
/** Errors under this, in working units, are float32 rounding. */
const ROUNDING = 1e-3;
const TRIANGLES_PER_RANGE = 512;

/**
 * Measures a reduced mesh against the original both ways, and lowers its largest error by local edits; see
 * polish.as.ts. It ends when nothing helps, or after a bounded amount of work.
 */
export async function polish(
  space: DecimateSpace,
  reduced: Reduced,
  prepared: Prepared,
  target: number,
  advance: Advance,
): Promise<Reduced> {
  const { simd } = space;
  const { mesh } = reduced;
  const count = mesh.indices.length / 3;
  if (count > MAX_POLISHED_TRIANGLES || count === prepared.work.indices.length / 3) return reduced;
  const reference =
    reduced.stages.findLast(
      ({ indices }) => indices.length / 3 >= Math.max(STAND_IN.triangles, STAND_IN.factor * count),
    ) ?? prepared.work;
  return space.scoped(async () => {
    await advance(0);
    const original = new HeapTree(space, reference);
    const points = await pointsOn(
      space,
      reference,
      prepared.sampler.area / Math.max(POINTS.least, POINTS.each * count),
    );
    const extra = 256 + Math.ceil(count / 2);
    const { copy, tree } = await startEditing(space, mesh, extra);
    const [nearest, hints] = [
      space.room(Uint32Array, points.length / 3),
      space.room(Uint32Array, copy.positions.length / 3),
    ];
    const goodError = Math.max(ROUNDING, EVEN_ERROR * reduced.mean);
    await tree.findNearest(points, nearest, NEAR_ENOUGH * goodError);
    await original.findNearest(copy.positions.subarray(0, mesh.positions.length), hints, NEAR_ENOUGH * goodError);

    // The search for the worst triangle reads four at a time.
    const [errors, stuck] = [
      space.filled(Float32Array, count + extra + 3),
      space.filled(Int32Array, count + extra + 3),
    ];
    space.bind({
      ...{ original: original.record, points, hints, errors, stuck, goodError, nextSpare: 0, spareCount: 0 },
      firstPoints: space.filled(Int32Array, count + extra, 255),
      nextPoints: space.room(Int32Array, nearest.length),
      facings: space.filled(Float32Array, count + extra),
      spares: space.room(Uint32Array, 4 * hints.length),
      probeCount: count > PROBES.mostFineTriangles ? PROBES.coarse : PROBES.fine,
      mostTriangles: Math.max(target, count),
      mayCollapse: mesh.channelCount === 0 && !mesh.wedges,
    });
    simd.listPoints(0, nearest.length, at(nearest));
    await advance(0.2);
    await space.inParallel('measureTriangles', count, TRIANGLES_PER_RANGE, goodError);
    const work = Math.min(WORK.most, Math.max(WORK.least, (WORK.each * prepared.work.indices.length) / 3));
    const start = simd.polishWork();
    while (simd.polishWork() - start < work && simd.polishWorst())
      await advance(0.4 + (0.6 * (simd.polishWork() - start)) / work);
    simd.refill(count);

    // A new vertex's search for its attributes starts at a corner of the original's triangle under it.
    const sources = new Uint32Array(hints.length);
    sources.set(mesh.sources ?? []);
    for (let vertex = mesh.positions.length / 3; vertex < space.read('usedVertices'); vertex++) {
      const corner = reference.indices[3 * hints[vertex]];
      sources[vertex] = reference.sources?.[corner] ?? corner;
    }
    const largest = errors.reduce((most, value) => Math.max(most, value));
    return { ...reduced, mesh: packed(space, { ...remainsOf(space, copy), sources }), largest };
  });
}

/** The vertices, and samples that each stand for `areaEach` on the triangles that are larger than that. */
async function pointsOn(space: DecimateSpace, mesh: WorkMesh, areaEach: number): Promise<Float32Array> {
  const { positions } = mesh.sources ? mesh : packed(space, mesh);
  const sampler = await AreaSampler.of(space, mesh, areaEach);
  const points = space.copy(positions, 3 * Math.ceil(sampler.area / areaEach || 0));
  await sampler.place(points.subarray(positions.length));
  return points;
}
