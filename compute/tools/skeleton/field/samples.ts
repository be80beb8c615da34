import { putBlob, type Store } from '../../../core/store.ts';
import { DIVERGENCE_SCALE, type FieldSamples, OUTSIDE_FIELD } from '../../../geometry/curves.ts';
import { type GridFrame, gridToWorld } from '../../../geometry/grid-frame.ts';
import { scale, vec3 } from '../../../geometry/vector.ts';
import type { Field } from './field.ts';

/** 12 MB. A larger grid keeps every second voxel, or every third. */
const MAX_SAMPLES = 3 * 2 ** 20;

/** Keeps the field with the skeleton, to be shown slice by slice. */
export async function storeSamples(store: Store, field: Field, frame: GridFrame): Promise<FieldSamples> {
  const { slots, dims: full } = field.volume;
  const stride = Math.ceil(Math.cbrt(slots.length / MAX_SAMPLES));
  const dims = vec3((axis) => Math.ceil(full[axis] / stride));
  const values = new Int8Array(4 * dims[0] * dims[1] * dims[2]);
  new Int32Array(values.buffer).fill(OUTSIDE_FIELD << 24);
  for (let z = 0, at = 0; z < full[2]; z += stride) {
    for (let y = 0; y < full[1]; y += stride) {
      for (let x = 0, line = full[0] * (y + full[1] * z); x < full[0]; x += stride, at += 4) {
        const slot = slots[line + x];
        if (slot < 0) continue;
        values[at + 3] = Math.round(DIVERGENCE_SCALE * field.divergenceOf(slot));
        for (let axis = 0; axis < 3; axis++) values[at + axis] = Math.round(127 * field.forces[3 * slot + axis]);
      }
    }
  }
  const origin = gridToWorld(
    frame,
    vec3(() => (1 - stride) / 2),
  );
  return { ...frame, dims, origin, voxelSize: scale(frame.voxelSize, stride), values: await putBlob(store, values) };
}
