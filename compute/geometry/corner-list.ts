import { TripleList } from '../core/triple-list.ts';

/** A number for each corner of a `FaceList`'s triangles. Faces that are passed over get zeros. */
export class CornerList {
  private readonly triangles = new TripleList(Uint32Array);

  get isEmpty(): boolean {
    return this.triangles.count === 0;
  }

  addPolygon(firstTriangle: number, corners: ArrayLike<number>, count: number): void {
    this.padTo(firstTriangle);
    for (let i = 2; i < count; i++) this.triangles.push(corners[0], corners[i - 1], corners[i]);
  }

  toArray(triangleCount: number): Uint32Array {
    this.padTo(triangleCount);
    return this.triangles.toArray();
  }

  private padTo(triangleCount: number): void {
    while (this.triangles.count < triangleCount) this.triangles.push(0, 0, 0);
  }
}
