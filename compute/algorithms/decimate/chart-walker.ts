import { distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import type { WorkMesh } from './collapser.ts';
import { linkCorners, NONE } from './corner-links.ts';

/** Finds closest points by walking over the source from wedge to wedge, and so never crosses a seam. */
export class ChartWalker {
  private readonly wedges: Uint32Array;
  private readonly heads: Uint32Array;
  private readonly nexts: Uint32Array;

  constructor(private readonly work: WorkMesh) {
    this.wedges = work.wedges ?? work.indices;
    const links = linkCorners(this.wedges, this.wedges.reduce((most, wedge) => Math.max(most, wedge)) + 1);
    this.heads = links.heads;
    this.nexts = links.nexts;
  }

  triangleOf(wedge: number): number {
    return Math.floor(this.heads[wedge] / 3);
  }

  /** Leaves the point's place on the triangle in `closest`. */
  walk(wedge: number, x: number, y: number, z: number): number {
    const { work, wedges, heads, nexts } = this;
    let best = this.triangleOf(wedge);
    let least = distanceToTriangle(work, best, x, y, z);
    for (let from = -1; from !== best && least > 0; ) {
      from = best;
      for (let at = 3 * from; at < 3 * from + 3; at++) {
        for (let corner = heads[wedges[at]]; corner !== NONE; corner = nexts[corner]) {
          const distance = distanceToTriangle(work, (corner / 3) | 0, x, y, z);
          if (distance >= least) continue;
          least = distance;
          best = (corner / 3) | 0;
        }
      }
    }
    distanceToTriangle(work, best, x, y, z);
    return best;
  }
}
