/** Long enough to hide the cost of a submission; short enough for the viewport, cancel and the watchdog. */
const TARGET_MS = 40;
const MAX_GROWTH = 4;

/** Chooses how many items go in the next submission, from how long the last ones took. */
export class Pacer {
  /** Whether it has timed a submission. */
  isTuned = false;

  constructor(
    public batch: number,
    private readonly maxBatch: number,
  ) {}

  /** A time that is not exact is only an upper bound, and so no reason to slow down. */
  record(items: number, milliseconds: number, isExact = true): void {
    this.isTuned = true;
    if (!isExact && milliseconds > TARGET_MS) return;
    // A short last batch is mostly overhead, so it is believed only when it was too slow.
    if (items < this.batch / MAX_GROWTH && milliseconds < TARGET_MS) return;
    const fitting = items * Math.min(MAX_GROWTH, TARGET_MS / milliseconds);
    this.batch = Math.min(this.maxBatch, Math.ceil(Math.max(fitting, this.batch / MAX_GROWTH)));
  }
}
