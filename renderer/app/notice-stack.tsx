import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useJobs } from '../jobs/job-state.ts';
import { dismissNotice } from '../jobs/notices.ts';

export function NoticeStack(): ReactElement {
  const { notices } = useJobs();
  return (
    <div className="notices">
      {notices.map(({ id, level, text }) => (
        <div key={id} className={`notice ${level}`} role={level === 'error' ? 'alert' : 'status'}>
          <span>{text}</span>
          <button type="button" className="icon" aria-label="Dismiss" onClick={() => dismissNotice(id)}>
            <X size={14} />
          </button>
        </div>
      ))}
    </div>
  );
}
