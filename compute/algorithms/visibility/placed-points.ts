import { dot, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { CameraView } from './camera-views.ts';
import type { SeenChunk } from './visibility.ts';

/** The most that are placed at once: few enough that they stay in the processor's cache from one step to the next. */
export const PLACED_POINTS = 2048;

type Optics = Pick<CameraView, 'camera' | 'projector'>;

/** Some of a chunk's points, with their places in one photo. */
export class PlacedPoints {
  count = 0;
  /** Within the positions. */
  readonly points = new Int32Array(PLACED_POINTS);
  readonly us = new Float64Array(PLACED_POINTS);
  readonly vs = new Float64Array(PLACED_POINTS);
  /** Along the camera's axis. */
  readonly depths = new Float64Array(PLACED_POINTS);
  /** The rows that take a position to the camera's x, y and z. Read from here, V8 keeps them unboxed. */
  private readonly rows = new Float64Array(12);

  /** Those of a visibility's points that are among the `PLACED_POINTS` from `first`. */
  place(
    { chunk, positions, onSurface = positions }: Omit<SeenChunk, 'visibilities'>,
    { cameraView, mask }: { cameraView: Optics; mask: Uint32Array },
    first: number,
  ): this {
    this.count = listBits(mask, first, this.points);
    if (this.count === 0) return this;
    this.project(cameraView, chunk.origin, onSurface);
    this.keepInPhoto(cameraView.projector.lens.width, cameraView.projector.lens.height);
    return this;
  }

  private project({ camera, projector }: Optics, origin: Vec3, positions: Float32Array): void {
    const toOrigin = subtract(origin, camera.centre);
    for (const [index, axis] of camera.rotation.entries()) {
      this.rows.set(axis, 4 * index);
      this.rows[4 * index + 3] = dot(axis, toOrigin);
    }
    this.findRays(positions);
    projector.placeAll(this.us, this.vs, this.count);
  }

  private findRays(positions: Float32Array): void {
    const { points, us, vs, depths, rows, count } = this;
    for (let i = 0; i < count; i++) {
      const at = 3 * points[i];
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      const depth = rows[8] * x + rows[9] * y + rows[10] * z + rows[11];
      const perDepth = 1 / depth;
      us[i] = (rows[0] * x + rows[1] * y + rows[2] * z + rows[3]) * perDepth;
      vs[i] = (rows[4] * x + rows[5] * y + rows[6] * z + rows[7]) * perDepth;
      depths[i] = depth;
      if (!(depth > 0)) us[i] = Number.NaN;
    }
  }

  /** The device's float32 may have let in a point that float64 puts just outside. */
  private keepInPhoto(width: number, height: number): void {
    const { points, us, vs, depths } = this;
    const lastU = width - 1e-6;
    const lastV = height - 1e-6;
    let count = 0;
    while (count < this.count && us[count] >= 0 && us[count] <= lastU && vs[count] >= 0 && vs[count] <= lastV) count++;
    for (let i = count; i < this.count; i++) {
      if (Number.isNaN(us[i])) continue;
      points[count] = points[i];
      us[count] = Math.max(0, Math.min(lastU, us[i]));
      vs[count] = Math.max(0, Math.min(lastV, vs[i]));
      depths[count++] = depths[i];
    }
    this.count = count;
  }
}

function listBits(mask: Uint32Array, first: number, into: Int32Array): number {
  let count = 0;
  for (let word = first >> 5, end = Math.min(mask.length, (first + into.length) >> 5); word < end; word++)
    for (let bits = mask[word] | 0; bits !== 0; bits &= (bits - 1) | 0)
      into[count++] = 32 * word + 31 - Math.clz32(bits & (-bits | 0));
  return count;
}
