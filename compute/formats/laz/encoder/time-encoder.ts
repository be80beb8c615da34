import { SymbolModel } from '../models.ts';
import type { ArithmeticEncoder } from './arithmetic-encoder.ts';
import { IntegerEncoder } from './integer-encoder.ts';

const SEQUENCES = 4;
const MOST_STEPS = 500;
const MOST_STEPS_BACK = 10;
/** The first symbol that is not a number of steps. */
const AFTER_STEPS = MOST_STEPS + MOST_STEPS_BACK + 1;
/** After this many gaps that are nothing like a sequence's step, the last becomes its step. */
const MAX_MISSES = 4;
const FAR = 2 ** 31;

/**
 * GPS times, whose bits are taken as 64-bit integers. It follows four sequences, such as interleaved flight lines, and
 * writes each time as about a whole number of its sequence's steps.
 */
export class TimeEncoder {
  /** For each sequence, the low and the high word of its last time. */
  private readonly times = new Int32Array(2 * SEQUENCES);
  private readonly steps = new Int32Array(SEQUENCES);
  private readonly misses = new Uint8Array(SEQUENCES);
  private current = 0;
  private newest = 0;
  private readonly withoutStep: SymbolModel;
  private readonly withStep: SymbolModel;
  private readonly gaps: IntegerEncoder;

  /** `repeatSymbols` is 1 where a repeated time is written here, and 0 where the point's own flags say so. */
  constructor(
    private readonly records: DataView,
    private readonly stream: ArithmeticEncoder,
    first: number,
    private readonly repeatSymbols: 0 | 1,
  ) {
    this.withoutStep = new SymbolModel(repeatSymbols + 1 + SEQUENCES);
    this.withStep = new SymbolModel(AFTER_STEPS + repeatSymbols + SEQUENCES);
    this.gaps = new IntegerEncoder(stream, 32, 9);
    this.times.set([records.getInt32(first, true), records.getInt32(first + 4, true)]);
  }

  write(at: number): void {
    const { stream, times, current, repeatSymbols } = this;
    const low = this.records.getInt32(at, true);
    const high = this.records.getInt32(at + 4, true);
    const hasStep = this.steps[current] !== 0;
    const model = hasStep ? this.withStep : this.withoutStep;
    const newSequence = repeatSymbols + (hasStep ? AFTER_STEPS : 1);
    let ahead = 0;
    while (ahead < SEQUENCES && !this.isNear((current + ahead) % SEQUENCES, low, high)) ahead++;

    if (ahead === SEQUENCES) {
      stream.symbol(model, newSequence);
      this.gaps.write(times[2 * current + 1], high, 8);
      stream.raw(32, low);
      this.current = this.newest = (this.newest + 1) % SEQUENCES;
      this.setStep(0);
    } else if (ahead > 0) {
      stream.symbol(model, newSequence + ahead);
      this.current = (current + ahead) % SEQUENCES;
      this.write(at);
    } else {
      const gap = (low - times[2 * current]) | 0;
      if (gap === 0 && repeatSymbols > 0) stream.symbol(model, hasStep ? AFTER_STEPS : 0);
      else if (hasStep) this.writeSteps(gap);
      else {
        stream.symbol(model, repeatSymbols);
        this.gaps.write(0, gap, 0);
        this.setStep(gap);
      }
    }
    times[2 * this.current] = low;
    times[2 * this.current + 1] = high;
  }

  /** Whether the gap from a sequence's last time fits in 32 bits. */
  private isNear(sequence: number, low: number, high: number): boolean {
    const { times } = this;
    const gap = (high - times[2 * sequence + 1]) * 2 ** 32 + ((low >>> 0) - (times[2 * sequence] >>> 0));
    return gap >= -FAR && gap < FAR;
  }

  private writeSteps(gap: number): void {
    const { current, misses } = this;
    const step = this.steps[current];
    const count = Math.max(-MOST_STEPS_BACK, Math.min(MOST_STEPS, Math.round(gap / step))) | 0;
    this.stream.symbol(this.withStep, count < 0 ? MOST_STEPS - count : count);
    this.gaps.write(Math.imul(count, step), gap, contextOf(count));
    if (count === 1) misses[current] = 0;
    else if ((count === 0 || count === MOST_STEPS || count === -MOST_STEPS_BACK) && ++misses[current] === MAX_MISSES)
      this.setStep(gap);
  }

  private setStep(step: number): void {
    this.steps[this.current] = step;
    this.misses[this.current] = 0;
  }
}

function contextOf(steps: number): number {
  if (steps > 0) return steps === 1 ? 1 : steps < 10 ? 2 : steps < MOST_STEPS ? 3 : 4;
  return steps === 0 ? 7 : steps > -MOST_STEPS_BACK ? 5 : 6;
}
