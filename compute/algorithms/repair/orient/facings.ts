import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import type { Connectivity } from '../../../geometry/topology/surface.ts';
import { triangleOf } from '../../../geometry/topology/triangles.ts';

/** Gathers faces into sheets, and keeps track of which of them face against the first of their sheet. */
export class Facings {
  /** Member 2f is the front of face f, and 2f + 1 its back. */
  private readonly sides: DisjointSets;

  constructor(faceCount: number) {
    this.sides = new DisjointSets(2 * faceCount);
  }

  /** Joins the faces of two sides on one edge. */
  joinAcross({ points }: Connectivity, side: number, otherSide: number): void {
    this.join(triangleOf(side), triangleOf(otherSide), points[side] === points[otherSide]);
  }

  /** Joins two faces, unless that would twist their sheet. */
  join(face: number, otherFace: number, isAgainst: boolean): void {
    const one = 2 * face;
    const other = 2 * otherFace + Number(isAgainst);
    if (this.sides.find(one) >> 1 === this.sides.find(other) >> 1) return;
    this.sides.join(one, other);
    this.sides.join(one ^ 1, other ^ 1);
  }

  /** The first face of a face's sheet. */
  sheetOf(face: number): number {
    return this.sides.find(2 * face) >> 1;
  }

  isAgainstSheet(face: number): boolean {
    return (this.sides.find(2 * face) & 1) === 1;
  }
}
