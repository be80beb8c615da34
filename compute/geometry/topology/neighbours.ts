import { type Connectivity, NONE } from './surface.ts';
import { nextCorner, previousCorner } from './triangles.ts';

/** Finds the points that share an edge with a point. */
export class Neighbours {
  private readonly firstCorner: Int32Array;
  private readonly nextAtPoint: Int32Array;
  private readonly points: Uint32Array;

  constructor({ points, pointOfVertex }: Connectivity) {
    this.points = points;
    this.firstCorner = new Int32Array(pointOfVertex.length).fill(NONE);
    this.nextAtPoint = new Int32Array(points.length);
    for (let corner = 0; corner < points.length; corner++) {
      this.nextAtPoint[corner] = this.firstCorner[points[corner]];
      this.firstCorner[points[corner]] = corner;
    }
  }

  /** A neighbour comes once for each triangle on the edge to it. */
  of(point: number): number[] {
    const found: number[] = [];
    for (let corner = this.firstCorner[point]; corner !== NONE; corner = this.nextAtPoint[corner])
      found.push(this.points[nextCorner(corner)], this.points[previousCorner(corner)]);
    return found;
  }
}
