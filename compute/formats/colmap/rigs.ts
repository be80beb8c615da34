import { type Pose, type Rotation, toWorld } from '../../geometry/camera.ts';
import { add } from '../../geometry/vector.ts';
import { type Fields, parsePose } from './records.ts';

/** Each camera's pose in its rig's axes, by camera id. */
export type Rig = Map<number, Pose>;

const REFERENCE_POSE: Pose = {
  centre: [0, 0, 0],
  rotation: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
};

export function parseRig(fields: Fields, into: Map<number, Rig>): void {
  const [id, sensors] = [fields.uint32(), fields.uint32()];
  const rig: Rig = new Map();
  for (let index = 0; index < sensors; index++) {
    const [isCamera, sensor] = [fields.isCamera(), fields.uint32()];
    const pose = index === 0 ? REFERENCE_POSE : fields.uint8() !== 0 && parsePose(fields);
    if (isCamera && pose) rig.set(sensor, pose);
  }
  into.set(id, rig);
}

/** A frame is one exposure of a whole rig. Adds the pose of each of its images, by image id. */
export function parseFrame(fields: Fields, rigs: Map<number, Rig>, into: Map<number, Pose>): void {
  const [, rigId, { centre, rotation }, items] = [fields.uint32(), fields.uint32(), parsePose(fields), fields.uint32()];
  const rig = rigs.get(rigId);
  if (!rig) throw fields.error(`the frame uses rig ${rigId}, which the model does not list`);
  for (let index = 0; index < items; index++) {
    const [isCamera, inRig, image] = [fields.isCamera(), rig.get(fields.uint32()), fields.uint64()];
    if (!isCamera || !inRig) continue;
    into.set(image, {
      centre: add(centre, toWorld(rotation, inRig.centre)),
      rotation: inRig.rotation.map((axis) => toWorld(rotation, axis)) as Rotation,
    });
  }
}
