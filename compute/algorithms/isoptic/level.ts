import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext } from '../context.ts';
import { type Measure, SolidAngleMeter, type Subject } from '../solid-angle/meter.ts';

const USUAL_TOLERANCE = 2e-3;
/** Of the tolerance. The rest is left for the error of float32. */
const AIM = 0.9;
/** The finest tolerance, for angles up to one steradian as a fraction of them, that leaves enough for that. */
const FLOAT32_TOLERANCE = 2e-4;

export interface Goal {
  angle: number;
  tolerance: number;
  measure: Measure;
}

export function goalOf(angle: number, tolerance: number | undefined, measure: Measure): Goal {
  const usual = Math.min(USUAL_TOLERANCE, angle / 200);
  return { angle, tolerance: Math.min(tolerance ?? usual, angle / 4), measure };
}

/** A ball of radius r fills 2π(1 - cos θ) from the distance r / sin θ, and nothing inside it fills more. */
export function searchRadius(radius: number, angle: number): number {
  const capHeight = angle / (2 * Math.PI);
  const reach = radius / Math.sqrt(capHeight * (2 - capHeight));
  if (!(reach < MAX_COORDINATE / 4))
    throw new UsageError(`a solid angle of ${rounded(angle)} is seen only from too far off`);
  return reach;
}

/**
 * The solid angle as a gap: zero on the isoptic surface, negative inside it, and growing much like the distance, so
 * that it interpolates well.
 */
export class AngleGap {
  readonly job: Job;
  readonly meter: SolidAngleMeter;
  readonly centre: Vec3;
  /** The surface lies within this distance of `centre`. */
  readonly reach: number;
  private readonly leastGap: number;
  private readonly greatestGap: number;

  constructor(
    { job, gpu }: ComputeContext,
    subject: Subject,
    readonly goal: Goal,
  ) {
    const { angle, tolerance, measure } = goal;
    const suitsFloat32 = tolerance >= FLOAT32_TOLERANCE * Math.min(1, angle);
    this.job = job;
    this.centre = subject.centre;
    this.reach = searchRadius(subject.radius, angle);
    this.meter = new SolidAngleMeter(job, suitsFloat32 ? gpu : undefined, subject, measure);
    this.leastGap = this.gapOf(angle + AIM * tolerance);
    this.greatestGap = this.gapOf(angle - AIM * tolerance);
  }

  async gapsAt(points: ArrayLike<number>, stage: string, done = 0, span = 1): Promise<Float64Array> {
    const gaps = await this.meter.measure(points, stage, done, span);
    for (let at = 0; at < gaps.length; at++) gaps[at] = this.gapOf(gaps[at]);
    return gaps;
  }

  accepts(gap: number): boolean {
    return gap >= this.leastGap && gap <= this.greatestGap;
  }

  private gapOf(angle: number): number {
    return Math.sqrt(1.1 / (angle / this.goal.angle + 0.1)) - 1;
  }
}
