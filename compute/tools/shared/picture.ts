import { UsageError } from '../../core/errors.ts';
import { rounded } from '../../core/wording.ts';
import type { Parameter } from '../declaration.ts';
import { defineParameter, type ValuesOf } from '../define-tool.ts';

export const SHARE = defineParameter({
  name: 'share',
  label: 'Share of the picture',
  help: "The part of the lens's field of view that the object fills.",
  type: 'fraction',
  placeholder: 'SHARE',
  default: 0.25,
});

export const LENS = [
  {
    name: 'focalLength',
    label: 'Focal length (mm)',
    help: "The lens's real focal length.",
    type: 'number',
    placeholder: 'MM',
    min: 0.1,
    max: 100_000,
    default: 35,
  },
  {
    name: 'sensor',
    label: 'Sensor (mm)',
    help: "The sensor's width and height.",
    type: 'numbers',
    placeholder: 'W,H',
    counts: [2],
    default: [36, 24],
  },
] as const satisfies Parameter[];

type LensValues = ValuesOf<(typeof LENS)[number]>;

/** The picture's width and height, in focal lengths. */
export function pictureSize({ focalLength, sensor }: LensValues): [number, number] {
  const [width, height] = sensor;
  if (Math.min(width, height) < 0.1 || Math.max(width, height) > 1000)
    throw new UsageError("the sensor's width and height must be from 0.1 to 1000 mm");
  return [width / focalLength, height / focalLength];
}

export function pictureAngle(parameters: LensValues): number {
  const [width, height] = pictureSize(parameters);
  return 4 * Math.asin((width * height) / Math.sqrt((width ** 2 + 4) * (height ** 2 + 4)));
}

/** In steradians, whether they were given so or as a fraction of the picture. */
export function anglesOf(parameters: LensValues & { angle?: number | number[]; share?: number }): number[] {
  const { angle, share = 0 } = parameters;
  const angles = angle === undefined ? [share * pictureAngle(parameters)] : [angle].flat();
  const unusable = angles.find((value) => !(value > 0 && value < 2 * Math.PI));
  if (unusable !== undefined)
    throw new UsageError(`the angle must be above 0 and below 2π (6.283) steradians, not ${rounded(unusable)}`);
  return [...new Set(angles)];
}
