import { putBlob, type Store } from '../../../core/store.ts';
import { DIVERGENCE_SCALE, type FieldSamples, OUTSIDE_FIELD } from '../../../geometry/curves.ts';
import { type GridFrame, gridToWorld, worldToGrid } from '../../../geometry/grid-frame.ts';
import { scale, vec3 } from '../../../geometry/vector.ts';
import type { PotentialField } from './field.ts';

/** 12 MB. A larger grid keeps every second voxel, or every third. */
const MAX_SAMPLES = 3 * 2 ** 20;

/** Keeps the field with the skeleton, to be shown slice by slice. */
export class FieldSampler {
  private readonly frame: GridFrame;
  private readonly values: Int8Array;

  constructor(full: GridFrame) {
    const stride = Math.ceil(Math.cbrt((full.dims[0] * full.dims[1] * full.dims[2]) / MAX_SAMPLES));
    const dims = vec3((axis) => Math.ceil(full.dims[axis] / stride));
    const corner = vec3(() => (1 - stride) / 2);
    this.frame = { ...full, dims, origin: gridToWorld(full, corner), voxelSize: scale(full.voxelSize, stride) };
    this.values = new Int8Array(4 * dims[0] * dims[1] * dims[2]);
    new Int32Array(this.values.buffer).fill(OUTSIDE_FIELD << 24);
  }

  /** The field's frame must have the same axes. */
  add(field: PotentialField, frame: GridFrame): void {
    const { values } = this;
    const { dims, voxelSize } = this.frame;
    const { slots, dims: full } = field.volume;
    const start = worldToGrid(frame, this.frame.origin);
    const [xs, ys, zs] = [0, 1, 2].map((axis) =>
      Array.from({ length: dims[axis] }, (_, sample) => ({
        sample,
        voxel: Math.floor(start[axis] + ((sample + 0.5) * voxelSize[axis]) / frame.voxelSize[axis]),
      })).filter(({ voxel }) => voxel >= 0 && voxel < full[axis]),
    );
    for (const z of zs) {
      for (const y of ys) {
        const [line, sampleLine] = [full[0] * (y.voxel + full[1] * z.voxel), dims[0] * (y.sample + dims[1] * z.sample)];
        for (let i = 0; i < xs.length; i++) {
          const slot = slots[line + xs[i].voxel];
          if (slot < 0) continue;
          const at = 4 * (sampleLine + xs[i].sample);
          values[at + 3] = Math.round(DIVERGENCE_SCALE * field.divergenceOf(slot));
          for (let axis = 0; axis < 3; axis++) values[at + axis] = Math.round(127 * field.forces[3 * slot + axis]);
        }
      }
    }
  }

  async store(store: Store): Promise<FieldSamples> {
    return { ...this.frame, values: await putBlob(store, this.values) };
  }
}
