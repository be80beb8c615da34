import { FileText } from 'lucide-react';
import type { ReactElement } from 'react';
import { factText, isOfWork, labelOf, shortened } from '../../../compute/display/fact-text.ts';
import { type Layer, sizeInWords } from '../../../compute/geometry/layer.ts';
import { reportUnitsOf } from '../../document/lineage.ts';
import { exportReport } from '../../document/reports.ts';
import type { ToolExtras } from '../feature.ts';
import { ResultPlots } from './result-plots.tsx';
import type { Answer } from './tool-state.ts';

/** Tools list their main facts first. The Properties panel has them all. */
const MAX_FACTS = 14;

interface ResultSummaryProps {
  result: Layer;
  /** The result, or a layer of measurements of it, whose facts then lead. */
  selected: Layer;
  extras: Pick<ToolExtras, 'summaryFacts' | 'showsOwnPlots'>;
}

export function ResultSummary({ result, selected, extras }: ResultSummaryProps): ReactElement {
  const report = selected.made.type === 'tool' ? selected.made.report : undefined;
  const all = report?.facts ?? {};
  const named =
    selected === result && extras.summaryFacts?.filter((name) => name in all).map((name) => [name, all[name]]);
  const time = result.made.type === 'tool' ? ` in ${factText('computeMs', result.made.report.computeMs)}` : '';
  return (
    <section className="result" aria-label="Result">
      <header>
        <p>
          <strong>{sizeInWords(result.data)}</strong>
          <span className="muted">{time}</span>
        </p>
        <ReportButton onClick={() => exportReport(selected)} />
      </header>
      <BriefReport
        facts={named ? Object.fromEntries(named) : all}
        plots={extras.showsOwnPlots ? undefined : report?.plots}
        units={reportUnitsOf(selected)}
      />
    </section>
  );
}

export function AnswerSummary({ answer, onReport }: { answer: Answer; onReport?: () => void }): ReactElement {
  return (
    <section className="result" aria-label="Result">
      {onReport && (
        <header>
          <ReportButton onClick={onReport} />
        </header>
      )}
      <BriefReport {...answer} />
    </section>
  );
}

function ReportButton({ onClick }: { onClick: () => void }): ReactElement {
  return (
    <button type="button" className="quiet" title="Saves a page of these figures, with pictures" onClick={onClick}>
      <FileText size={13} /> Report…
    </button>
  );
}

function BriefReport({ facts, plots = [], units }: Answer): ReactElement {
  const main = Object.entries(facts)
    .filter(([name]) => !isOfWork(name))
    .slice(0, MAX_FACTS)
    .map(([name, value]) => [labelOf(name), factText(name, shortened(value), units)]);
  return (
    <>
      <dl>
        {main.map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {plots.length > 0 && <ResultPlots plots={plots} units={units.frame.units} />}
    </>
  );
}
