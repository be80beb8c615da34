import { lengthUnitOf } from '../coordinate-system.ts';
import type { Frame, Units } from '../frame.ts';
import { rotationOfDegrees, type Similarity } from './similarity.ts';

/** The part of a frame that a scale and a quarter turn can change. */
export type Convention = Pick<Frame, 'units' | 'up' | 'crs'>;

/** Whole numbers, so that the usual ratios come out exact. */
const MICROMETRES: Record<Exclude<Units, 'unknown'>, number> = {
  mm: 1000,
  cm: 10_000,
  m: 1_000_000,
  in: 25_400,
  ft: 304_800,
};

/** Two millionths longer than the foot, which is a yard and more at state plane coordinates. */
const US_SURVEY_FOOT = 1_200_000_000 / 3937;

function micrometresIn(units: Exclude<Units, 'unknown'>, { crs }: Convention): number {
  return units === 'ft' && crs && /US|survey/.test(lengthUnitOf(crs) ?? '') ? US_SURVEY_FOOT : MICROMETRES[units];
}

/** Undefined where nothing changes. Unknown units are never scaled. */
export function motionBetween(from: Convention, to: Convention): Similarity | undefined {
  const scale =
    from.units === 'unknown' || to.units === 'unknown' || from.units === to.units
      ? 1
      : micrometresIn(from.units, from) / micrometresIn(to.units, to);
  if (scale === 1 && from.up === to.up) return undefined;
  const tilt = from.up === to.up ? 0 : to.up === 'z' ? 90 : -90;
  return { rotation: rotationOfDegrees([tilt, 0, 0]), scale, shift: [0, 0, 0] };
}

/** What brings one model to lie by another. Only what both frames know counts: the rest is taken as it is. */
export function motionIntoFrame(from: Frame, to: Frame): Similarity | undefined {
  if (from.units === 'unknown' || to.units === 'unknown') return undefined;
  return motionBetween(from, from.isUpGuessed || to.isUpGuessed ? { ...to, up: from.up } : to);
}
