// From a thermal sensor's counts to temperatures, by the measurement formula in FLIR's manuals.
import { InputError } from '../../core/errors.ts';

export const ZERO_CELSIUS = 273.15;

/** The camera's own constants: those of its Planck curve, and those of the air's transmission in its band. */
export interface Calibration {
  r1: number;
  r2: number;
  b: number;
  f: number;
  o: number;
  alphas: [number, number];
  betas: [number, number];
  x: number;
}

/** Temperatures are in °C, the distance in metres, and the relative humidity in percent. */
export interface Conditions {
  emissivity: number;
  distance: number;
  reflectedTemperature: number;
  airTemperature: number;
  humidity: number;
  /** Of any window or further lens in front of the camera. */
  windowTemperature: number;
  windowTransmission: number;
}

function airTransmission(
  { alphas, betas, x }: Calibration,
  { distance, humidity, airTemperature: t }: Conditions,
): number {
  const water = (humidity / 100) * Math.exp(1.5587 + t * (0.06939 + t * (-0.00027816 + t * 0.00000068455)));
  const [one, other] = [0, 1].map((term) =>
    Math.exp(-Math.sqrt(distance) * (alphas[term] + betas[term] * Math.sqrt(water))),
  );
  return x * one + (1 - x) * other;
}

/** In °C. NaN where a count is less than the surroundings alone would give. */
export function temperaturesOf(counts: Uint16Array, calibration: Calibration, conditions: Conditions): Float32Array {
  const { r1, r2, b, f, o } = calibration;
  const { emissivity, windowTransmission: window } = conditions;
  const air = airTransmission(calibration, conditions);
  const share = emissivity * air * window;
  if (!(share > 0))
    throw new InputError("at its emissivity and distance, none of a surface's own heat reaches the camera");
  const radianceAt = (celsius: number): number => r1 / (r2 * (Math.exp(b / (celsius + ZERO_CELSIUS)) - f));
  const stray =
    (1 - emissivity) * air * window * radianceAt(conditions.reflectedTemperature) +
    (1 - air) * window * radianceAt(conditions.airTemperature) +
    (1 - window) * radianceAt(conditions.windowTemperature);
  return new Float32Array(counts).map((count) => {
    const own = (count + o - stray) / share;
    return own > 0 ? b / Math.log(r1 / (r2 * own) + f) - ZERO_CELSIUS : Number.NaN;
  });
}
