import type { Surface } from '../../geometry/distance/closest-point.ts';
import { areasOf, sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { Bvh } from '../spatial/bvh.ts';
import { type Advance, NearestTriangles } from '../spatial/nearest-triangles.ts';
import { packed } from './batches.ts';
import type { WorkMesh } from './collapser.ts';
import { Deviation } from './deviation.ts';
import { EditableMesh } from './editable-mesh.ts';
import { polish } from './polish.ts';
import type { CollapseRun, Reduced } from './uncrossed.ts';

/** Above this many triangles, measuring every one both ways would take about as long as all the collapses. */
export const MAX_POLISHED_TRIANGLES = 40_000;
/** A mesh on the way stands in for the original if it has so many triangles, and so many times the result's. */
const STAND_IN = { triangles: 50_000, factor: 5 };
/** The original is measured at its vertices, and as densely as so many points would be. */
const POINTS = { each: 6, least: 6000 };
/** Work stops once the largest error is this many times the mean, since the mean then rises faster than it falls. */
const EVEN_ERROR = 3.5;
const WORK = 2e6;
/** Errors under this, in working units, are float32 rounding. */
const ROUNDING = 1e-3;

/** Lowers the largest error of reduced meshes, and measures it both ways. */
export class Polishing {
  private reference: { of: WorkMesh; bvh: Bvh; vertices: Float32Array } | undefined;

  constructor(private readonly run: CollapseRun) {}

  async polished(reduced: Reduced, target: number, advance: Advance): Promise<Reduced> {
    const { context, prepared, rules } = this.run;
    const count = reduced.mesh.indices.length / 3;
    if (count > MAX_POLISHED_TRIANGLES || count === prepared.work.indices.length / 3) return reduced;
    const standIn = reduced.stages.findLast(
      ({ indices }) => indices.length / 3 >= Math.max(STAND_IN.triangles, STAND_IN.factor * count),
    );
    const { bvh, vertices } = this.referenceFor(standIn ?? prepared.work);
    const points = withSamples(bvh.surface, vertices, Math.max(POINTS.least, POINTS.each * count));
    const mesh = { ...reduced.mesh, positions: reduced.mesh.positions.slice() };
    const search = new NearestTriangles(context.job, context.gpu, mesh);
    const nearest = await search.find(points, (fraction) => advance(0.2 * fraction));
    search.release();

    const editable = new EditableMesh(mesh, search.bvh, rules, 256 + Math.ceil(count / 2));
    const deviation = new Deviation(editable.surface, count, bvh, points, nearest);
    const error = Math.max(ROUNDING, EVEN_ERROR * reduced.mean);
    for (let triangle = 0; triangle < count; triangle++) {
      if (triangle % 256 === 0) await advance(0.2 + (0.2 * triangle) / count);
      deviation.measure(triangle, error);
    }
    const goal = {
      triangles: Math.max(target, count),
      mayCollapse: mesh.channelCount === 0 && !mesh.wedges,
      error,
      work: WORK,
    };
    await polish(editable, deviation, goal, (fraction) => advance(0.4 + 0.6 * fraction));
    const largest = deviation.errors.reduce((most, value) => Math.max(most, value));
    return { ...reduced, mesh: { ...mesh, ...editable.result() }, largest };
  }

  private referenceFor(mesh: WorkMesh): { bvh: Bvh; vertices: Float32Array } {
    if (this.reference?.of !== mesh)
      this.reference = { of: mesh, bvh: new Bvh(mesh), vertices: packed(mesh).positions };
    return this.reference;
  }
}

/** The vertices, and samples as dense as `wanted` over the whole surface would be, on the triangles too large for those. */
function withSamples(surface: Surface, vertices: Float32Array, wanted: number): Float32Array {
  const areas = areasOf(surface);
  const areaEach = areas.reduce((sum, area) => sum + area, 0) / wanted;
  let count = 0;
  for (let triangle = 0; triangle < areas.length; triangle++) {
    if (areas[triangle] < areaEach) areas[triangle] = 0;
    else count += areas[triangle] / areaEach;
  }
  const samples = sampleSurface(surface, Math.ceil(count || 0), areas).points;
  const points = new Float32Array(vertices.length + samples.length);
  points.set(vertices);
  points.set(samples, vertices.length);
  return points;
}
