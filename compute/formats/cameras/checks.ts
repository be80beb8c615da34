import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, grouped, listed, quoted, rounded } from '../../core/wording.ts';
import { MAX_CAMERAS } from '../../geometry/camera.ts';
import { type Lens, MAX_IMAGE_SIDE, type UnappliedTerms } from '../../geometry/lens.ts';
import type { LineScanner } from '../text/line-scanner.ts';

/** Why a calibration cannot be used, if it cannot. */
export function faultOfLens(lens: Lens): string | undefined {
  const { width, height, fx, fy } = lens;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_IMAGE_SIDE)) {
    return `an image's sides must be from 1 to ${grouped(MAX_IMAGE_SIDE)} pixels, not ${width} x ${height}`;
  }
  if (!(fx > 0 && fy > 0)) return 'the focal length must be positive';
  const isUsable = Object.values(lens)
    .flat()
    .every((value) => value === true || Number.isFinite(value));
  return isUsable ? undefined : 'the calibration has a value that is not a number';
}

export function unsupportedLens(model: string, supported: Iterable<string>): string {
  return `the lens model ${quoted(model)} is not supported; ${listed([...supported], 'and')} are`;
}

export function unappliedMessage({ name, pixels }: UnappliedTerms): string {
  const size = pixels === undefined ? 'an unknown distance' : `about ${rounded(pixels, 2)}`;
  return `the ${name} are not applied, and would move pixels by ${size}`;
}

/** Leaves out, with a warning, the cameras that `causeOf` finds an unsupported lens on. Refuses if that is all of them. */
export function withSupportedLenses<T extends { name: string }>(
  job: Job,
  cameras: T[],
  causeOf: (camera: T) => string | undefined,
): T[] {
  const causes = cameras.map(causeOf);
  const kept = cameras.filter((_, index) => causes[index] === undefined);
  for (const cause of new Set(causes)) {
    if (cause === undefined) continue;
    if (kept.length === 0) throw new InputError(cause);
    const names = cameras.filter((_, index) => causes[index] === cause).map(({ name }) => name);
    job.warn(`left out ${counted(names.length, 'camera')} (${someNames(names)}): ${cause}`);
  }
  return kept;
}

export function checkCameraCount(count: number): void {
  if (count > MAX_CAMERAS) throw new InputError(`more than ${grouped(MAX_CAMERAS)} images, which is the limit`);
}

export function finiteNumber(scanner: LineScanner): number {
  const value = scanner.number();
  if (!Number.isFinite(value)) throw scanner.error(`${value} is not a usable value`);
  return value;
}

/** "a.jpg, b.jpg, c.jpg and 4 more" */
export function someNames(names: readonly string[]): string {
  return listed(names.length > 4 ? [...names.slice(0, 3), `${grouped(names.length - 3)} more`] : names, 'and');
}
