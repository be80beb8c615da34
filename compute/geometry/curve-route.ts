import { type CurveGraph, neighboursOf, nodeGap } from './curve-graph.ts';

/** The shortest ways along the curves from one node to all the others. */
export class Routes {
  /** Infinity for the nodes of other components. */
  readonly distances: Float64Array;
  private readonly before: Int32Array;

  constructor(
    graph: CurveGraph,
    from: number,
    neighbours: readonly number[][] = neighboursOf(graph.radii.length, graph.edges),
  ) {
    this.distances = new Float64Array(neighbours.length).fill(Infinity);
    this.before = new Int32Array(neighbours.length).fill(-1);
    this.distances[from] = 0;
    // Edges are nearly equal in length, so a plain queue seldom has to visit a node twice.
    const queue = [from];
    for (const node of queue) {
      for (const other of neighbours[node]) {
        const distance = this.distances[node] + nodeGap(graph, node, other);
        if (distance >= this.distances[other]) continue;
        this.distances[other] = distance;
        this.before[other] = node;
        queue.push(other);
      }
    }
  }

  get farthest(): number {
    const reach = this.distances.map((distance) => (distance < Infinity ? distance : -1));
    return reach.indexOf(reach.reduce((a, b) => Math.max(a, b)));
  }

  to(node: number): number[] {
    const nodes: number[] = [];
    for (let at = node; at >= 0; at = this.before[at]) nodes.push(at);
    return nodes.reverse();
  }
}
