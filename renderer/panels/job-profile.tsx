import type { ReactElement } from 'react';
import type { StageProfile } from '../../compute/core/stage-clock.ts';
import { grouped } from '../../compute/core/wording.ts';
import type { RunRecord } from '../../compute/geometry/layer.ts';

const PARTS: [keyof StageProfile, string][] = [
  ['cpuMs', 'CPU'],
  ['deviceMs', 'GPU'],
  ['uploadMs', 'Upload'],
  ['readbackMs', 'Readback'],
];

/** Where a tool's time went. */
export function JobProfile({
  report: { stagesMs, profile, kernelsMs = {} },
}: {
  report: RunRecord;
}): ReactElement | undefined {
  const parts = profile ? PARTS : PARTS.slice(0, 1);
  const whole = (milliseconds: number): string => grouped(Math.round(milliseconds));
  if (Object.keys(stagesMs).length === 0) return undefined;
  return (
    <details className="profile">
      <summary>Profile</summary>
      <table>
        <thead>
          <tr>
            <th>ms</th>
            {parts.map(([part, label]) => (
              <th key={part}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.entries(stagesMs).map(([stage, total]) => (
            <tr key={stage}>
              <th>{stage}</th>
              {parts.map(([part]) => (
                <td key={part}>{whole(profile?.[stage][part] ?? total)}</td>
              ))}
            </tr>
          ))}
          {Object.entries(kernelsMs).map(([kernel, time]) => (
            <tr key={kernel} className="muted">
              <th colSpan={2}>kernel {kernel}</th>
              <td>{whole(time)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
