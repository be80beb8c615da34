import { courseOfLine, courseOfPlane } from '../../algorithms/section/course.ts';
import { takeSection } from '../../algorithms/section/section.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { mention } from '../../core/mentions.ts';
import { UP_VECTORS } from '../../display/framing.ts';
import { boundsToFrame } from '../../display/kinds.ts';
import { centreOf, sizeOf } from '../../geometry/bounds.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import { vec3, vectorsIn } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { unitVector } from '../shared/direction.ts';
import type { section } from './declaration.ts';

/** A cloud that is lower than this fraction of its length is a site. */
const LOW = 0.4;

export const run: ToolFunction<typeof section> = async (context, { model }, { line, at, normal, thickness }) => {
  const bounds = boundsToFrame(model);
  if (!bounds) throw new InputError('the cloud has no points');
  if (line && (at || normal))
    throw new UsageError(`give ${mention('line')}, or ${mention('at')} and ${mention('normal')}, but not both`);
  if (line && line.length % 3 !== 0) throw new UsageError(`${mention('line')} takes x, y and z for each point`);
  const [size, upAxis, upwards] = [sizeOf(bounds), axisOf(context.up), UP_VECTORS[context.up]];
  const isSite =
    model.kind === 'raster' || context.crs || (model.kind === 'cloud' && size[upAxis] < LOW * Math.max(...size));
  const usualAxis = isSite ? (size[0] >= size[3 - upAxis] ? 3 - upAxis : 0) : upAxis;
  const facing = normal ? unitVector(normal, 'normal') : vec3((axis) => Number(axis === usualAxis));
  const legs = line
    ? courseOfLine(vectorsIn(line), upwards)
    : courseOfPlane(at ?? centreOf(bounds), facing, upwards, bounds);
  return takeSection(context, model, bounds, legs, thickness);
};
