/** Points on a mesh's surface. */
export class Spots {
  readonly triangles: Uint32Array;
  /** For each corner of the triangle. */
  readonly weights: Float64Array;
  /** Relative to the mesh's origin. */
  readonly positions: Float64Array;

  constructor(capacity: number) {
    this.triangles = new Uint32Array(capacity);
    this.weights = new Float64Array(3 * capacity);
    this.positions = new Float64Array(3 * capacity);
  }
}
