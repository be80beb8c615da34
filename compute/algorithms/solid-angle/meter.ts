import type { Job } from '../../core/job.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { type LoopOptions, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { CpuView, type Measure } from './cpu.ts';
import { GpuViews } from './gpu.ts';
import { MEASURE_EYES } from './measure-eyes.loop.ts';
import type { Subject } from './subject.ts';

export type { Measure } from './cpu.ts';
export { loadSubject, type Subject, subjectOf } from './subject.ts';

const BATCH_EYES = 2 ** 16;
const EDGES_PER_RANGE = 2 ** 17;
/** In working units. Nearer the origin float32 has no axis to look along, and farther off its squares overflow. */
const [NEAREST_EYE, FARTHEST_EYE] = [1e-6, 1e5];
const STAND_IN_EYE = [0, 0, 2];

/**
 * Measures the solid angle of one mesh from many eyes, which are relative to the mesh's origin. Each eye finds the
 * silhouette's arcs and sums the area that they leave covered, at a cost that follows those arcs and their overlaps.
 */
export class SolidAngleMeter {
  evaluations = 0;
  /** Those that were made, or made again, on the CPU. */
  float64Evaluations = 0;
  private readonly gpu: GpuViews | undefined;

  constructor(
    private readonly job: Job,
    session: GpuSession | undefined,
    readonly subject: Subject,
    private readonly kind: Measure = 'covered',
  ) {
    if (session && kind === 'covered' && GpuViews.fits(job, session, subject))
      this.gpu = new GpuViews(job, session, subject);
  }

  /** `done` and `span` say where this lies within the stage. */
  async measure(eyes: ArrayLike<number>, stage: string, done = 0, span = 1): Promise<Float64Array> {
    const angles = new Float64Array(eyes.length / 3).fill(-1);
    for (let first = 0; first < angles.length; first += BATCH_EYES) {
      const batch = angles.subarray(first, first + BATCH_EYES);
      const doneAt = (fraction: number): number => done + (span * (first + fraction * batch.length)) / angles.length;
      if (this.gpu)
        await this.measureOnGpu(this.gpu, eyes, first, batch, (part) => this.job.advance(stage, doneAt(part)));
      await this.measureOnCpu(eyes, first, batch, { stage, progress: [doneAt(this.gpu ? 1 : 0), doneAt(1)] });
    }
    this.evaluations += angles.length;
    return angles;
  }

  /** Two unit directions for each arc of the mesh's outline. */
  async outlineFrom(eye: Vec3): Promise<number[]> {
    const { subject } = this;
    return (await CpuView.of(subject)).outlineDirections(
      vec3((axis) => (eye[axis] - subject.workingOrigin[axis]) / subject.radius),
    );
  }

  release(): void {
    this.gpu?.release();
  }

  /** Those that have no angle yet. */
  private async measureOnCpu(
    all: ArrayLike<number>,
    first: number,
    batch: Float64Array,
    options: LoopOptions,
  ): Promise<void> {
    const wanted = [...batch.keys()].filter((at) => !(batch[at] >= 0));
    const [eyes, angles] = [sharedArray(Float64Array, 3 * wanted.length), sharedArray(Float64Array, wanted.length)];
    const { job, subject, kind: measure } = this;
    for (let index = 0; index < wanted.length; index++) {
      for (let axis = 0; axis < 3; axis++)
        eyes[3 * index + axis] =
          (all[3 * (first + wanted[index]) + axis] - subject.workingOrigin[axis]) / subject.radius;
    }
    const grain = Math.ceil(EDGES_PER_RANGE / Math.max(256, subject.edges.length / 4));
    await parallelFor(job, MEASURE_EYES, wanted.length, { subject, measure, eyes, angles }, { ...options, grain });
    for (let index = 0; index < wanted.length; index++) batch[wanted[index]] = angles[index];
    this.float64Evaluations += wanted.length;
  }

  private async measureOnGpu(
    gpu: GpuViews,
    eyes: ArrayLike<number>,
    first: number,
    angles: Float64Array,
    advance: Advance,
  ): Promise<void> {
    const { workingOrigin, radius } = this.subject;
    const working = new Float32Array(3 * angles.length);
    const unfit: number[] = [];
    for (let at = 0; at < working.length; at += 3) {
      let size = 0;
      for (let axis = 0; axis < 3; axis++) {
        working[at + axis] = (eyes[3 * first + at + axis] - workingOrigin[axis]) / radius;
        size += Math.abs(working[at + axis]);
      }
      if (size > NEAREST_EYE && size < FARTHEST_EYE) continue;
      working.set(STAND_IN_EYE, at);
      unfit.push(at / 3);
    }
    angles.set(await gpu.measure(working, advance));
    for (const eye of unfit) angles[eye] = -1;
  }
}
