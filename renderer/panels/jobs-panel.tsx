import type { ReactElement } from 'react';
import { duration } from '../../compute/core/wording.ts';
import { isActive, type JobEntry, useJobs } from '../jobs/job-state.ts';
import { JobProfile } from './job-profile.tsx';
import { JobProgress } from './job-progress.tsx';

function ending({ status, milliseconds = 0 }: JobEntry): string {
  return status === 'done' ? duration(milliseconds) : status === 'failed' ? 'Failed' : 'Cancelled';
}

export function JobsPanel(): ReactElement {
  // The probe runs a job at each move of the pointer.
  const jobs = useJobs().jobs.filter((job) => job.kind !== 'probe' || !isActive(job));
  if (jobs.length === 0)
    return <p className="panel muted">Opening, saving and tools run in the background, and are listed here.</p>;
  return (
    <ul className="panel jobs" aria-label="Jobs">
      {jobs.map((job) => (
        <li key={job.id} className={job.status}>
          <div className="job-title">
            <span>{job.title}</span>
            {!isActive(job) && <span className="ending">{ending(job)}</span>}
          </div>
          {isActive(job) && <JobProgress job={job} />}
          {job.report && <JobProfile report={job.report} />}
          {job.messages.map((message) => (
            <p key={message}>{message}</p>
          ))}
        </li>
      ))}
    </ul>
  );
}
