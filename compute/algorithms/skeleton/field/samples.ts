import { putBlob, type Store } from '../../../core/store.ts';
import { DIVERGENCE_SCALE, type FieldSamples, OUTSIDE_FIELD } from '../../../geometry/curves.ts';
import { type GridFrame, gridToWorld, worldToGrid } from '../../../geometry/grid-frame.ts';
import { scale, vec3 } from '../../../geometry/vector.ts';
import { heapArray } from '../../../parallel/simd.ts';
import type { PotentialField } from './field.ts';

/** 12 MB. A larger grid keeps every second voxel, or every third. */
const MAX_SAMPLES = 3 * 2 ** 20;

/** Keeps the field with the skeleton, to be shown slice by slice. */
export class FieldSampler {
  private readonly frame: GridFrame;
  /** Four bytes each: the force and its divergence. */
  private readonly values: Int32Array;

  constructor(full: GridFrame) {
    const stride = Math.ceil(Math.cbrt((full.dims[0] * full.dims[1] * full.dims[2]) / MAX_SAMPLES));
    const dims = vec3((axis) => Math.ceil(full.dims[axis] / stride));
    const corner = vec3(() => (1 - stride) / 2);
    this.frame = { ...full, dims, origin: gridToWorld(full, corner), voxelSize: scale(full.voxelSize, stride) };
    this.values = new Int32Array(dims[0] * dims[1] * dims[2]).fill(OUTSIDE_FIELD << 24);
  }

  /** The field's frame must have the same axes. */
  add(field: PotentialField, frame: GridFrame): void {
    const { values } = this;
    const { dims, voxelSize } = this.frame;
    const { heap, dims: full } = field.volume.shared;
    const start = worldToGrid(frame, this.frame.origin);
    const [xs, ys, zs] = [0, 1, 2].map((axis) =>
      Array.from({ length: dims[axis] }, (_, sample) => ({
        sample,
        voxel: Math.floor(start[axis] + ((sample + 0.5) * voxelSize[axis]) / frame.voxelSize[axis]),
      })).filter(({ voxel }) => voxel >= 0 && voxel < full[axis]),
    );
    const [pairs, list] = [0, 1].map(() => heapArray(heap, Int32Array, 2 * xs.length * ys.length));
    for (let y = 0, at = 0; y < ys.length; y++) {
      for (let x = 0; x < xs.length; x++) {
        pairs[at++] = xs[x].sample + dims[0] * ys[y].sample;
        pairs[at++] = xs[x].voxel + full[0] * ys[y].voxel;
      }
    }
    for (const { voxel, sample } of zs) {
      const found = field.loops.samplePlane(
        voxel,
        pairs.byteOffset,
        pairs.length / 2,
        DIVERGENCE_SCALE,
        list.byteOffset,
      );
      const first = dims[0] * dims[1] * sample;
      for (let at = 0; at < 2 * found; at += 2) values[first + list[at]] = list[at + 1];
    }
  }

  async store(store: Store): Promise<FieldSamples> {
    return { ...this.frame, values: await putBlob(store, this.values) };
  }
}
