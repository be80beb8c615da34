import type { ReactElement } from 'react';
import { useJobs } from '../../jobs/job-state.ts';
import { SelectField } from '../../widgets/field.tsx';

const MEMORY_CHOICES = [256, 512, 1024, 2048, 4096, 8192, 16_384].map(
  (megabytes) => [String(megabytes), `${megabytes} MB`] as const,
);

export function ComputeFields({ hasKernels }: { hasKernels: boolean }): ReactElement {
  const { backend, memoryMb, adapter } = useJobs();
  return (
    <>
      <h3>Compute</h3>
      {hasKernels && (
        <SelectField
          label="Back end"
          help="Automatic uses the GPU unless the CPU would be faster."
          value={backend}
          options={[['auto', 'Automatic'], ...(adapter === null ? [] : [['gpu', 'GPU'] as const]), ['cpu', 'CPU']]}
          onChange={(choice) => useJobs.setState({ backend: choice })}
        />
      )}
      <SelectField
        label="Memory budget"
        help="Larger jobs are split to fit."
        value={String(memoryMb)}
        options={MEMORY_CHOICES}
        onChange={(choice) => useJobs.setState({ memoryMb: Number(choice) })}
      />
    </>
  );
}
