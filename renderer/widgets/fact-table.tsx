import { Fragment, type ReactElement } from 'react';
import { factText, labelOf } from '../../compute/display/fact-text.ts';
import type { Facts } from '../../compute/geometry/facts.ts';

export function FactTable({ facts }: { facts: Facts }): ReactElement {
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
