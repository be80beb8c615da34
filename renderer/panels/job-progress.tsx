import type { ReactElement } from 'react';
import { duration } from '../../compute/core/wording.ts';
import { bridge } from '../bridge.ts';
import type { JobEntry } from '../jobs/job-state.ts';

function timeLeft(milliseconds: number): string {
  return milliseconds < 90_000 ? `${Math.ceil(milliseconds / 1000)} s` : duration(Math.max(milliseconds, 100_000));
}

export function JobProgress({ job: { id, progress, millisecondsLeft } }: { job: JobEntry }): ReactElement {
  return (
    <div className="job-progress">
      <span className="muted">
        {progress ? `${progress.stage} ${Math.floor(100 * progress.fraction)}%` : 'Waiting'}
        {millisecondsLeft !== undefined && `, ${timeLeft(millisecondsLeft)} left`}
      </span>
      <progress value={progress?.fraction ?? 0} />
      <button type="button" onClick={() => void bridge.cancelJob(id)}>
        Cancel
      </button>
    </div>
  );
}
