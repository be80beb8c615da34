import type { ReactElement } from 'react';
import { bridge } from '../bridge.ts';
import type { JobEntry } from '../jobs/jobs.ts';

export function JobProgress({ job: { id, progress } }: { job: JobEntry }): ReactElement {
  return (
    <div className="job-progress">
      <span className="muted">
        {progress ? `${progress.stage} ${Math.floor(100 * progress.fraction)}%` : 'Waiting'}
      </span>
      <progress value={progress?.fraction ?? 0} />
      <button type="button" onClick={() => void bridge.cancelJob(id)}>
        Cancel
      </button>
    </div>
  );
}
