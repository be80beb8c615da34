import { StageClock } from '../../core/stage-clock.ts';
import { transformed } from '../../geometry/bounds.ts';
import { loadMeshShape, type MeshData } from '../../geometry/mesh.ts';
import { subtract } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import { decimateMesh } from '../decimate/decimate.ts';
import { type Subject, subjectOf } from '../solid-angle/meter.ts';
import type { AngleGap } from './level.ts';

const FIRST_TRIANGLES = 4000;
/** A smaller saving is not worth the decimation. */
const LEAST_REDUCTION = 3;
/** Of the tolerance: for a stand-in's error at the probes, and for placing vertices round it. The rest is in reserve. */
export const [STAND_IN_FRACTION, PLACING_FRACTION] = [0.4, 0.3];

/** A copy needs about this many triangles for each part, handle or hole that it is to keep. */
const TRIANGLES_PER_FEATURE = 16;

export function isDense({ triangleCount }: MeshData): boolean {
  return triangleCount >= LEAST_REDUCTION * FIRST_TRIANGLES;
}

/** Whether a copy that is small enough to be of use would have to lose parts, handles or holes. */
export function isIntricate({ surface, eulerNumber }: Subject): boolean {
  return surface.indices.length / 3 < LEAST_REDUCTION * TRIANGLES_PER_FEATURE * Math.abs(eulerNumber);
}

/** Reduced copies of a mesh, in its coordinates. Each size is made once, however many angles use it. */
export class StandIns {
  private readonly made = new Map<number, Subject>();

  constructor(
    private readonly context: ComputeContext,
    private readonly mesh: MeshData,
  ) {}

  smallest(): Promise<Subject> {
    return this.withTriangles(FIRST_TRIANGLES);
  }

  /** The smallest that was tried and is good enough by `errorOf`, which gives a fraction of the error allowed. */
  async choose(errorOf: (standIn: Subject) => Promise<number>): Promise<Subject | undefined> {
    for (let triangles = FIRST_TRIANGLES; LEAST_REDUCTION * triangles <= this.mesh.triangleCount; ) {
      const standIn = await this.withTriangles(triangles);
      const error = await errorOf(standIn);
      if (error <= 1) return standIn;
      // The error falls about as the triangles grow.
      triangles *= 2 ** Math.ceil(Math.log2(error));
    }
    return undefined;
  }

  private async withTriangles(triangles: number): Promise<Subject> {
    const { context, made } = this;
    const subject = made.get(triangles) ?? (await context.clock.time('decimate', () => this.reduce(triangles)));
    made.set(triangles, subject);
    return subject;
  }

  private async reduce(triangles: number): Promise<Subject> {
    const { context, mesh } = this;
    const { job } = context;
    const warned = job.warnings.length;
    const { data } = await decimateMesh({ ...context, clock: new StageClock() }, mesh, { triangles, shapeOnly: true });
    // That it stopped short of the count is no concern of the user's.
    job.warnings.length = warned;
    const reduced = await loadMeshShape(job.store, data);
    const positions = transformed(reduced.positions, 1, subtract(reduced.origin, mesh.origin));
    return subjectOf(job, { ...reduced, origin: mesh.origin, positions });
  }
}

export function anglesAt({ meter }: AngleGap, points: ArrayLike<number>): Promise<Float64Array> {
  return meter.measure(points, 'Checking against the original');
}
