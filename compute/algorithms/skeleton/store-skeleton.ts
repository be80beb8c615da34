import { putBlob, type Store } from '../../core/store.ts';
import { relativePositions } from '../../geometry/bounds.ts';
import type { CurveGraph } from '../../geometry/curve-graph.ts';
import {
  CRITICAL_TYPES,
  type CurveData,
  DETAIL,
  type DetailStep,
  extentOf,
  graphOfPoints,
  nodeAttribute,
  storeCurves,
} from '../../geometry/curves.ts';
import { type GridFrame, gridToWorld } from '../../geometry/grid-frame.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import type { CriticalPoint } from './field/critical-points.ts';
import type { Sketch } from './graph/assemble.ts';

function detailSteps(graph: CurveGraph, details: readonly number[]): DetailStep[] {
  const { origin, positions, edges, radii } = graph;
  let edgeEnd = 0;
  return [...new Set(details)].map((percent) => {
    const nodes = details.lastIndexOf(percent) + 1;
    while (edgeEnd < edges.length && Math.max(edges[edgeEnd], edges[edgeEnd + 1]) < nodes) edgeEnd += 2;
    const shown = { positions: positions.subarray(0, 3 * nodes), radii: radii.subarray(0, nodes) };
    return { percent, ...extentOf({ origin, ...shown, edges: edges.subarray(0, edgeEnd) }) };
  });
}

/** What was found in one solid, in its voxels. */
export interface SkeletonPart extends Sketch {
  frame: GridFrame;
  criticalPoints: CriticalPoint[];
}

const inWorld = (frame: GridFrame, point: Vec3): Vec3 => gridToWorld(frame, add(point, [0.5, 0.5, 0.5]));

/** The skeletons as one, in the model's coordinates and at full detail. */
export async function storeSkeleton(store: Store, pieces: readonly SkeletonPart[]): Promise<CurveData> {
  const nodes = pieces
    .flatMap((piece, index) => piece.details.map((detail, node) => ({ piece, index, node, detail })))
    .sort((a, b) => a.detail - b.detail);
  const places = pieces.map(({ points }) => new Uint32Array(points.length));
  for (const [place, { index, node }] of nodes.entries()) places[index][node] = place;
  const edges = pieces
    .flatMap((piece, index) => piece.edges.map((pair) => pair.map((node) => places[index][node])))
    .sort((a, b) => Math.max(...a) - Math.max(...b));
  const graph = graphOfPoints(
    Float64Array.from(nodes.flatMap(({ piece, node }) => inWorld(piece.frame, piece.points[node]))),
    Uint32Array.from(edges.flat()),
    Float32Array.from(nodes, ({ piece, node }) => piece.radii[node] * piece.frame.voxelSize[0]),
  );
  const data = await storeCurves(store, graph);
  const details = nodes.map(({ detail }) => detail);
  const byType = CRITICAL_TYPES.map((wanted) =>
    pieces.flatMap(({ frame, criticalPoints }) =>
      criticalPoints.filter(({ type }) => type === wanted).map(({ point }) => inWorld(frame, point)),
    ),
  );
  return {
    ...data,
    attributes: [...data.attributes, await nodeAttribute(store, DETAIL, Float32Array.from(details))],
    detail: { percent: 100, steps: detailSteps(graph, details) },
    criticalPoints: {
      positions: await putBlob(store, relativePositions(Float64Array.from(byType.flat(2)), graph.origin)),
      counts: byType.map((ofType) => ofType.length),
    },
  };
}
