import { isFloat } from '../../core/scalars.ts';
import type { Scaling } from '../attribute.ts';
import type { Bounds } from '../bounds.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import type { CoordinateField } from '../records.ts';
import { PLANE_BYTES, TYPE_CODES } from './kernels.ts';
import { gridTolerance } from './retype.ts';
import type { Room } from './workspace.ts';

export const BATCH_PLANES_BYTES = 3 * PLANE_BYTES;

/** The absolute coordinates of up to a block of records, as three planes. */
export class PointPlanes {
  /** Where the next records are decoded to. */
  planes: number;
  count = 0;
  /** A point whose coordinates add up to more is dropped. */
  readonly limit: number;
  private readonly box: Float64Array;

  constructor(
    private readonly room: Room,
    private readonly field: CoordinateField,
  ) {
    this.planes = room.take(BATCH_PLANES_BYTES);
    this.box = room.doubles(6);
    this.limit = isFloat(field.type) ? MAX_COORDINATE : Infinity;
  }

  decode(records: number, step: number, count: number): this {
    const { type, offsets, scaling } = this.field;
    for (let axis = 0; axis < 3; axis++) {
      const [scale, offset] = [scaling?.scale[axis] ?? 1, scaling?.offset[axis] ?? 0];
      this.room.kernels.widen(TYPE_CODES[type], records + offsets[axis], step, this.plane(axis), count, scale, offset);
    }
    this.count = count;
    return this;
  }

  plane(axis: number): number {
    return this.planes + axis * PLANE_BYTES;
  }

  /** The least x, y, z and then the greatest, until the next call. */
  findBox(): Float64Array {
    this.room.kernels.boxOf(this.planes, this.count, this.box.byteOffset);
    return this.box;
  }

  /** Widens `bounds` to the points. */
  addTo({ min, max }: Bounds): Float64Array {
    const box = this.findBox();
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], box[axis]);
      max[axis] = Math.max(max[axis], box[3 + axis]);
    }
    return box;
  }

  isOn(grid: Scaling): boolean {
    const tolerance = gridTolerance(grid);
    return grid.scale.every((scale, axis) =>
      this.room.kernels.isOnGrid(this.plane(axis), this.count, scale, grid.offset[axis], tolerance),
    );
  }
}
