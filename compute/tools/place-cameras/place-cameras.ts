import { placeCameras } from '../../formats/georeference/cameras-in-frame.ts';
import type { CameraData } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { moveSparseModels } from '../../geometry/sparse-model.ts';
import { add, length, subtract, type Vec3, vec3, vectorsIn } from '../../geometry/vector.ts';
import type { ToolFunction } from '../declaration.ts';

export const placeByCloud: ToolFunction = async (context, inputs, parameters) => {
  const cloud = inputs.cloud as CloudData | undefined;
  const crs = (parameters.crs as string | undefined) || undefined;
  const shift = parameters.shift as Vec3 | undefined;
  // The cameras are to be by the cloud once they are shifted, so the move is chosen for where it was before.
  const unshifted = cloud?.bounds &&
    shift && { min: subtract(cloud.bounds.min, shift), max: subtract(cloud.bounds.max, shift) };
  const target = cloud && { crs: context.crs, bounds: unshifted ?? cloud.bounds };
  const set = inputs.cameras as CameraData;
  const { cameras: placed, move, map = (point) => point } = await placeCameras(context.job, set, target, crs);
  const cameras = placed.cameras.map((camera) => (shift ? { ...camera, centre: add(camera.centre, shift) } : camera));
  const placePoints = (triples: Float64Array): Float64Array =>
    Float64Array.from(
      vectorsIn(triples).flatMap((point) =>
        point.every(Number.isFinite) ? add(map(point), shift ?? [0, 0, 0]) : point,
      ),
    );
  const sparseModels = set.sparseModels && (await moveSparseModels(context.job, set.sparseModels, placePoints));

  const box = cloud?.bounds;
  const gapOf = ({ centre }: { centre: Vec3 }): number =>
    box ? length(vec3((axis) => Math.max(0, box.min[axis] - centre[axis], centre[axis] - box.max[axis]))) : 0;
  return {
    data: { kind: 'cameras', lenses: placed.lenses, cameras, ...(sparseModels && { sparseModels }) },
    facts: {
      move: move ?? 'none',
      ...(box && { distanceToCloud: cameras.reduce((least, camera) => Math.min(least, gapOf(camera)), Infinity) }),
    },
  };
};
