import { planCameraPath } from '../../algorithms/camera-path/camera-path.ts';
import { UsageError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { type Lens, MAX_IMAGE_SIDE } from '../../geometry/lens.ts';
import type { ParametersOf, ToolFunction } from '../define-tool.ts';
import { anglesOf, pictureSize } from '../shared/picture.ts';
import type { cameraPath } from './declaration.ts';

export const run: ToolFunction<typeof cameraPath> = async (context, { mesh }, parameters) =>
  planCameraPath(context, mesh, anglesOf(parameters)[0], lensOf(parameters), parameters);

function lensOf(parameters: ParametersOf<typeof cameraPath>): Lens {
  const [across, down] = pictureSize(parameters);
  const width = parameters.imageWidth;
  const height = Math.max(1, Math.round((width * down) / across));
  if (height > MAX_IMAGE_SIDE) throw new UsageError(`the picture would be over ${grouped(MAX_IMAGE_SIDE)} pixels high`);
  const [fx, cx, cy] = [width / across, width / 2, height / 2];
  return { width, height, fx, fy: fx, cx, cy, radial: [0, 0, 0], rational: [0, 0, 0], tangential: [0, 0] };
}
