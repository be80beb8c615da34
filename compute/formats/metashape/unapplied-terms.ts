// Agisoft does not publish how these terms act, so they are sized and not applied.
import { median } from '../../core/quantile.ts';
import type { UnappliedTerms } from '../../geometry/lens.ts';
import { dot, subtract, vectorAt } from '../../geometry/vector.ts';
import { childOf, type Element, numbersOf, textOf } from '../xml/xml.ts';
import { cameraPlacementOf, poseOf } from './placements.ts';

function listIn(element: Element | undefined, name: string): number[] {
  return textOf(element, name)?.split(/\s+/).map(Number) ?? [];
}

function sized(name: string, pixels: number): UnappliedTerms[] {
  return pixels === 0 ? [] : [{ name, ...(Number.isFinite(pixels) && { pixels }) }];
}

/** Each coefficient is the amplitude of a wave across the image, in pixels, which gives their root mean square. */
export function fourierTermsOf(calibration: Element | undefined): UnappliedTerms[] {
  const corrections = childOf(calibration, 'corrections');
  if (!corrections) return [];
  const amplitudes = listIn(corrections, 'coeffs');
  const meanSquare = amplitudes.reduce((sum, amplitude) => sum + amplitude ** 2 / 2, 0);
  return sized('Fourier corrections', amplitudes.length > 0 ? Math.sqrt(meanSquare) : Number.NaN);
}

/** The median, over a sensor's cameras, of how far the first and last rows see from where the middle one's pose says. */
export function rollingShutterOf(chunk: Element, cameras: Element[], focalLength: number): UnappliedTerms[] {
  const subject = numbersOf(childOf(chunk, 'region'), 'center', 3);
  const angles = cameras.flatMap((camera) => {
    const shutter = childOf(camera, 'rolling_shutter');
    if (!shutter) return [];
    const [rotation, translation] = [listIn(shutter, 'rotation'), listIn(shutter, 'translation')];
    if (rotation.length + translation.length === 0) return [Infinity];
    const [placement, travel] = [cameraPlacementOf(camera), normOf(translation)];
    const pose = placement && poseOf(placement);
    const depth = pose && subject ? Math.abs(dot(pose.rotation[2], subtract(vectorAt(subject, 0), pose.centre))) : 0;
    return [angleOf(rotation) + (travel === 0 ? 0 : travel / depth)];
  });
  if (angles.length === 0) return [];
  return sized('rolling-shutter corrections', (focalLength * median(angles)) / 2);
}

function normOf(values: number[]): number {
  return Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0));
}

/** Of a small turn, given as a matrix or as a vector in radians. */
function angleOf(turn: number[]): number {
  return turn.length === 9 ? Math.hypot(turn[7] - turn[5], turn[2] - turn[6], turn[3] - turn[1]) / 2 : normOf(turn);
}
