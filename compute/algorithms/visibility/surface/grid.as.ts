import { dot3, splat } from '../../../parallel/lanes.as.ts';
import { projection } from '../workspace.as.ts';

/** A `vec3f` of WGSL. The word after it belongs to another member. */
@unmanaged
export class Vector {
  x: f32;
  y: f32;
  z: f32;
  spare: f32;

  dot(x: f32, y: f32, z: f32): f32 {
    return this.x * x + this.y * y + this.z * z;
  }

  dots(x: v128, y: v128, z: v128): v128 {
    return dot3(splat(this.x), splat(this.y), splat(this.z), x, y, z);
  }
}

/** `Projection` of grid.wgsl. */
@unmanaged
export class Grid {
  get eye(): Vector {
    return this.vector(0);
  }
  get toColumn(): Vector {
    return this.vector(1);
  }
  get toRow(): Vector {
    return this.vector(2);
  }
  get toDepth(): Vector {
    return this.vector(3);
  }
  get firstRay(): Vector {
    return this.vector(4);
  }
  get perColumn(): Vector {
    return this.vector(5);
  }
  get perRow(): Vector {
    return this.vector(6);
  }
  get right(): Vector {
    return this.vector(7);
  }
  get down(): Vector {
    return this.vector(8);
  }
  get forward(): Vector {
    return this.vector(9);
  }
  /** Its left, top, right and bottom. */
  get inner(): Vector {
    return this.vector(10);
  }
  get step(): f32 {
    return this.eye.spare;
  }
  get pointRadius(): f32 {
    return this.toColumn.spare;
  }
  get columns(): i32 {
    return reinterpret<i32>(this.toRow.spare);
  }
  get firstRow(): f32 {
    return this.toDepth.spare;
  }
  get endRow(): f32 {
    return this.firstRay.spare;
  }
  get face(): i32 {
    return reinterpret<i32>(this.perColumn.spare);
  }
  get topRow(): f32 {
    return this.vector(11).x;
  }
  get bottomRow(): f32 {
    return this.vector(11).y;
  }
  get ring(): f32 {
    return this.vector(11).z;
  }
  get deviation(): f32 {
    return this.vector(11).spare;
  }

  private vector(index: usize): Vector {
    return changetype<Vector>(changetype<usize>(this) + index * offsetof<Vector>());
  }
}

export function currentGrid(): Grid {
  return changetype<Grid>(projection);
}
