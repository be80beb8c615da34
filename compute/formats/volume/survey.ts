import type { Job } from '../../core/job.ts';
import { isFloat } from '../../core/scalars.ts';
import { MAX_LABEL } from '../../geometry/voxel-grid.ts';
import { RowSample } from './grey-or-labels.ts';
import { PlaneReader, type VolumeFile } from './volume.ts';

/** How far float32 arithmetic may have taken a label from its whole number, for each unit of its size. */
const FLOAT_NOISE = 1e-6;

/** Finds whether the values of a volume of one layer are labels, after scaling. It stops at the first that is none. */
export class LabelCheck {
  private readonly isPresent = new Uint8Array(MAX_LABEL + 1);
  private readonly sample: RowSample;
  private readonly scale: number;
  private readonly offset: number;
  /** Some writers spread labels over the whole range of an integer type, which leaves each up to half a step out. */
  private readonly tolerance: number;
  private fitsLabels = true;
  private hasNaN = false;
  private hasFractions = false;

  private constructor({ sizes, scaling, type }: VolumeFile) {
    this.sample = new RowSample(sizes);
    this.scale = scaling?.scale ?? 1;
    this.offset = scaling?.offset ?? 0;
    const step = Math.abs(this.scale);
    this.tolerance = FLOAT_NOISE * (1 + Math.abs(this.offset)) + (step < 0.5 && !isFloat(type) ? step / 2 : 0);
  }

  static async of(job: Job, volume: VolumeFile): Promise<LabelCheck> {
    const [survey, planes] = [new LabelCheck(volume), new PlaneReader(volume)];
    const [, rows, depth] = volume.sizes;
    const zero = new Float64Array(1);
    for (let plane = 0; plane < depth && survey.fitsLabels; plane++) {
      await job.advance('Examining', plane / depth);
      await planes.load(plane);
      for (let row = 0; row < rows; row++) {
        if (survey.offset === 0 && planes.isBlank(row)) survey.add(zero);
        else {
          const stored = planes.rowAt(row);
          survey.add(stored);
          survey.sample.offer(row + rows * plane, stored, survey.scale, survey.offset);
        }
      }
    }
    return survey;
  }

  /** Whether NaN takes the place of zero as the background. */
  get isEmptyNaN(): boolean {
    return this.hasNaN && !this.isPresent[0];
  }

  /** Those above zero that occur; undefined for a volume of grey values. */
  labels(isDeclared: boolean): number[] | undefined {
    const present = [...this.isPresent.keys()].filter((label) => label > 0 && this.isPresent[label]);
    if (!this.fitsLabels || (present.length === 0 && this.hasFractions)) return undefined;
    // Labels have one background, and would lose the difference between zero and NaN.
    return isDeclared || !((this.hasNaN && this.isPresent[0]) || this.sample.looksGrey(present)) ? present : undefined;
  }

  private add(row: Float64Array): void {
    const { scale, offset, tolerance } = this;
    let previous = Number.NaN;
    for (let at = 0; at < row.length; at++) {
      if (row[at] === previous) continue;
      previous = row[at];
      const value = previous * scale + offset;
      const label = Math.floor(value + 0.5);
      if ((label & MAX_LABEL) === label && Math.abs(value - label) <= tolerance + FLOAT_NOISE * label) {
        this.isPresent[label] = 1;
        if (value !== label) this.hasFractions = true;
      } else if (Number.isNaN(value)) this.hasNaN = true;
      else this.fitsLabels = false;
    }
  }
}
