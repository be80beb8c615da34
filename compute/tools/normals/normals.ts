import { Nearest, PointTree } from '../../algorithms/spatial/point-tree.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { BlobWriter } from '../../core/store.ts';
import { counted } from '../../core/wording.ts';
import { type Attribute, NORMAL, RangeTracker, withAttribute } from '../../geometry/attribute.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../geometry/frame.ts';
import type { ToolFunction } from '../declaration.ts';
import { fitPlane } from './fit-plane.ts';
import { Neighbourhoods } from './neighbourhoods.ts';

/** Writes the unit direction that the normal of the point at `points[at]` should not turn away from. */
type Facing = (points: Float64Array, at: number, direction: Float64Array) => void;

export const estimateNormals: ToolFunction = async ({ job, up }, inputs, parameters) => {
  const cloud = inputs.cloud as CloudData;
  const cameras = inputs.cameras as CameraData | undefined;
  const towards = parameters.towards as number[] | undefined;
  if (cameras && towards) throw new UsageError('normals can face cameras or a point, but not both');
  if (cameras?.cameras.length === 0) throw new InputError('the camera set has no cameras');
  if (cloud.pointCount < 3) throw new InputError(`a plane needs 3 points, and the cloud has ${cloud.pointCount}`);
  await job.store.needRoom(12 * cloud.pointCount);

  const size = Math.min(parameters.neighbours as number, cloud.pointCount);
  const facing = facingOf(towards ?? cameras?.cameras.flatMap(({ centre }) => centre), up);
  const neighbourhoods = new Neighbourhoods(job, cloud, size);
  const writer = await BlobWriter.create(job.store);
  const tracker = new RangeTracker();
  const [normal, direction] = [new Float64Array(3), new Float64Array(3)];
  let undetermined = 0;
  for (const chunk of cloud.chunks) {
    const normals = new Float32Array(3 * chunk.count);
    await neighbourhoods.visit(chunk, (index, points, at, offsets) => {
      facing(points, at, direction);
      if (!fitPlane(offsets, size, normal)) {
        undetermined++;
        normal.set(direction);
      }
      const sign = normal[0] * direction[0] + normal[1] * direction[1] + normal[2] * direction[2] < 0 ? -1 : 1;
      for (let c = 0; c < 3; c++) normals[3 * index + c] = sign * normal[c];
    });
    tracker.add(normals);
    await writer.append(normals);
  }

  if (undetermined > 0) {
    job.warn(
      `the neighbours of ${counted(undetermined, 'point')} fix no plane, so those normals only face ` +
        `${towards ? 'the point' : cameras ? 'a camera' : 'up'}; more neighbours may help`,
    );
  }
  const added: Attribute = { name: NORMAL, type: 'float32', components: 3, values: writer.ref, range: tracker.range };
  return { data: { ...cloud, attributes: withAttribute(cloud.attributes, added) }, facts: { undetermined } };
};

/** Towards the nearest of some places, given as x, y, z triples; upwards without any, and at one of them. */
function facingOf(places: number[] | undefined, up: UpAxis): Facing {
  const faceUp: Facing = (_points, _at, direction) => {
    for (let c = 0; c < 3; c++) direction[c] = c === axisOf(up) ? 1 : 0;
  };
  if (!places) return faceUp;
  const tree = new PointTree(Float64Array.from(places));
  const nearest = new Nearest(1);
  return (points, at, direction) => {
    nearest.clear();
    tree.search(points[at], points[at + 1], points[at + 2], nearest);
    const distance = Math.sqrt(nearest.distances[0]);
    if (distance === 0 || distance === Infinity) return faceUp(points, at, direction);
    for (let c = 0; c < 3; c++) direction[c] = (tree.points[3 * nearest.indices[0] + c] - points[at + c]) / distance;
  };
}
