import { type Frame, MICROMETRES } from '../frame.ts';
import { rotationOfDegrees, type Similarity } from './similarity.ts';

/** The part of a frame that a scale and a quarter turn can change. */
export type Convention = Pick<Frame, 'units' | 'up'>;

/** Undefined where nothing changes. Unknown units are never scaled. */
export function motionBetween(from: Convention, to: Convention): Similarity | undefined {
  const scale =
    from.units === 'unknown' || to.units === 'unknown' || from.units === to.units
      ? 1
      : MICROMETRES[from.units] / MICROMETRES[to.units];
  if (scale === 1 && from.up === to.up) return undefined;
  const tilt = from.up === to.up ? 0 : to.up === 'z' ? 90 : -90;
  return { rotation: rotationOfDegrees([tilt, 0, 0]), scale, shift: [0, 0, 0] };
}

/** What brings one model to lie by another. Only what both frames know counts: the rest is taken as it is. */
export function motionIntoFrame(from: Frame, to: Frame): Similarity | undefined {
  if (from.units === 'unknown' || to.units === 'unknown') return undefined;
  return motionBetween(from, from.isUpGuessed || to.isUpGuessed ? { ...to, up: from.up } : to);
}
