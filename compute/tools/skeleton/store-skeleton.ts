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
import type { Field } from './field/field.ts';
import { storeSamples } from './field/samples.ts';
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

/** The skeleton in the model's coordinates, at full detail. */
export async function storeSkeleton(
  store: Store,
  frame: GridFrame,
  field: Field,
  { points, edges, details }: Sketch,
  criticalPoints: readonly CriticalPoint[],
): Promise<CurveData> {
  const inWorld = (all: Vec3[]): Float64Array =>
    Float64Array.from(all.flatMap((point) => gridToWorld(frame, add(point, [0.5, 0.5, 0.5]))));
  const radii = Float32Array.from(points, (point) => field.volume.radiusAt(point) * frame.voxelSize[0]);
  const graph = graphOfPoints(inWorld(points), Uint32Array.from(edges), radii);
  const data = await storeCurves(store, graph);
  const byType = CRITICAL_TYPES.map((wanted) =>
    criticalPoints.filter(({ type }) => type === wanted).map(({ point }) => point),
  );
  return {
    ...data,
    attributes: [...data.attributes, await nodeAttribute(store, DETAIL, Float32Array.from(details))],
    detail: { percent: 100, steps: detailSteps(graph, details) },
    criticalPoints: {
      positions: await putBlob(store, relativePositions(inWorld(byType.flat()), graph.origin)),
      counts: byType.map((ofType) => ofType.length),
    },
    field: await storeSamples(store, field, frame),
  };
}
