import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import { graphOfPoints } from '../../geometry/curves.ts';
import { UNITS } from '../../geometry/frame.ts';
import { vectorAt } from '../../geometry/vector.ts';
import { distinctEdges, MAX_MEGABYTES, MAX_NODES, NODE_COLUMNS, storeWithColumns } from '../curves/node-columns.ts';
import type { Reader } from '../format.ts';
import { readRange } from '../io/files.ts';
import { parseVtk, type VtkDataset } from './vtk-dataset.ts';

/** Names of arrays, best first, and what each is multiplied by to give the radius. The second is VMTK's. */
const RADIUS_NAMES: [RegExp, number][] = [
  [/^radius$/, 1],
  [/^maximuminscribedsphereradius$/, 1],
  [/radius|^radii$|^r$/, 1],
  [/diameter/, 0.5],
];

/** For each point. A radius that is given by cell goes to the cell's points, and the largest where cells meet. */
function radiiOf({ points, cells, pointArrays, cellArrays }: VtkDataset): Float64Array | undefined {
  for (const arrays of [pointArrays, cellArrays]) {
    for (const [pattern, factor] of RADIUS_NAMES) {
      const values = [...arrays].find(([name]) => pattern.test(name))?.[1].map((value) => factor * value);
      if (!values) continue;
      if (arrays === pointArrays) return values;
      const radii = new Float64Array(points.length / 3);
      for (const [index, cell] of cells.entries())
        for (const point of cell.points) radii[point] = Math.max(radii[point], values[index]);
      return radii;
    }
  }
  return undefined;
}

/** Many programs give each line its own points. Where no lines share one, an end joins what lies exactly there. */
function joinEnds({ points, cells }: VtkDataset): void {
  const used = cells.flatMap((cell) => [...cell.points]);
  if (new Set(used).size < used.length) return;
  const keyOf = (point: number): string => vectorAt(points, point).join();
  const firstAt = new Map(used.toReversed().map((point) => [keyOf(point), point]));
  for (const { points: line, isLine } of cells)
    for (const point of isLine ? line.subarray(1, -1) : []) firstAt.set(keyOf(point), point);
  for (const { points: line, isLine } of cells)
    for (const end of isLine && line.length > 1 ? [0, line.length - 1] : [])
      line[end] = firstAt.get(keyOf(line[end])) ?? line[end];
}

/** Lines and vertices from legacy PolyData or an unstructured grid, in text or binary. */
export const readVtk: Reader = async (job, source) => {
  if (source.size > MAX_MEGABYTES * MEGABYTE) throw new InputError(`a curve file may be up to ${MAX_MEGABYTES} MB`);
  const set = await parseVtk(job, await readRange(source, 0, source.size));
  const { points, cells, pointArrays } = set;
  const count = points.length / 3;
  if (count > MAX_NODES) throw new InputError(`the file has more than ${grouped(MAX_NODES)} points`);
  if (cells.some((cell) => cell.points.some((point) => !(Number.isInteger(point) && point >= 0 && point < count))))
    throw new InputError('a cell names a point that is not in the file');
  // In a tree with parents, nodes at one place are meant to be apart.
  if (!pointArrays.has('parent')) joinEnds(set);

  const kept = [...new Set(cells.flatMap((cell) => [...cell.points]))].sort((a, b) => a - b);
  if (kept.length === 0) throw new InputError('the file has no lines');
  const nodes = new Int32Array(count).fill(-1);
  for (const [node, point] of kept.entries()) nodes[point] = node;
  const pairs: number[] = [];
  for (const { points: line, isLine } of cells)
    for (let at = 1; isLine && at < line.length; at++) pairs.push(nodes[line[at - 1]], nodes[line[at]]);
  const radii = radiiOf(set);
  if (!radii) job.warn('the file has no array of radii, so they are all 0');
  const places = Float64Array.from(kept.flatMap((point) => vectorAt(points, point)));
  const keptRadii = Float32Array.from(kept, (point) => (radii ? radii[point] : 0));
  if (![places, keptRadii].every((values) => values.every((value) => Math.abs(value) < MAX_COORDINATE)))
    throw new InputError('a coordinate or a radius is not finite');

  const [type, parent, id] = NODE_COLUMNS.map((name) => pointArrays.get(name)).map(
    (values) => values && kept.map((point) => values[point]),
  );
  const graph = graphOfPoints(places, distinctEdges(pairs), keptRadii);
  return {
    data: await storeWithColumns(job.store, graph, { type, id, parent: parent?.map((point) => nodes[point] ?? -1) }),
    units: UNITS.find((name) => name === /units: (\w+)/.exec(set.title)?.[1]),
  };
};
