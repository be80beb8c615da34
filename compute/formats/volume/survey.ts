import type { Job } from '../../core/job.ts';
import { MAX_LABEL } from '../../geometry/voxel-grid.ts';
import { PlaneReader, type Volume } from './volume.ts';

/** Whole numbers are grey values if there are more than this many, and most differ from their neighbours. */
const SURELY_LABELS = 32;

/** What the values of a volume of one layer come to, after scaling. */
export class Survey {
  least = Infinity;
  greatest = -Infinity;
  private readonly isPresent = new Uint8Array(MAX_LABEL + 1);
  private fitsLabels = true;
  private filled = 0;
  private changes = 0;

  static async of(job: Job, volume: Volume): Promise<Survey> {
    const [survey, planes] = [new Survey(), new PlaneReader(volume)];
    const { scale, offset } = volume.scaling ?? { scale: 1, offset: 0 };
    const zero = new Float64Array(1);
    for (let plane = 0; plane < volume.sizes[2]; plane++) {
      await job.advance('Examining', plane / volume.sizes[2]);
      await planes.load(plane);
      for (let row = 0; row < volume.sizes[1]; row++)
        survey.add(planes.isBlank(row) ? zero : planes.rowAt(row), scale, offset);
    }
    await volume.stream.verify?.();
    return survey;
  }

  /** Those above zero that occur; undefined for a volume of grey values. */
  labels(isDeclared: boolean): number[] | undefined {
    const present = [...this.isPresent.keys()].filter((label) => label > 0 && this.isPresent[label]);
    const isGrainy = present.length > SURELY_LABELS && this.changes > this.filled / 2;
    return this.fitsLabels && (isDeclared || !isGrainy) ? present : undefined;
  }

  private add(row: Float64Array, scale: number, offset: number): void {
    let [filled, previous] = [0, Number.NaN];
    for (let at = 0; at < row.length; at++) {
      const value = row[at] * scale + offset;
      if (value !== 0) filled++;
      if (value === previous || !Number.isFinite(value)) continue;
      previous = value;
      if (value !== 0) this.changes++;
      if (value < this.least) this.least = value;
      if (value > this.greatest) this.greatest = value;
      if ((value & MAX_LABEL) === value) this.isPresent[value] = 1;
      else this.fitsLabels = false;
    }
    this.filled += filled;
  }
}
