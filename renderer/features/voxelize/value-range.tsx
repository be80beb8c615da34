import type { ReactElement } from 'react';
import type { threshold } from '../../../compute/tools/threshold/declaration.ts';
import { rangeInWords, testedAttribute } from '../../../compute/tools/threshold/tested.ts';
import type { ToolProps } from '../../panels/feature.ts';

export function ValueRange({ inputs, values }: ToolProps<typeof threshold>): ReactElement | undefined {
  const grid = inputs.grid?.data;
  if (grid?.kind !== 'voxels') return undefined;
  const tested = testedAttribute(grid, values.attribute);
  const untested = grid.attributes?.length
    ? 'There are no values to test.'
    : `The mask holds 0 and ${grid.maskValue ?? 1}.`;
  return <p className="muted">{tested ? `The ${rangeInWords(tested)}.` : untested}</p>;
}
