import { isFloat } from '../../core/scalars.ts';
import type { Bounds } from '../bounds.ts';
import { MAX_COORDINATE } from '../build-mesh.ts';
import type { CoordinateField } from '../records.ts';
import { vectorAt } from '../vector.ts';
import { blockCountOf } from './cloud.ts';
import { CACHED_POINTS, PLANE_BYTES, TYPE_CODES } from './kernels.ts';
import type { Room } from './workspace.ts';

/** Decodes the absolute coordinates of up to `CACHED_POINTS` records at a time, as three planes. */
export class PointPlanes {
  readonly planes: number;
  /** The address of each block's box. */
  readonly boxes: number;
  /** A point whose coordinates add up to more is dropped. */
  readonly limit: number;
  private readonly description: Float64Array;
  private readonly box: Float64Array;

  constructor(
    private readonly room: Room,
    private readonly field: CoordinateField,
  ) {
    this.planes = room.take(3 * PLANE_BYTES);
    this.boxes = room.take(48 * blockCountOf({ count: CACHED_POINTS }));
    this.description = room.doubles(8);
    this.box = room.doubles(6);
    this.limit = isFloat(field.type) ? MAX_COORDINATE : Infinity;
  }

  /** Of the points since `begin`. */
  get bounds(): Bounds {
    return { min: vectorAt(this.box, 0), max: vectorAt(this.box, 1) };
  }

  begin(): void {
    const { description } = this;
    const { type, offsets, scaling } = this.field;
    description.set([...(scaling?.scale ?? [1, 1, 1]), ...(scaling?.offset ?? [0, 0, 0])]);
    new Uint32Array(description.buffer, description.byteOffset + 48, 4).set([...offsets, TYPE_CODES[type]]);
    this.box.fill(Infinity, 0, 3).fill(-Infinity, 3);
  }

  decode(records: number, step: number, count: number, planes = this.planes, boxes = this.boxes): void {
    this.room.kernels.decodePoints(
      this.description.byteOffset,
      records,
      step,
      count,
      planes,
      boxes,
      this.box.byteOffset,
    );
  }
}
