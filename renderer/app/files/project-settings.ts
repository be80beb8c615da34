import { MIN_MEMORY_MB } from '../../../compute/core/job.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { useJobs } from '../../jobs/job-state.ts';
import { useViewSettings } from '../../viewport/view-settings.ts';

export function presentSettings(): ParameterValues {
  const { backend, memoryMb } = useJobs.getState();
  return { ...useViewSettings.getState(), backend, memoryMb };
}

/** A setting that is missing, unknown or of the wrong shape keeps its default. */
export function applySettings(saved: ParameterValues): void {
  const shapeOf = (value: unknown): string | number => (Array.isArray(value) ? value.length : typeof value);
  const defaults = Object.entries(useViewSettings.getInitialState());
  useViewSettings.setState(
    Object.fromEntries(
      defaults.map(([name, value]) => [name, shapeOf(saved[name]) === shapeOf(value) ? saved[name] : value]),
    ),
  );
  const { backend, memoryMb } = saved;
  // The project may come from a machine that had a GPU.
  const canUse = backend === 'cpu' || (backend === 'gpu' && useJobs.getState().adapter);
  useJobs.setState({ backend: canUse ? backend : 'auto' });
  if (typeof memoryMb === 'number' && memoryMb >= MIN_MEMORY_MB) useJobs.setState({ memoryMb });
}
