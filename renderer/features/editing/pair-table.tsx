import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { fitPairs, residualsOf } from '../../../compute/algorithms/registration/point-pairs.ts';
import { UsageError } from '../../../compute/core/errors.ts';
import { coordinate, rounded } from '../../../compute/core/wording.ts';
import { unitSymbol } from '../../../compute/display/fact-text.ts';
import type { Frame } from '../../../compute/geometry/frame.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';

interface PairTableProps {
  from: Vec3[];
  to: Vec3[];
  scales: boolean;
  frame: Frame;
  onRemove(pair: number): void;
}

/** The whole pairs' residuals under their best fit, or why they have none. */
function fitOf({ from, to, scales }: PairTableProps): { residuals: number[]; problem?: string } {
  const count = Math.min(from.length, to.length);
  if (count < 3) return { residuals: [] };
  const [starts, ends] = [from, to].map((points) => points.slice(0, count).flat());
  try {
    return { residuals: residualsOf(fitPairs(starts, ends, scales), starts, ends) };
  } catch (error) {
    if (error instanceof UsageError) return { residuals: [], problem: error.message };
    throw error;
  }
}

/** A pair that was picked wrongly stands out by its residual, before the tool is run. */
export function PairTable(props: PairTableProps): ReactElement | undefined {
  const { from, to, frame, onRemove } = props;
  const pairs = [...(from.length > to.length ? from : to).keys()];
  if (pairs.length === 0) return undefined;
  const { residuals, problem } = fitOf(props);
  return (
    <>
      <table className="pair-table" aria-label="Pairs of points">
        <thead>
          <tr>
            <th>Pair</th>
            <th>From</th>
            <th>To</th>
            <th title="How far apart the best fit of all the pairs leaves these two points">Residual</th>
            <th />
          </tr>
        </thead>
        <tbody>
          {pairs.map((pair) => (
            <tr key={pair}>
              <td className="muted">{pair + 1}</td>
              <PointCell point={from.at(pair)} />
              <PointCell point={to.at(pair)} />
              <td>
                {pair < residuals.length ? `${rounded(residuals[pair], 3)} ${unitSymbol('length', frame.units)}` : '–'}
              </td>
              <td>
                <button
                  type="button"
                  className="icon"
                  aria-label={`Remove pair ${pair + 1}`}
                  onClick={() => onRemove(pair)}
                >
                  <X size={13} />
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {problem && <p className="obstacle">No fit: {problem}.</p>}
    </>
  );
}

function PointCell({ point }: { point: Vec3 | undefined }): ReactElement {
  const short = (value: number): string => (Math.abs(value) < 100 ? rounded(value, 2) : value.toFixed(0));
  return (
    <td className="point" title={point?.map(coordinate).join(', ')}>
      {point?.map(short).join(', ') ?? '–'}
    </td>
  );
}
