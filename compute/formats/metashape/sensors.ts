import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import type { Lens } from '../../geometry/lens.ts';
import { faultOfLens, unsupportedLens } from '../cameras/checks.ts';
import { attributeOf, childOf, childrenOf, type Element, numbersOf } from './elements.ts';

const SENSOR_TYPES = ['frame', 'fisheye', 'equidistant_fisheye'];

export function lensOfSensor(job: Job, sensor: Element): Lens {
  const title = `sensor ${quoted(attributeOf(sensor, 'label') ?? attributeOf(sensor, 'id') ?? '')}`;
  const calibrations = childrenOf(sensor, 'calibration');
  const calibration = calibrations.find((one) => attributeOf(one, 'class') === 'adjusted') ?? calibrations[0];
  const type = attributeOf(calibration, 'type') ?? attributeOf(sensor, 'type') ?? 'frame';
  if (!SENSOR_TYPES.includes(type)) throw new InputError(`${title}: ${unsupportedLens(type, SENSOR_TYPES)}`);

  const resolution = childOf(calibration, 'resolution') ?? childOf(sensor, 'resolution');
  const [width, height] = ['width', 'height'].map((side) => Number(attributeOf(resolution, side) ?? 0));
  const term = (name: string): number => numbersOf(calibration, name, 1)?.[0] ?? 0;
  const f = calibration ? term('f') : nominalFocalLength(sensor);
  if (!calibration) {
    if (!(f > 0)) throw new InputError(`${title} has no calibration`);
    job.warn(`${title} has no calibration, so its nominal focal length is used`);
  }
  if (term('p3') !== 0 || term('p4') !== 0) job.warn(`${title}: the tangential terms p3 and p4 are left out`);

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
    ...(term('k4') !== 0 && { radial8: term('k4') }),
    ...(skew !== 0 && { skew }),
    ...(type !== 'frame' && { fisheye: true }),
  };
  const fault = faultOfLens(lens);
  if (fault) throw new InputError(`${title}: ${fault}`);
  return lens;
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
