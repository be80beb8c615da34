import { facingAsKnown, facingPlaces } from '../../algorithms/normals/facing.ts';
import { fitNormals } from '../../algorithms/normals/fit-normals.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { withAttribute } from '../../geometry/attribute.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { normals } from './declaration.ts';

export const run: ToolFunction<typeof normals> = async ({ job, up }, inputs, parameters) => {
  const cloud = inputs.cloud;
  const cameras = inputs.cameras;
  const towards = parameters.towards;
  if (cameras && towards) throw new UsageError('normals can face cameras or a point, but not both');
  if (cameras?.cameras.length === 0) throw new InputError('the camera set has no cameras');
  if (cloud.pointCount < 3) throw new InputError(`a plane needs 3 points, and the cloud has ${cloud.pointCount}`);

  const places = towards ?? cameras?.cameras.flatMap(({ centre }) => centre);
  const { normals, undetermined } = await fitNormals(job, cloud, {
    neighbours: Math.min(parameters.neighbours, cloud.pointCount),
    upAxis: axisOf(up),
    facingIn: places ? facingPlaces(places) : facingAsKnown(job.store, cloud),
  });
  if (undetermined > 0) {
    job.warn(
      `the neighbours of ${counted(undetermined, 'point')} fix no plane, since they lie on one line; ` +
        'those normals only give the side to face',
    );
  }
  return { data: { ...cloud, attributes: withAttribute(cloud.attributes, normals) }, report: { undetermined } };
};
