import { create } from 'zustand';
import { DEFAULT_MEMORY_MB } from '../../compute/core/job.ts';
import type { AdapterSummary, BackendChoice } from '../../compute/gpu/device.ts';
import { runJob } from './jobs.ts';

interface ComputeSettings {
  backend: BackendChoice;
  memoryMb: number;
  /** Undefined until the search ends; null if there is none. */
  adapter: AdapterSummary | null | undefined;
}

export const useComputeSettings = create<ComputeSettings>(() => ({
  backend: 'auto',
  memoryMb: DEFAULT_MEMORY_MB,
  adapter: undefined,
}));

export async function findAdapter(): Promise<void> {
  const use = (adapter: AdapterSummary | null): void => useComputeSettings.setState({ adapter });
  if (!(await runJob({ title: 'Find a GPU', request: { kind: 'adapter' }, use, isBackground: true }))) use(null);
}
