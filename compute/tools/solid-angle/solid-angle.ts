import { loadSubject, SolidAngleMeter } from '../../algorithms/solid-angle/meter.ts';
import { UsageError } from '../../core/errors.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import { subtract } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { solidAngle } from './declaration.ts';

export const run: ToolFunction<typeof solidAngle> = async ({ job, clock, gpu }, inputs, parameters) => {
  const data = inputs.mesh;
  const at = parameters.at;
  if (at.some((coordinate) => Math.abs(coordinate) > MAX_COORDINATE))
    throw new UsageError(`the point's coordinates must be within ${MAX_COORDINATE.toExponential()} of zero`);
  const eye = subtract(at, data.origin);
  const subject = await clock.time('prepare', () => loadSubject(job, data));
  // Only the CPU traces an outline, and it has the area then too.
  const meter = new SolidAngleMeter(job, parameters.outline ? undefined : gpu, subject, parameters.measure);
  const [steradians] = await clock.time('measure', () => meter.measure(eye, 'Measuring'));
  return {
    data,
    report: {
      steradians,
      shareOfSphere: steradians / (4 * Math.PI),
      precision: meter.float64Evaluations > 0 ? 'float64' : 'float32',
      ...(parameters.outline && { outline: await meter.outlineFrom(eye) }),
    },
  };
};
