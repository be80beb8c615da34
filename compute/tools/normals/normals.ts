import { fitNormals } from '../../algorithms/normals/fit-normals.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { withAttribute } from '../../geometry/attribute.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { ToolFunction } from '../declaration.ts';
import { facingAsKnown, facingPlaces } from './facing.ts';

export const estimateNormals: ToolFunction = async ({ job, up }, inputs, parameters) => {
  const cloud = inputs.cloud as CloudData;
  const cameras = inputs.cameras as CameraData | undefined;
  const towards = parameters.towards as number[] | undefined;
  if (cameras && towards) throw new UsageError('normals can face cameras or a point, but not both');
  if (cameras?.cameras.length === 0) throw new InputError('the camera set has no cameras');
  if (cloud.pointCount < 3) throw new InputError(`a plane needs 3 points, and the cloud has ${cloud.pointCount}`);

  const places = towards ?? cameras?.cameras.flatMap(({ centre }) => centre);
  const { normals, undetermined } = await fitNormals(job, cloud, {
    neighbours: Math.min(parameters.neighbours as number, cloud.pointCount),
    upAxis: axisOf(up),
    facingIn: places ? facingPlaces(places) : facingAsKnown(job.store, cloud),
  });
  if (undetermined > 0) {
    job.warn(
      `the neighbours of ${counted(undetermined, 'point')} fix no plane, since they lie on one line; ` +
        'those normals only give the side to face',
    );
  }
  return { data: { ...cloud, attributes: withAttribute(cloud.attributes, normals) }, facts: { undetermined } };
};
