import { readFileSync } from 'node:fs';

/** On Linux, the system's own figure starts from the size of the parent process, so /proc is asked. */
export function peakMemoryMb(): number {
  const status = process.platform === 'linux' ? readFileSync('/proc/self/status', 'latin1') : '';
  return Math.round(Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS) / 1024);
}
