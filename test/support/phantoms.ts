// Scans of known shapes, as a scanner gives them: partial voxels, blur and noise.
import type { Job } from '../../compute/core/job.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { type GridFrame, gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { add, length, type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';
import { INTENSITY } from '../../compute/geometry/voxel-grid.ts';
import type { Shape } from './body-shapes.ts';

export const centredFrame = (size: Vec3, voxelSize: Vec3): GridFrame => {
  const dims = vec3((axis) => Math.round(size[axis] / voxelSize[axis]));
  return { dims, voxelSize, origin: vec3((axis) => (-dims[axis] * voxelSize[axis]) / 2 + 0.13) };
};

function blurAlong(values: Float32Array, dims: Vec3, axis: number, deviation: number) {
  const [stride, reach] = [[1, dims[0], dims[0] * dims[1]][axis], Math.ceil(3 * deviation)];
  const weights = Array.from({ length: 2 * reach + 1 }, (_, at) =>
    Math.exp(-((at - reach) ** 2) / (2 * deviation ** 2)),
  );
  const total = weights.reduce((sum, weight) => sum + weight);
  return values.map((_, at) => {
    const own = Math.floor(at / stride) % dims[axis];
    let sum = 0;
    for (let step = -reach; step <= reach; step++)
      sum += weights[step + reach] * values[at + stride * (Math.max(0, Math.min(dims[axis] - 1, own + step)) - own)];
    return sum / total;
  });
}

/** The grey values of `tissues`, each a shape and what it adds to the background. */
export function greyValues(
  frame: GridFrame,
  tissues: [Shape, number][],
  { background = 40, blur = 0, noise = 0, seed = 1 } = {},
) {
  const { dims, voxelSize } = frame;
  let values = new Float32Array(dims[0] * dims[1] * dims[2]).map((_, at) => {
    const voxel = [at % dims[0], Math.floor(at / dims[0]) % dims[1], Math.floor(at / dims[0] / dims[1])] as Vec3;
    return tissues.reduce((sum, [shape, contrast]) => {
      const gap = shape(gridToWorld(frame, add(voxel, [0.5, 0.5, 0.5])));
      if (Math.abs(gap) > length(voxelSize)) return sum + (gap < 0 ? contrast : 0);
      let inside = 0;
      for (let part = 0; part < 64; part++)
        inside += Number(
          shape(
            gridToWorld(
              frame,
              vec3((axis) => voxel[axis] + (((part >> (2 * axis)) & 3) + 0.5) / 4),
            ),
          ) < 0,
        );
      return sum + (contrast * inside) / 64;
    }, background);
  });
  if (blur > 0) for (const axis of [0, 1, 2]) values = blurAlong(values, dims, axis, blur / voxelSize[axis]);
  const random = seededRandom(seed);
  const gauss = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Int16Array.from(values, (value) => Math.round(value + noise * gauss()));
}

export function scanOf(job: Job, frame: GridFrame, ...rest: Tail<Parameters<typeof greyValues>>) {
  const values = greyValues(frame, ...rest);
  const format = { name: INTENSITY, type: 'int16', components: 1 } as const;
  return packGrid(job.store, frame, new Uint8Array(values.length).fill(1), [{ format, values }]);
}
type Tail<List> = List extends [unknown, ...infer Rest] ? Rest : never;
