import type { Rotation } from '../../geometry/camera.ts';
import { CHUNK_POINTS } from '../../geometry/cloud/cloud.ts';
import { dot, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { SeenChunk, Sighting } from './sightings.ts';
import type { Sight } from './views.ts';

/** Some of a chunk's points, with their places in one photo. */
export class PlacedPoints {
  count = 0;
  /** Within the positions. */
  readonly points = new Uint32Array(CHUNK_POINTS);
  readonly us = new Float64Array(CHUNK_POINTS);
  readonly vs = new Float64Array(CHUNK_POINTS);
  /** Along the camera's axis. */
  readonly depths = new Float64Array(CHUNK_POINTS);

  /** The points of a sighting. */
  place({ chunk, positions }: SeenChunk, { sight, mask }: Sighting): this {
    this.count = listBits(mask, this.points);
    this.project(sight, chunk.origin, positions);
    this.keepInPhoto(sight.projector.lens.width - 1e-6, sight.projector.lens.height - 1e-6);
    return this;
  }

  /** A run of points. Those behind the camera or folded back have a u of NaN, and any may be outside the photo. */
  placeRun(sight: Sight, origin: Vec3, positions: Float32Array, first: number, count: number): this {
    for (let i = 0; i < count; i++) this.points[i] = first + i;
    this.count = count;
    this.project(sight, origin, positions);
    return this;
  }

  private project({ camera, projector }: Sight, origin: Vec3, positions: Float32Array): void {
    this.findRays(camera.rotation, subtract(origin, camera.centre), positions);
    projector.placeAll(this.us, this.vs, this.count);
  }

  private findRays(rotation: Rotation, toOrigin: Vec3, positions: Float32Array): void {
    const { points, us, vs, depths, count } = this;
    const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = rotation;
    const x0 = dot(rotation[0], toOrigin);
    const y0 = dot(rotation[1], toOrigin);
    const z0 = dot(rotation[2], toOrigin);
    for (let i = 0; i < count; i++) {
      const at = 3 * points[i];
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      const depth = zx * x + zy * y + zz * z + z0;
      const perDepth = depth > 0 ? 1 / depth : Number.NaN;
      us[i] = (xx * x + xy * y + xz * z + x0) * perDepth;
      vs[i] = (yx * x + yy * y + yz * z + y0) * perDepth;
      depths[i] = depth;
    }
  }

  /** The device's float32 may have let in a point that float64 puts just outside. */
  private keepInPhoto(lastU: number, lastV: number): void {
    const { points, us, vs, depths } = this;
    let count = 0;
    for (let i = 0; i < this.count; i++) {
      if (Number.isNaN(us[i])) continue;
      points[count] = points[i];
      us[count] = Math.max(0, Math.min(lastU, us[i]));
      vs[count] = Math.max(0, Math.min(lastV, vs[i]));
      depths[count++] = depths[i];
    }
    this.count = count;
  }
}

function listBits(mask: Uint32Array, into: Uint32Array): number {
  let count = 0;
  for (let word = 0; word < mask.length; word++)
    for (let bits = mask[word] | 0; bits !== 0; bits &= bits - 1)
      into[count++] = 32 * word + 31 - Math.clz32(bits & -bits);
  return count;
}
