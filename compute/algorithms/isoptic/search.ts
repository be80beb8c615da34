import { UsageError } from '../../core/errors.ts';
import { rounded } from '../../core/wording.ts';
import { type Extraction, extractSurface } from './extract.ts';
import { Lattice, MAX_CELLS } from './lattice.ts';
import type { AngleGap } from './level.ts';
import { searchByRays } from './rays.ts';
import { LATTICE_SEARCHES, measureCoarsest, objectSamples } from './searches.ts';

export type Search = keyof typeof LATTICE_SEARCHES | 'rays';

export interface Found extends Extraction {
  /** Whether some of the object is not inside it. */
  leavesObjectOut: boolean;
}

export function checkStep(step: number, reach: number): void {
  const finest = (2 * reach) / MAX_CELLS;
  if (step < finest || step > reach)
    throw new UsageError(
      `the step must be from ${rounded(1.01 * finest, 3)} to ${rounded(0.99 * reach, 3)} for this object and angle`,
    );
}

export async function searchSurface(level: AngleGap, search: Search, step: number): Promise<Found> {
  if (search === 'rays') return { ...(await searchByRays(level, step)), leavesObjectOut: false };
  const lattice = new Lattice(level, step);
  await measureCoarsest(lattice);
  const surface = await extractSurface(lattice, await LATTICE_SEARCHES[search](lattice));
  const samples = objectSamples(lattice);
  let leavesObjectOut = false;
  for (let sample = 0; 3 * sample < samples.length && !leavesObjectOut; sample++) {
    const cell = lattice.cellRound(samples, sample, 1);
    leavesObjectOut = lattice.isMeasured(cell) && lattice.gap(cell) >= 0;
  }
  return { ...surface, leavesObjectOut };
}
