import { UsageError } from '../../core/errors.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import type { ToolFunction } from '../declaration.ts';
import { loadSubject, type Measure, SolidAngleMeter } from './meter.ts';

export const measureSolidAngle: ToolFunction = async ({ job, clock, gpu }, inputs, parameters) => {
  const data = inputs.mesh as MeshData;
  const at = parameters.at as Vec3;
  if (at.some((coordinate) => Math.abs(coordinate) > MAX_COORDINATE))
    throw new UsageError(`the point's coordinates must be within ${MAX_COORDINATE.toExponential()} of zero`);
  const eye = subtract(at, data.origin);
  const subject = await clock.time('prepare', () => loadSubject(job, data));
  // Only the CPU traces an outline, and it has the area then too.
  const meter = new SolidAngleMeter(job, parameters.outline ? undefined : gpu, subject, parameters.measure as Measure);
  const [steradians] = await clock.time('measure', () =>
    meter.measure(eye, (share) => job.advance('Measuring', share)),
  );
  return {
    data,
    facts: {
      steradians,
      shareOfSphere: steradians / (4 * Math.PI),
      precision: meter.float64Evaluations > 0 ? 'float64' : 'float32',
      ...(parameters.outline && { outline: meter.outlineFrom(eye) }),
    },
  };
};
