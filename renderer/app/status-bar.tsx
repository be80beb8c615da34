import { X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { runsOnGpu } from '../../compute/gpu/device.ts';
import { type Notice, useJobs } from '../jobs/job-state.ts';
import { dismissNotice, readingMs } from '../jobs/notices.ts';

/** Notices have a row of their own under the panels, so that they cover nothing. */
export function StatusBar(): ReactElement {
  const notices = useJobs((state) => state.notices);
  return (
    <footer className="status-bar">
      <div className="notices">
        {notices.map((notice) => (
          <NoticeRow key={notice.id} notice={notice} />
        ))}
      </div>
      <BackendStatus />
    </footer>
  );
}

function NoticeRow({ notice }: { notice: Notice }): ReactElement {
  const { id, level, text } = notice;
  const [isPointedAt, setPointedAt] = useState(false);
  useEffect(() => {
    // A window that is in the background keeps its notices until the user is back.
    const timer = setInterval(() => !isPointedAt && document.hasFocus() && dismissNotice(notice.id), readingMs(notice));
    return () => clearInterval(timer);
  }, [notice, isPointedAt]);
  return (
    <div
      className={`notice ${level}`}
      role={level === 'error' ? 'alert' : 'status'}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      <span>{text}</span>
      <button type="button" className="icon" aria-label="Dismiss" onClick={() => dismissNotice(id)}>
        <X size={14} />
      </button>
    </div>
  );
}

function BackendStatus(): ReactElement {
  const { backend, adapter } = useJobs();
  const usesGpu = adapter && runsOnGpu(backend, adapter);
  const reason =
    backend === 'cpu' ? '' : adapter ? `, which is faster than ${adapter.name}` : ': no WebGPU adapter was found';
  return (
    <span className="backend-status">
      {adapter === undefined
        ? 'Looking for a GPU…'
        : usesGpu
          ? `Tools run on ${adapter.name}`
          : `Tools run on the CPU${reason}`}
    </span>
  );
}
