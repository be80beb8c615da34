import type { ReactElement } from 'react';
import { rounded } from '../../../compute/core/wording.ts';
import { factText, labelOf } from '../../../compute/display/fact-text.ts';
import { type Layer, sizeInWords } from '../../../compute/geometry/layer.ts';
import type { FactValue, Report } from '../../../compute/geometry/report.ts';

/** Tools list their main facts first. The Properties panel has them all. */
const MAX_FACTS = 14;
/** How the work was done, which says nothing about the result. */
const BOOKKEEPING = /Bytes$|^(dispatches|readbacks|passes|batches)$/;

interface ResultSummaryProps {
  result: Layer;
  /** The result, or a layer of measurements of it, whose facts then lead. */
  selected: Layer;
}

export function ResultSummary({ result, selected }: ResultSummaryProps): ReactElement {
  const { made } = selected;
  const time = result.made.type === 'tool' ? ` in ${factText('computeMs', result.made.report.computeMs)}` : '';
  return (
    <section className="result" aria-label="Result">
      <p>
        <strong>{sizeInWords(result.data)}</strong>
        <span className="muted">{time}</span>
      </p>
      <BriefReport facts={made.type === 'tool' ? made.report.facts : {}} />
    </section>
  );
}

export function AnswerSummary({ facts }: { facts: Report }): ReactElement {
  return (
    <section className="result" aria-label="Result">
      <BriefReport facts={facts} />
    </section>
  );
}

function BriefReport({ facts }: { facts: Report }): ReactElement {
  const main = Object.entries(facts)
    .filter(([name]) => !BOOKKEEPING.test(name))
    .slice(0, MAX_FACTS);
  return (
    <dl>
      {main.map(([name, value]) => (
        <div key={name} className={isLong(name, value) ? 'wide' : undefined}>
          <dt>{labelOf(name)}</dt>
          <dd>{briefText(name, value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function briefText(name: string, value: FactValue): string {
  if (typeof value !== 'number' || name.endsWith('Ms')) return factText(name, value);
  return Number.isInteger(value) || Math.abs(value) >= 1000 ? factText(name, Math.round(value)) : rounded(value, 4);
}

function isLong(name: string, value: FactValue): boolean {
  return labelOf(name).length + briefText(name, value).length > 22;
}
