import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import type { Surface } from '../../geometry/topology/surface.ts';
import { triangleOf } from '../../geometry/topology/triangles.ts';

/** Gathers faces into sheets, and keeps track of which of them face against the first of their sheet. */
export class Facings {
  /** Member 2f is the front of face f, and 2f + 1 its back. */
  private readonly sides: DisjointSets;

  constructor(faceCount: number) {
    this.sides = new DisjointSets(2 * faceCount);
  }

  /** Joins the faces of two sides on one edge, unless that would twist their sheet. */
  join({ points }: Surface, side: number, otherSide: number): void {
    const one = 2 * triangleOf(side);
    const other = 2 * triangleOf(otherSide) + Number(points[side] === points[otherSide]);
    if (this.sides.find(one) >> 1 === this.sides.find(other) >> 1) return;
    this.sides.join(one, other);
    this.sides.join(one ^ 1, other ^ 1);
  }

  /** Its first face. */
  sheetOf(face: number): number {
    return this.sides.find(2 * face) >> 1;
  }

  isAgainstSheet(face: number): boolean {
    return (this.sides.find(2 * face) & 1) === 1;
  }
}
