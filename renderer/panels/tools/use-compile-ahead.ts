import { useEffect } from 'react';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { runsOnGpu } from '../../../compute/gpu/device.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { useJobs } from '../../jobs/job-state.ts';
import { runJob } from '../../jobs/jobs.ts';

/** Has the device compile a tool's kernels while the user fills in its form. Only switches and choices select kernels. */
export function useCompileAhead(tool: ToolDeclaration, values: ParameterValues, isRunnable: boolean): void {
  const usesGpu = useJobs(({ backend, adapter }) => runsOnGpu(backend, adapter ?? undefined));
  const chosen = JSON.stringify(
    Object.entries(values).filter(([, value]) => ['boolean', 'string'].includes(typeof value)),
  );
  useEffect(() => {
    if (!usesGpu || !isRunnable || !tool.kernels) return;
    const parameters = Object.fromEntries(JSON.parse(chosen));
    void runJob({
      title: `Prepare ${tool.title}`,
      request: { kind: 'compile', tool: tool.name, parameters },
      isBackground: true,
    });
  }, [tool, chosen, usesGpu, isRunnable]);
}
