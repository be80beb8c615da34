import { type ReactElement, useMemo, useState } from 'react';
import { grouped } from '../../../compute/core/wording.ts';
import { type Branch, nodePoint } from '../../../compute/geometry/curve-graph.ts';
import type { LoadedGraph } from './use-graph.ts';
import { useHighlight } from './use-highlight.ts';

const MAX_ROWS = 200;

const COLUMNS = [
  ['length', 'Length', 'Length along the branch'],
  ['meanRadius', 'Mean r', 'Mean radius'],
  ['leastRadius', 'Least r', 'Least radius'],
  ['tortuosity', 'Tortuosity', 'Length over the distance between its ends'],
] as const;
type Column = (typeof COLUMNS)[number][0];

export function brief(value: number): string {
  return value >= 1000 ? grouped(Math.round(value)) : value.toPrecision(3);
}

/** Branches have the numbers that the CSV gives them. The one under the pointer is marked in the view. */
export function BranchTable({ graph, branches }: LoadedGraph): ReactElement {
  const [order, setOrder] = useState<{ by: Column; sign: number }>({ by: 'length', sign: -1 });
  const [pointed, setPointed] = useState<Branch>();
  const marked = useMemo(
    () => (pointed && branches.includes(pointed) ? pointed.nodes.map((node) => nodePoint(graph, node)) : []),
    [graph, branches, pointed],
  );
  useHighlight(marked, 'line');
  const sortValue = (index: number): number => branches[index][order.by] ?? Number.MAX_VALUE;
  const rows = [...branches.keys()].sort((a, b) => order.sign * (sortValue(a) - sortValue(b))).slice(0, MAX_ROWS);
  return (
    <div className="branch-table">
      <table aria-label="Branches" onPointerLeave={() => setPointed(undefined)}>
        <thead>
          <tr>
            <th>#</th>
            {COLUMNS.map(([by, label, help]) => (
              <th key={by} aria-sort={by !== order.by ? undefined : order.sign > 0 ? 'ascending' : 'descending'}>
                <button
                  type="button"
                  title={help}
                  onClick={() => setOrder({ by, sign: by === order.by ? -order.sign : -1 })}
                >
                  {label}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((index) => (
            <tr key={index} onPointerEnter={() => setPointed(branches[index])}>
              <td className="muted">{index + 1}</td>
              {COLUMNS.map(([by]) => {
                const value = branches[index][by];
                return <td key={by}>{value === null ? 'loop' : brief(value)}</td>;
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {branches.length > MAX_ROWS && (
        <p className="muted">and {grouped(branches.length - MAX_ROWS)} more; export a CSV for them all</p>
      )}
    </div>
  );
}
