import { type CurveGraph, distancesAlong, nodePoint } from '../../geometry/curve-graph.ts';
import { spokesOf } from '../../geometry/spokes.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.ts';

/** A place on a line, with the axes of the plane that is square to the line there. */
export interface Station {
  centre: Vec3;
  across: Vec3;
  up: Vec3;
  radius: number;
}

/** A line of nodes as a function of the distance along it. */
export class Course {
  readonly distances: number[];
  readonly length: number;

  constructor(
    private readonly graph: CurveGraph,
    private readonly nodes: readonly number[],
  ) {
    this.distances = distancesAlong(graph, nodes);
    this.length = this.distances[nodes.length - 1];
  }

  /**
   * The axes turn as little as they can from each station to the next. The line's direction is taken over a radius each
   * way, or over `least`, since a skeleton wavers within that.
   */
  stationsAt(distances: readonly number[], least = 0): Station[] {
    let across: Vec3 | undefined;
    return distances.map((distance) => {
      const { centre, radius } = this.at(distance);
      const reach = Math.max(radius, least, 1e-6 * this.length);
      const chord = subtract(this.at(distance + reach).centre, this.at(distance - reach).centre);
      const tangent: Vec3 = length(chord) > 0 ? normalize(chord) : [0, 0, 1];
      const carried = across && subtract(across, scale(tangent, dot(across, tangent)));
      across = carried && length(carried) > 0.1 ? normalize(carried) : spokesOf(tangent)(0);
      return { centre, across, up: cross(tangent, across), radius };
    });
  }

  private at(distance: number): { centre: Vec3; radius: number } {
    const { graph, nodes, distances } = this;
    let [low, high] = [0, nodes.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (distances[middle] <= distance) low = middle;
      else high = middle;
    }
    const fraction = Math.max(0, Math.min(1, (distance - distances[low]) / (distances[high] - distances[low]) || 0));
    const [from, to] = [nodePoint(graph, nodes[low]), nodePoint(graph, nodes[high])];
    const radius = graph.radii[nodes[low]] + fraction * (graph.radii[nodes[high]] - graph.radii[nodes[low]]);
    return { centre: add(from, scale(subtract(to, from), fraction)), radius };
  }
}

export function pointOn({ centre, across, up }: Station, u: number, v: number): Vec3 {
  return add(centre, add(scale(across, u), scale(up, v)));
}
