import { Fragment, type ReactElement } from 'react';
import { factText, labelOf, type ReportUnits } from '../../compute/display/fact-text.ts';
import type { Report } from '../../compute/geometry/report.ts';

export function FactTable({ facts, units }: { facts: Report; units: ReportUnits }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{labelOf(name)}</dt>
          <dd>{factText(name, value, units)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
