import { placeCameras } from '../../formats/georeference/cameras-in-frame.ts';
import { parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { type Frame, unitsIn } from '../../geometry/frame.ts';
import { length, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import { gridsOf } from '../shared/grid-files.ts';
import type { placeCameras as declaration } from './declaration.ts';

export const run: ToolFunction<typeof declaration> = async (context, inputs, parameters) => {
  const cloud = inputs.cloud;
  const crs = parameters.crs;
  const shift = parameters.shift;
  // The cameras are to be by the cloud once they are shifted, so the move is chosen for where it was before.
  const unshifted = cloud?.bounds &&
    shift && { min: subtract(cloud.bounds.min, shift), max: subtract(cloud.bounds.max, shift) };
  const target = cloud && { crs: context.crs, bounds: unshifted ?? cloud.bounds };
  const set = inputs.cameras;
  const grids = await gridsOf(context, parameters);
  const { cameras: placed, move } = await placeCameras(context.job, set, target, {
    crs,
    grids,
    shift,
    keepsPoints: true,
  });
  const { frame: _, ...data } = placed;

  const box = cloud?.bounds;
  const gapOf = ({ centre }: { centre: Vec3 }): number =>
    box ? length(vec3((axis) => Math.max(0, box.min[axis] - centre[axis], centre[axis] - box.max[axis]))) : 0;
  return {
    data,
    ...(await frameOf(crs, shift)),
    report: {
      move: move ?? 'none',
      ...(box && { distanceToCloud: data.cameras.reduce((least, camera) => Math.min(least, gapOf(camera)), Infinity) }),
    },
  };
};

/** Cameras that were put in a stated system are in it, unless they were then shifted across the map. */
async function frameOf(text: string | undefined, shift: Vec3 | undefined): Promise<{ frame?: Frame }> {
  const stated = text && !shift?.[0] && !shift?.[1] ? parseCoordinateSystem(text) : undefined;
  const crs = stated && (await import('../../formats/georeference/registered.ts')).registered(stated);
  return crs ? { frame: { units: unitsIn(crs), up: 'z', crs } } : {};
}
