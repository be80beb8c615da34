import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { dot, subtract } from '../../geometry/vector.ts';
import type { SeenChunk, Sighting } from './sightings.ts';

/** The points of one sighting, with their places in its photo. */
export class PlacedPoints {
  count = 0;
  /** Within the chunk. */
  readonly points = new Uint32Array(CHUNK_POINTS);
  readonly us = new Float64Array(CHUNK_POINTS);
  readonly vs = new Float64Array(CHUNK_POINTS);
  /** Along the camera's axis. */
  readonly depths = new Float64Array(CHUNK_POINTS);

  place({ chunk, positions }: SeenChunk, { sight: { camera, projector }, mask }: Sighting): this {
    const { points, us, vs, depths } = this;
    const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = camera.rotation;
    const [x0, y0, z0] = camera.rotation.map((axis) => dot(axis, subtract(chunk.origin, camera.centre)));
    const [lastU, lastV] = [projector.lens.width - 1e-6, projector.lens.height - 1e-6];
    let count = 0;
    for (let word = 0; word < mask.length; word++) {
      for (let bits = mask[word] | 0; bits !== 0; bits &= bits - 1) {
        const point = 32 * word + 31 - Math.clz32(bits & -bits);
        const x = positions[3 * point];
        const y = positions[3 * point + 1];
        const z = positions[3 * point + 2];
        const depth = zx * x + zy * y + zz * z + z0;
        projector.u = Number.NaN;
        projector.place((xx * x + xy * y + xz * z + x0) / depth, (yx * x + yy * y + yz * z + y0) / depth);
        // The device's float32 may have let in a point that float64 puts just outside.
        if (Number.isNaN(projector.u)) continue;
        points[count] = point;
        us[count] = Math.max(0, Math.min(lastU, projector.u));
        vs[count] = Math.max(0, Math.min(lastV, projector.v));
        depths[count++] = depth;
      }
    }
    this.count = count;
    return this;
  }
}
