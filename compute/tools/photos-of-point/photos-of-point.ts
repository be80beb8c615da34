import { clearLines } from '../../algorithms/visibility/lines-of-sight.ts';
import { Projector } from '../../algorithms/visibility/projector.ts';
import { camerasInFrameOf } from '../../formats/georeference/cameras-in-frame.ts';
import { dot, length, subtract } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { photosOfPoint } from './declaration.ts';

export const run: ToolFunction<typeof photosOfPoint> = async ({ job, crs }, inputs, parameters) => {
  const cloud = inputs.cloud;
  const { cameras, lenses } = await camerasInFrameOf(job, inputs.cameras, { bounds: cloud.bounds, crs });
  const at = parameters.at;
  const projectors = lenses.map((lens) => new Projector(lens));
  const framing = cameras
    .flatMap(({ name, centre, rotation, lens }, index) => {
      const [x, y, z] = rotation.map((axis) => dot(axis, subtract(at, centre)));
      const projector = projectors[lens];
      if (!(z > 0 && projector.place(x / z, y / z))) return [];
      return [{ index, name, centre, u: projector.u, v: projector.v, distance: length([x, y, z]) }];
    })
    .sort((a, b) => a.distance - b.distance);
  const eyes = framing.map(({ centre }) => centre);
  const isClear = await clearLines(job, cloud, at, eyes);
  const seeing = framing.filter((_, line) => isClear[line]);
  return {
    data: cloud,
    report: {
      indices: seeing.map(({ index }) => index),
      names: seeing.map(({ name }) => name),
      u: seeing.map(({ u }) => u),
      v: seeing.map(({ v }) => v),
      hidden: framing.length - seeing.length,
    },
  };
};
