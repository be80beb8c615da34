// What must be settled before the open project goes, whether the window closes or another project takes its place.

import { bridge } from '../bridge.ts';
import { isActive, type JobEntry, useJobs } from '../jobs/job-state.ts';
import { nextTask } from '../next-task.ts';

export type Leaving = 'close' | 'switch';

/** Counts the times that the user has asked to leave, so that only the last goes on after a wait. */
let attempts = 0;

/** Whether leaving would stop a job whose result the user is waiting for. An export outlasts its project. */
export function isStoppedBy(leaving: Leaving, job: JobEntry): boolean {
  const isForProject = job.kind === 'import' || job.kind === 'sample' || job.kind === 'tool';
  return isActive(job) && !job.isBackground && (isForProject || (leaving === 'close' && job.kind !== 'open'));
}

/** Whether the jobs have finished, or the user has said that they may be stopped. A save is always waited for. */
export async function mayLeaveJobs(leaving: Leaving): Promise<boolean> {
  const attempt = ++attempts;
  const isAtRisk = (job: JobEntry): boolean => isStoppedBy(leaving, job) && job.kind !== 'save';
  const titles = useJobs.getState().jobs.flatMap((job) => (isAtRisk(job) ? [job.title] : []));
  const answer = titles.length > 0 ? await bridge.askAboutJobs(titles) : 'stop';
  if (answer === 'cancel') return false;
  const succeeded = await allEnded((job) => job.kind === 'save' || (answer === 'wait' && isAtRisk(job)));
  return succeeded && attempt === attempts;
}

/** False if one fails, since the user must see that. */
async function allEnded(which: (job: JobEntry) => boolean): Promise<boolean> {
  const awaited = new Set<number>();
  for (;;) {
    const { jobs } = useJobs.getState();
    const active = jobs.filter((job) => isActive(job) && which(job));
    if (active.length === 0) return !jobs.some(({ id, status }) => awaited.has(id) && status === 'failed');
    for (const { id } of active) awaited.add(id);
    await new Promise<void>((resolve) => {
      const stop = useJobs.subscribe(() => resolve(stop()));
    });
    // A job that ends may add its layers, or start the next of a replay.
    await nextTask();
  }
}
