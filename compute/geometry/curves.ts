import { type BlobRef, putBlob, type Store, type StoreReader } from '../core/store.ts';
import { type Attribute, columnValues, RangeTracker, readColumn } from './attribute.ts';
import { type Bounds, boundsOfPoints, originFor, relativePositions } from './bounds.ts';
import { type CurveGraph, type CurveMeasures, measureGraph } from './curve-graph.ts';
import type { GridFrame } from './grid-frame.ts';
import type { Report } from './report.ts';
import { add, type Vec3 } from './vector.ts';

/** The attribute that holds each node's distance from the wall. */
export const RADIUS = 'radius';
/** The attributes of a centre line that describe the cross-section at each node. */
export const VESSEL_ATTRIBUTES = ['area', 'leastDiameter', 'greatestDiameter'] as const;
/** The attribute that holds the least branch detail, in percent, at which a node is part of a skeleton. */
export const DETAIL = 'detail';
/** The attribute that marks curves as contours: 1 along a major one and 0 along a minor one. */
export const MAJOR = 'major';
/** The attribute that marks curves as a section: each node's distance along its plane or line. */
export const STATION = 'station';

/** By the signs of the Jacobian's eigenvalues. At a degenerate point one is next to zero, as along a straight tube. */
export const CRITICAL_TYPES = ['attracting', 'saddle', 'repelling', 'degenerate'] as const;
export type CriticalType = (typeof CRITICAL_TYPES)[number];

/** What describes the first `nodeCount` nodes and the edges between them. */
export interface CurveExtent {
  bounds: Bounds;
  nodeCount: number;
  measures: CurveMeasures;
}

export interface DetailStep extends CurveExtent {
  percent: number;
}

/** A skeleton's force field, for looking at. */
export interface FieldSamples extends GridFrame {
  /**
   * Four int8 for each voxel: the force along the grid's axes, over the sum of its parts' sizes, times 127; and the
   * divergence of its direction times `DIVERGENCE_SCALE`, or `OUTSIDE_FIELD`.
   */
  values: BlobRef;
}
export const DIVERGENCE_SCALE = 40;
export const OUTSIDE_FIELD = -128;

/**
 * A graph of nodes joined by straight edges, such as a skeleton. The arrays may go on past `nodeCount` and
 * `measures.edges`, with the finer branches that a higher `detail` brings in.
 */
export interface CurveData extends CurveExtent {
  kind: 'curves';
  origin: Vec3;
  /** float32 x, y, z relative to `origin`. */
  positions: BlobRef;
  /** uint32: two nodes for each edge. */
  edges: BlobRef;
  /** One element per node. */
  attributes: Attribute[];
  /** The present branch detail, and each one at which the graph grows, from 0 up. */
  detail?: { percent: number; steps: DetailStep[] };
  /** float32 x, y, z relative to `origin`, sorted by type, and how many there are of each of `CRITICAL_TYPES`. */
  criticalPoints?: { positions: BlobRef; counts: number[] };
  field?: FieldSamples;
}

export function holdsContours({ attributes }: CurveData): boolean {
  return attributes.some(({ name }) => name === MAJOR);
}

export function curveReport({ nodeCount, measures, detail, criticalPoints }: CurveData): Report {
  const { components, loops, ends, branches, length } = measures;
  const critical = criticalPoints?.counts.map((count, type) => [`${CRITICAL_TYPES[type]}Points`, count]) ?? [];
  return {
    components,
    loops,
    ends,
    branches,
    length,
    nodes: nodeCount,
    ...(detail && { detail: detail.percent }),
    ...Object.fromEntries(critical),
  };
}

/** The same skeleton with more or fewer branches. Nothing is read or computed. */
export function atDetail(data: CurveData, percent: number): CurveData {
  if (!data.detail) return data;
  const { steps } = data.detail;
  const { bounds, nodeCount, measures } = steps.findLast((step) => step.percent <= percent) ?? steps[0];
  return { ...data, bounds, nodeCount, measures, detail: { percent, steps } };
}

export function extentOf(graph: CurveGraph): CurveExtent {
  const { min, max } = boundsOfPoints(graph.positions);
  return {
    bounds: { min: add(min, graph.origin), max: add(max, graph.origin) },
    nodeCount: graph.radii.length,
    measures: measureGraph(graph),
  };
}

/** A graph from absolute x, y, z triples. */
export function graphOfPoints(points: Float64Array, edges: Uint32Array, radii: Float32Array): CurveGraph {
  const origin = originFor(boundsOfPoints(points));
  return { origin, positions: relativePositions(points, origin), edges, radii };
}

export async function nodeAttribute(
  store: Store,
  name: string,
  values: Float32Array | Float64Array,
): Promise<Attribute> {
  const { range } = new RangeTracker().add(values);
  const type = values instanceof Float32Array ? 'float32' : 'float64';
  return { name, type, components: 1, range, values: await putBlob(store, values) };
}

export async function storeCurves(store: Store, graph: CurveGraph): Promise<CurveData> {
  return {
    kind: 'curves',
    origin: graph.origin,
    ...extentOf(graph),
    positions: await putBlob(store, graph.positions),
    edges: await putBlob(store, graph.edges),
    attributes: [await nodeAttribute(store, RADIUS, graph.radii)],
  };
}

/** The graph at its present detail. */
export async function loadCurves(store: StoreReader, data: CurveData): Promise<CurveGraph> {
  const positions = new Float32Array(3 * data.nodeCount);
  const edges = new Uint32Array(2 * data.measures.edges);
  const radii = new Float32Array(data.nodeCount);
  await store.read(data.positions.blob, 0, positions);
  await store.read(data.edges.blob, 0, edges);
  const radius = data.attributes.find(({ name }) => name === RADIUS);
  if (radius) radii.set(columnValues(await readColumn(store, radius, 0, data.nodeCount)));
  return { origin: data.origin, positions, edges, radii };
}
