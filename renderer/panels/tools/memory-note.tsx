import type { ReactElement } from 'react';
import { MEGABYTE } from '../../../compute/core/scalars.ts';
import { byteSize } from '../../../compute/core/wording.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { estimateMemory } from '../../../compute/tools/memory-estimate.ts';
import { useJobs } from '../../jobs/job-state.ts';
import type { ToolFormState } from './use-tool-form.ts';

const ROUNDING = 50 * MEGABYTE;

export function MemoryNote({
  tool,
  form: { inputs, values },
}: {
  tool: ToolDeclaration;
  form: ToolFormState;
}): ReactElement {
  const { memoryMb } = useJobs();
  const bytes = estimateMemory(
    tool,
    Object.values(inputs).map(({ data }) => data),
    values,
    memoryMb * MEGABYTE,
  );
  return <p className="muted">Takes roughly {byteSize(Math.round(bytes / ROUNDING) * ROUNDING)} of memory.</p>;
}
