import type { ReactElement } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { factText, labelOf } from '../../../compute/display/fact-text.ts';
import { type Layer, sizeInWords } from '../../../compute/geometry/layer.ts';
import type { FactValue } from '../../../compute/geometry/report.ts';
import { reportUnitsOf } from '../../document/lineage.ts';
import type { Answer } from './tool-state.ts';

/** Tools list their main facts first. The Properties panel has them all. */
const MAX_FACTS = 14;
/** How the work was done, which says nothing about the result. */
const BOOKKEEPING = /Bytes$|^(dispatches|readbacks|passes|batches)$/;

interface ResultSummaryProps {
  result: Layer;
  /** The result, or a layer of measurements of it, whose facts then lead. */
  selected: Layer;
  /** The facts of the result itself to show, if not the first. */
  names?: string[];
}

export function ResultSummary({ result, selected, names }: ResultSummaryProps): ReactElement {
  const { made } = selected;
  const all = made.type === 'tool' ? made.report.facts : {};
  const named = selected === result && names?.filter((name) => name in all).map((name) => [name, all[name]]);
  const time = result.made.type === 'tool' ? ` in ${factText('computeMs', result.made.report.computeMs)}` : '';
  return (
    <section className="result" aria-label="Result">
      <p>
        <strong>{sizeInWords(result.data)}</strong>
        <span className="muted">{time}</span>
      </p>
      <BriefReport facts={named ? Object.fromEntries(named) : all} units={reportUnitsOf(selected)} />
    </section>
  );
}

export function AnswerSummary(answer: Answer): ReactElement {
  return (
    <section className="result" aria-label="Result">
      <BriefReport {...answer} />
    </section>
  );
}

function BriefReport({ facts, units }: Answer): ReactElement {
  const main = Object.entries(facts)
    .filter(([name]) => !BOOKKEEPING.test(name))
    .slice(0, MAX_FACTS)
    .map(([name, value]) => [labelOf(name), factText(name, shortened(value), units)]);
  return (
    <dl>
      {main.map(([label, text]) => (
        <div key={label} className={label.length + text.length > 22 ? 'wide' : undefined}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

function shortened(value: FactValue): FactValue {
  if (typeof value !== 'number') return value;
  return Math.abs(value) >= 1000 ? Math.round(value) : Number(rounded(value, 4));
}
