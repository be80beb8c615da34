// What a traced tree has at each node besides its place and radius. SWC, VTK and JSON all hold it.
import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import type { Store, StoreReader } from '../../core/store.ts';
import { columnValues, readColumn } from '../../geometry/attribute.ts';
import type { CurveGraph } from '../../geometry/curve-graph.ts';
import { type CurveData, nodeAttribute, storeCurves } from '../../geometry/curves.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

/** SWC's structure type; the index of the parent node, or -1; and SWC's id, where that is not the index plus one. */
export const NODE_COLUMNS = ['type', 'parent', 'id'] as const;
export type NodeColumns = { [Name in (typeof NODE_COLUMNS)[number]]?: ArrayLike<number> };

const MAX_MEGABYTES = 256;
export const MAX_NODES = 5_000_000;

export async function readCurveText(source: ByteSource): Promise<string> {
  if (source.size > MAX_MEGABYTES * MEGABYTE) throw new InputError(`a curve file may be up to ${MAX_MEGABYTES} MB`);
  return decodeText(await readRange(source, 0, source.size));
}

/** A column is kept only if it has a whole number for every node. */
export async function storeWithColumns(store: Store, graph: CurveGraph, columns: NodeColumns): Promise<CurveData> {
  const data = await storeCurves(store, graph);
  for (const name of NODE_COLUMNS) {
    const values = Float64Array.from(columns[name] ?? []);
    if (values.length === data.nodeCount && values.every(Number.isSafeInteger))
      data.attributes.push(await nodeAttribute(store, name, values));
  }
  return data;
}

export async function loadColumns(store: StoreReader, data: CurveData): Promise<NodeColumns> {
  const columns: NodeColumns = {};
  for (const name of NODE_COLUMNS) {
    const attribute = data.attributes.find((one) => one.name === name);
    if (attribute) columns[name] = columnValues(await readColumn(store, attribute, 0, data.nodeCount));
  }
  return columns;
}

/** Pairs of nodes as edges, without those that repeat another or join a node to itself. */
export function distinctEdges(pairs: readonly number[]): Uint32Array {
  const seen = new Set<number>();
  const edges: number[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const [a, b] = [pairs[at], pairs[at + 1]];
    const key = Math.min(a, b) * MAX_NODES + Math.max(a, b);
    if (a !== b && !seen.has(key)) edges.push(a, b);
    seen.add(key);
  }
  return Uint32Array.from(edges);
}
