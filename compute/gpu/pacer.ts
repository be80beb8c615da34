/** Long enough to hide the cost of a submission; short enough for the viewport, cancel and the watchdog. */
const TARGET_MS = 40;
const MAX_GROWTH = 4;
const NOISE = 1.5;

/** Chooses how many items go in the next submission, from how long the last ones took. */
export class Pacer {
  /** Whether it has timed a submission. */
  isTuned = false;
  /** The submission that the next of twice or half its size is set against, to find the latency. */
  private reference: { items: number; milliseconds: number } | undefined;
  /** The last two estimates. One alone may come of items that cost more than others. */
  private latencies = [0, 0];

  constructor(
    public batch: number,
    private readonly maxBatch: number,
  ) {}

  /** A time that is not exact is only an upper bound, and so no reason to slow down. */
  record(items: number, milliseconds: number, isExact = true): void {
    this.isTuned = true;
    if (isExact) this.estimateLatency(items, milliseconds);
    // Smaller batches do not shorten a latency, so at least as long again goes to work.
    const target = Math.max(TARGET_MS, 2 * Math.min(...this.latencies));
    if (!isExact && milliseconds > target) return;
    // A short last batch is mostly overhead, so it is believed only when it was too slow.
    if (items < this.batch / MAX_GROWTH && milliseconds < target) return;
    const fitting = items * Math.min(MAX_GROWTH, target / milliseconds);
    this.batch = Math.min(this.maxBatch, Math.ceil(Math.max(fitting, this.batch / MAX_GROWTH)));
  }

  /** The latency is the time that a line through two submissions gives for no items. */
  private estimateLatency(items: number, milliseconds: number): void {
    const { reference = { items, milliseconds: Number.NaN } } = this;
    const [more, longer] = [items / reference.items, milliseconds / reference.milliseconds];
    // No latency explains a time that changed against the count, or by more than it. The items' cost has changed.
    const isAlike = longer > Math.min(1, more) / NOISE && longer < Math.max(1, more) * NOISE;
    this.latencies = this.latencies.map((latency) => Math.min(latency, milliseconds));
    if (isAlike && more > 0.5 && more < 2) return;
    this.reference = { items, milliseconds };
    if (!isAlike) return;
    const perItem = (milliseconds - reference.milliseconds) / (items - reference.items);
    this.latencies = [
      this.latencies[1],
      Math.min(milliseconds - perItem * items, milliseconds, reference.milliseconds),
    ];
  }
}
