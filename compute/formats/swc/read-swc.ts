import { InputError } from '../../core/errors.ts';
import { MAX_COORDINATE } from '../../geometry/build-mesh.ts';
import { graphOfPoints } from '../../geometry/curves.ts';
import { UNITS, type Units } from '../../geometry/frame.ts';
import { distinctEdges, MAX_NODES, storeWithColumns } from '../curves/node-columns.ts';
import type { Reader } from '../format.ts';
import { LineScanner } from '../text/line-scanner.ts';

const LOOP_CUT = /^#\s*loop cut between nodes (\d+) and (\d+)/;
const UNITS_LINE = /^#\s*units:\s*([\w-]+)/;

/** Rows may come in any order. Loops that the header says were cut are joined again. */
export const readSwc: Reader = async (job, source) => {
  const scanner = new LineScanner(source);
  const nodeOfId = new Map<number, number>();
  const [points, radii, types, parentIds, joinedIds]: number[][] = [[], [], [], [], []];
  let units: Units | undefined;
  while (await scanner.nextBlock()) {
    while (scanner.nextLine()) {
      if (!scanner.hasMore() || scanner.peekRest().startsWith('#')) {
        const comment = scanner.rest();
        joinedIds.push(...(LOOP_CUT.exec(comment)?.slice(1).map(Number) ?? []));
        units ??= UNITS.find((name) => name === UNITS_LINE.exec(comment)?.[1]);
        continue;
      }
      const [id, type, x, y, z, radius, parent] = Array.from({ length: 7 }, () => scanner.number());
      if (![x, y, z, radius].every((value) => Math.abs(value) < MAX_COORDINATE))
        throw scanner.error('a coordinate or a radius is not finite');
      if (nodeOfId.has(id)) throw scanner.error(`there is already a node ${id}`);
      if (radii.length === MAX_NODES) throw scanner.error('the file has more than 5,000,000 nodes');
      nodeOfId.set(id, radii.push(radius) - 1);
      points.push(x, y, z);
      types.push(type);
      parentIds.push(parent);
      if (parent >= 0) joinedIds.push(parent, id);
    }
    await job.advance('Reading', scanner.fraction);
  }
  if (radii.length === 0) throw new InputError('the file has no nodes');

  const pairs: number[] = [];
  for (let at = 0; at < joinedIds.length; at += 2) {
    const [a, b] = [joinedIds[at], joinedIds[at + 1]].map((id) => nodeOfId.get(id));
    // Some programs give a root the parent 0, or itself.
    if (a === b || (a === undefined && joinedIds[at] === 0)) continue;
    if (a === undefined || b === undefined)
      throw new InputError(`nodes ${joinedIds[at]} and ${joinedIds[at + 1]} are joined, but one is not in the file`);
    pairs.push(a, b);
  }
  const graph = graphOfPoints(Float64Array.from(points), distinctEdges(pairs), Float32Array.from(radii));
  const ids = [...nodeOfId.keys()];
  const parent = parentIds.map((id, node) => (id < 0 || id === ids[node] ? -1 : (nodeOfId.get(id) ?? -1)));
  const isInOrder = ids.every((id, node) => id === node + 1 && parent[node] < node);
  const columns = { type: types, parent, id: isInOrder ? undefined : ids };
  return { data: await storeWithColumns(job.store, graph, columns), units };
};
