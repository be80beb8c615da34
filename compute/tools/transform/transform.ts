import { faceNormalAt } from '../../algorithms/spatial/flat-face.ts';
import { UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import type { Rotation } from '../../geometry/camera.ts';
import { extentOfBounds } from '../../geometry/extent.ts';
import { boundsOf, type LayerData, measureExtent } from '../../geometry/layer.ts';
import { loadMeshShape } from '../../geometry/mesh.ts';
import { frameAfterMove } from '../../geometry/motion/common-frame.ts';
import { moveData } from '../../geometry/motion/move-data.ts';
import { matrixOf, rotationBetween, turned } from '../../geometry/motion/similarity.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { transform } from './declaration.ts';
import { factorOf, motionOf, turnOf } from './motion.ts';

export const run: ToolFunction<typeof transform> = async ({ job, ...frame }, { layer }, parameters) => {
  const { pivot, rotate, scale, size, mirror, layFlat, move } = parameters;
  if (size !== undefined && scale !== 1)
    throw new UsageError(`give only one of ${mention('scale')} and ${mention('size')}`);
  const up = 'xyz'.indexOf(frame.up);
  const rotation = turnOf(parameters, layFlat && (await layingOf(job, layer, layFlat, up)));
  const isTurned = layFlat !== undefined || rotate.some(Boolean);
  const needsPivot = pivot === undefined && (isTurned || scale !== 1 || size !== undefined || mirror !== 'none');
  const extent = needsPivot ? await measureExtent(job, layer) : extentOfBounds(boundsOf(layer));

  const needsBounds = layFlat !== undefined || size !== undefined;
  const upright =
    needsBounds && isTurned ? await moveData(job, layer, { rotation, scale: 1, shift: [0, 0, 0] }) : layer;
  const bounds = boundsOf(upright) ?? extent.bounds;
  if (!Number.isFinite(factorOf(bounds, parameters)))
    throw new UsageError(`the layer has no length along that axis, so it cannot be given a ${mention('size')}`);
  const motion = motionOf(extent, parameters, rotation, bounds);
  if (layFlat) motion.shift[up] = move[up] - motion.scale * bounds.min[up];
  return {
    data: await moveData(job, layer, motion),
    frame: frameAfterMove(job, frame, motion),
    report: { matrix: matrixOf(motion) },
  };
};

/** Gives the turn that makes the face at `place` look down, once it is mirrored. */
async function layingOf(job: Job, layer: LayerData, place: Vec3, up: number): Promise<(mirror: Rotation) => Rotation> {
  if (layer.kind !== 'mesh') throw new UsageError(`${mention('layFlat')} needs a mesh`);
  const normal = await faceNormalAt(job, await loadMeshShape(job.store, layer), place);
  return (mirror) =>
    rotationBetween(
      turned(mirror, normal),
      vec3((axis) => (axis === up ? -1 : 0)),
    );
}
