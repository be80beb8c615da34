import { type CurveGraph, distancesAlong, nodePoint } from '../geometry/curve-graph.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../geometry/vector.ts';

export interface FlightStop {
  eye: Vec3;
  forward: Vec3;
  up: Vec3;
}

const STATIONS = 400;

/** Evenly spaced views along a run of nodes. Each looks a little way ahead, and rolls no more than it must. */
export function stationsAlong(graph: CurveGraph, nodes: readonly number[], firstUp: Vec3): FlightStop[] {
  const distances = distancesAlong(graph, nodes);
  const total = distances[distances.length - 1];
  const pointAt = (distance: number): Vec3 => {
    const place = Math.max(0, Math.min(total, distance));
    const next = Math.max(
      1,
      distances.findIndex((other) => other >= place),
    );
    const fraction = (place - distances[next - 1]) / (distances[next] - distances[next - 1]) || 0;
    return add(scale(nodePoint(graph, nodes[next - 1]), 1 - fraction), scale(nodePoint(graph, nodes[next]), fraction));
  };
  const meanRadius = nodes.reduce((sum, node) => sum + graph.radii[node], 0) / nodes.length;
  const gaze = Math.min(total / 4, Math.max(2 * meanRadius, total / 100));
  let up = firstUp;
  return Array.from({ length: STATIONS + 1 }, (_, station) => {
    const distance = (total * station) / STATIONS;
    const forward = normalize(subtract(pointAt(distance + gaze), pointAt(distance - gaze / 4)));
    const upright = subtract(up, scale(forward, dot(up, forward)));
    up = normalize(length(upright) > 1e-3 ? upright : cross(forward, [up[1], up[2], up[0]]));
    return { eye: pointAt(distance), forward, up };
  });
}
