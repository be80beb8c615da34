import type { Job } from '../../core/job.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { GpuSession } from '../../gpu/session.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { CpuView } from './cpu.ts';
import { GpuViews } from './gpu.ts';
import type { Subject } from './subject.ts';

export { loadSubject, type Subject, subjectOf } from './subject.ts';

/** `covered` counts every direction that meets the mesh. `outer` counts the holes in its outline too. */
export type Measure = 'covered' | 'outer';

const BATCH_EYES = 2 ** 16;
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
  private readonly cpu: CpuView;
  private readonly gpu: GpuViews | undefined;

  constructor(
    job: Job,
    session: GpuSession | undefined,
    readonly subject: Subject,
    private readonly kind: Measure = 'covered',
  ) {
    this.cpu = new CpuView(subject);
    if (session && kind === 'covered' && GpuViews.fits(job, session, subject))
      this.gpu = new GpuViews(job, session, subject);
  }

  async measure(eyes: ArrayLike<number>, advance: Advance): Promise<Float64Array> {
    const angles = new Float64Array(eyes.length / 3).fill(-1);
    for (let first = 0; first < angles.length; first += BATCH_EYES) {
      const batch = angles.subarray(first, first + BATCH_EYES);
      const advanceInBatch: Advance = (fraction) => advance((first + fraction * batch.length) / angles.length);
      if (this.gpu) await this.measureOnGpu(this.gpu, eyes, first, batch, advanceInBatch);
      for (let at = 0; at < batch.length; at++) {
        if (batch[at] >= 0) continue;
        const view = this.cpu.lookFrom(this.working(eyes, first + at));
        batch[at] = Math.max(0, this.kind === 'outer' ? view.outerArea() : view.coveredArea());
        if (this.float64Evaluations++ % 16 === 0) await advanceInBatch(this.gpu ? 1 : at / batch.length);
      }
    }
    this.evaluations += angles.length;
    return angles;
  }

  /** Two unit directions for each arc of the mesh's outline. */
  outlineFrom(eye: Vec3): number[] {
    return this.cpu.lookFrom(this.working(eye, 0)).outlineDirections();
  }

  release(): void {
    this.gpu?.release();
  }

  private working(eyes: ArrayLike<number>, eye: number): Vec3 {
    const { workingOrigin, radius } = this.subject;
    return vec3((axis) => (eyes[3 * eye + axis] - workingOrigin[axis]) / radius);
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
