import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import type { Lens } from '../../geometry/lens.ts';
import { faultOfLens, unappliedMessage, unsupportedLens } from '../cameras/checks.ts';
import { attributeOf, childOf, childrenOf, type Element, numbersOf } from '../xml/xml.ts';
import { fourierTermsOf, rollingShutterOf } from './unapplied-terms.ts';

const SENSOR_TYPES = ['frame', 'fisheye', 'equidistant_fisheye'];

function titleOf(sensor: Element): string {
  return `sensor ${quoted(attributeOf(sensor, 'label') ?? attributeOf(sensor, 'id') ?? '')}`;
}

function calibrationOf(sensor: Element): Element | undefined {
  const calibrations = childrenOf(sensor, 'calibration');
  return calibrations.find((one) => attributeOf(one, 'class') === 'adjusted') ?? calibrations[0];
}

function typeOf(sensor: Element): string {
  return attributeOf(calibrationOf(sensor), 'type') ?? attributeOf(sensor, 'type') ?? 'frame';
}

/** Why the sensor's kind of lens cannot be used, if it cannot. */
export function unsupportedSensor(sensor: Element): string | undefined {
  const type = typeOf(sensor);
  return SENSOR_TYPES.includes(type) ? undefined : `${titleOf(sensor)}: ${unsupportedLens(type, SENSOR_TYPES)}`;
}

/** `cameras` are those of the chunk that use the sensor. */
export function lensOfSensor(job: Job, sensor: Element, chunk: Element, cameras: Element[]): Lens {
  const [title, calibration, type] = [titleOf(sensor), calibrationOf(sensor), typeOf(sensor)];
  const resolution = childOf(calibration, 'resolution') ?? childOf(sensor, 'resolution');
  const [width, height] = ['width', 'height'].map((side) => Number(attributeOf(resolution, side) ?? 0));
  const term = (name: string): number => numbersOf(calibration, name, 1)?.[0] ?? 0;
  const f = calibration ? term('f') : nominalFocalLength(sensor);
  if (!calibration) {
    if (!(f > 0)) throw new InputError(`${title} has no calibration`);
    job.warn(`${title} has no calibration, so its nominal focal length is used`);
  }

  // Early PhotoScan wrote OpenCV's form. Since then the principal point is from the centre, and p1 and p2 change places.
  const isEarly = term('fx') !== 0;
  const skew = term(isEarly ? 'skew' : 'b2');
  const lens: Lens = {
    width,
    height,
    fx: isEarly ? term('fx') : f + term('b1'),
    fy: isEarly ? term('fy') : f,
    cx: term('cx') + (isEarly ? 0 : width / 2),
    cy: term('cy') + (isEarly ? 0 : height / 2),
    radial: [term('k1'), term('k2'), term('k3')],
    rational: [0, 0, 0],
    tangential: isEarly ? [term('p1'), term('p2')] : [term('p2'), term('p1')],
    ...((term('p3') !== 0 || term('p4') !== 0) && { tangentialGrowth: [term('p3'), term('p4')] }),
    ...(term('k4') !== 0 && { radial8: term('k4') }),
    ...(skew !== 0 && { skew }),
    ...(type !== 'frame' && { fisheye: true }),
  };
  const fault = faultOfLens(lens);
  if (fault) throw new InputError(`${title}: ${fault}`);
  const unapplied = [...fourierTermsOf(calibration), ...rollingShutterOf(chunk, cameras, lens.fx)];
  for (const terms of unapplied) job.warn(`${title}: ${unappliedMessage(terms)}`);
  return unapplied.length > 0 ? { ...lens, unapplied } : lens;
}

/** In pixels, from the photos' own metadata. */
function nominalFocalLength(sensor: Element): number {
  const property = (name: string): number =>
    Number(
      attributeOf(
        childrenOf(sensor, 'property').find((one) => attributeOf(one, 'name') === name),
        'value',
      ),
    );
  return property('focal_length') / property('pixel_width');
}
