// A curve graph from polylines over a list of points, as VTK and 3D Slicer keep them.
import { InputError } from '../../core/errors.ts';
import type { Store } from '../../core/store.ts';
import { grouped } from '../../core/wording.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import { type CurveData, graphOfPoints, nodeAttribute, VESSEL_ATTRIBUTES } from '../../geometry/curves.ts';
import { vectorAt } from '../../geometry/vector.ts';
import { distinctEdges, MAX_NODES, NODE_COLUMNS, storeWithColumns } from './node-columns.ts';

/** Names of arrays, best first, and what each is multiplied by to give the radius. The second is VMTK's. */
const RADIUS_NAMES: [RegExp, number][] = [
  [/^radius$/i, 1],
  [/^maximuminscribedsphereradius$/i, 1],
  [/radius|^radii$|^r$/i, 1],
  [/diameter/i, 0.5],
];

/** Arrays of one number for each element, by name. */
export type NamedValues = Map<string, ArrayLike<number>>;

export interface FileLines {
  points: ArrayLike<number>;
  /** Places in `points`. One alone is a node with no edge. */
  lines: number[][];
  values: NamedValues;
}

export function radiiAmong(values: NamedValues): Float64Array | undefined {
  for (const [pattern, factor] of RADIUS_NAMES) {
    const found = [...values].find(([name]) => pattern.test(name));
    if (found) return Float64Array.from(found[1], (value) => factor * value);
  }
  return undefined;
}

/** Many programs give each line its own points. Where no lines share one, an end joins what lies exactly there. */
function joinEnds({ points, lines }: FileLines): void {
  const used = lines.flatMap((line) => (line[0] === line.at(-1) && line.length > 1 ? line.slice(1) : line));
  if (new Set(used).size < used.length) return;
  const keyOf = (point: number): string => vectorAt(points, point).join();
  const firstAt = new Map(used.toReversed().map((point) => [keyOf(point), point]));
  for (const line of lines) for (const point of line.slice(1, -1)) firstAt.set(keyOf(point), point);
  for (const line of lines)
    for (const end of line.length > 1 ? [0, line.length - 1] : [])
      line[end] = firstAt.get(keyOf(line[end])) ?? line[end];
}

export async function storeLines(store: Store, set: FileLines): Promise<CurveData> {
  const { points, lines, values } = set;
  const count = points.length / 3;
  if (count > MAX_NODES) throw new InputError(`the file has more than ${grouped(MAX_NODES)} points`);
  const named = (wanted: string): ArrayLike<number> | undefined =>
    [...values].find(([name]) => name.toLowerCase() === wanted.toLowerCase())?.[1];
  // In a tree with parents, nodes at one place are meant to be apart.
  if (!named('parent')) joinEnds(set);

  const kept = [...new Set(lines.flat())].sort((a, b) => a - b);
  if (kept.length === 0) throw new InputError('the file has no lines');
  const nodes = new Int32Array(count).fill(-1);
  for (const [node, point] of kept.entries()) nodes[point] = node;
  const pairs: number[] = [];
  for (const line of lines) for (let at = 1; at < line.length; at++) pairs.push(nodes[line[at - 1]], nodes[line[at]]);
  const radii = radiiAmong(values);
  const places = Float64Array.from(kept.flatMap((point) => vectorAt(points, point)));
  const keptRadii = Float32Array.from(kept, (point) => (radii ? radii[point] : 0));
  if (![places, keptRadii].every((numbers) => numbers.every((value) => Math.abs(value) < MAX_COORDINATE)))
    throw new InputError('a coordinate or a radius is not finite');

  const keptOf = (name: string): number[] | undefined => {
    const all = named(name);
    return all && kept.map((point) => all[point]);
  };
  const [type, parent, id] = NODE_COLUMNS.map(keptOf);
  const graph = graphOfPoints(places, distinctEdges(pairs), keptRadii);
  const data = await storeWithColumns(store, graph, { type, id, parent: parent?.map((point) => nodes[point] ?? -1) });
  for (const name of VESSEL_ATTRIBUTES) {
    const measures = keptOf(name);
    if (measures) data.attributes.push(await nodeAttribute(store, name, Float32Array.from(measures)));
  }
  return data;
}
