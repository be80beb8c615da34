import type { Model, Units } from '../layer.ts';
import { rotationOfDegrees, type Similarity } from './similarity.ts';

/** What coordinates mean. */
export type Convention = Pick<Model, 'units' | 'up'>;

/** Whole numbers, so that the usual ratios come out exact. */
const MICROMETRES: Record<Exclude<Units, 'unknown'>, number> = {
  mm: 1000,
  cm: 10_000,
  m: 1_000_000,
  in: 25_400,
  ft: 304_800,
};

/** Undefined where nothing changes. Unknown units are never scaled. */
export function motionBetween(from: Convention, to: Convention): Similarity | undefined {
  const scale =
    from.units === 'unknown' || to.units === 'unknown' ? 1 : MICROMETRES[from.units] / MICROMETRES[to.units];
  if (scale === 1 && from.up === to.up) return undefined;
  const tilt = from.up === to.up ? 0 : to.up === 'z' ? 90 : -90;
  return { rotation: rotationOfDegrees([tilt, 0, 0]), scale, shift: [0, 0, 0] };
}
