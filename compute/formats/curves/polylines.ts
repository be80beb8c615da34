// Curves as the polylines that drawing and mapping formats hold.
import type { StoreReader } from '../../core/store.ts';
import { columnValues, readColumn } from '../../geometry/attribute.ts';
import { chainsOf, neighboursOf } from '../../geometry/curve-graph.ts';
import { type CurveData, loadCurves, MAJOR, STATION } from '../../geometry/curves.ts';
import type { Frame } from '../../geometry/frame.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { shortDecimal } from '../text/write-text.ts';

export interface Polyline {
  /** In as few digits as they need. A closed line's first is not repeated. */
  points: Vec3[];
  isClosed: boolean;
  /** Undefined unless it is a contour. */
  isMajor?: boolean;
  /** For each point. Undefined unless it is a section. */
  stations?: number[];
}

/** One for each branch. Contours with y up are turned to z up, which is where their readers look for the level. */
export async function loadPolylines(
  store: StoreReader,
  data: CurveData,
  { up }: Partial<Frame>,
): Promise<Iterable<Polyline>> {
  const { origin, positions, edges } = await loadCurves(store, data);
  const [majors, stations] = await Promise.all(
    [MAJOR, STATION].map(async (wanted) => {
      const attribute = data.attributes.find(({ name }) => name === wanted);
      return attribute && columnValues(await readColumn(store, attribute, 0, data.nodeCount));
    }),
  );
  const pointOf = (node: number): Vec3 => {
    const [x, y, z] = origin.map((start, axis) => Number(shortDecimal(positions[3 * node + axis], start)));
    return majors && up === 'y' ? [x, -z, y] : [x, y, z];
  };
  const chains = chainsOf(neighboursOf(data.nodeCount, edges));
  return {
    *[Symbol.iterator]() {
      for (const nodes of chains) {
        const isClosed = nodes[0] === nodes.at(-1);
        const own = isClosed ? nodes.slice(0, -1) : nodes;
        yield {
          points: own.map(pointOf),
          isClosed,
          isMajor: majors && majors[nodes[0]] > 0,
          stations: stations && own.map((node) => stations[node]),
        };
      }
    },
  };
}
