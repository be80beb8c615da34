import { quantile } from '../../core/quantile.ts';
import type { Diverging } from '../../geometry/attribute.ts';
import type { Plot } from '../../geometry/plot.ts';
import type { DistanceTally } from './tally.ts';

const BARS = 61;
/** The colours and the histogram span this fraction of the distances, so that a few outliers do not flatten them. */
const SPANNED = 0.995;
/** With a tolerance, the colours reach at least and at most so many times as far. */
const [LEAST_TOLERANCES, MOST_TOLERANCES] = [2, 40];

export interface DeviationOptions {
  signed?: boolean;
  tolerance?: number;
}

/** The span of a comparison's colours, and its histogram. */
export function summarize(
  tally: DistanceTally,
  { signed, tolerance }: DeviationOptions,
  counted: 'Points' | 'Area',
): { diverging?: Diverging; plots: Plot[] } {
  const usual = quantile(tally.kept.map(Math.abs), SPANNED) || tally.greatest || 1;
  const reach = tolerance
    ? Math.min(MOST_TOLERANCES * tolerance, Math.max(LEAST_TOLERANCES * tolerance, usual))
    : usual;
  const low = signed ? -reach : 0;
  const width = (reach - low) / BARS;
  const bars = new Array<number>(BARS).fill(0);
  for (const distance of tally.kept)
    bars[Math.max(0, Math.min(BARS - 1, Math.floor((distance - low) / width)))] += 1 / tally.kept.length;
  return {
    diverging: signed || tolerance ? { reach: Number(reach.toPrecision(2)), tolerance } : undefined,
    plots: [
      {
        title: 'Distances',
        x: { label: 'Distance', dimension: 'length' },
        y: { label: counted, dimension: 'fraction' },
        series: [{ name: counted, style: 'bars', x: bars.map((_, bar) => low + (bar + 0.5) * width), y: bars }],
        ...(tolerance && { band: [signed ? -tolerance : 0, tolerance] }),
      },
    ],
  };
}
