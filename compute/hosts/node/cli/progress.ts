import type { Progress } from '../../../core/job.ts';
import { say, showsLiveProgress } from './supervisor.ts';

const CLEAR_LINE = '\r\x1b[K';
const LOG_INTERVAL_MS = 2000;

/** One line that rewrites itself on a terminal; in a log, a line every few seconds. */
export class ProgressLine {
  private lastLogged = performance.now();

  show({ stage, fraction }: Progress): void {
    const text = `${stage} ${Math.floor(100 * fraction)}%`;
    if (showsLiveProgress) {
      void say(CLEAR_LINE + text);
    } else if (performance.now() - this.lastLogged > LOG_INTERVAL_MS) {
      this.lastLogged = performance.now();
      void say(`${text}\n`);
    }
  }

  async clear(): Promise<void> {
    if (showsLiveProgress) await say(CLEAR_LINE);
  }
}
