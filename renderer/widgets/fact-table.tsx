import { Fragment, type ReactElement } from 'react';
import { factText, labelOf } from '../../compute/display/fact-text.ts';
import type { Report } from '../../compute/geometry/report.ts';

export function FactTable({ facts }: { facts: Report }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{labelOf(name)}</dt>
          <dd>{factText(name, value)}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
