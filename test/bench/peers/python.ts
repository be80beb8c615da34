import { spawnSync } from 'node:child_process';
import type { Entry } from '../comparison/contest.ts';
import reportSource from './report.py?raw';

/** Debian's packages are for Debian's own Python, whatever is first on the path. */
const PYTHONS = ['/usr/bin/python3', 'python3'];

/** Runs a script that ends by calling `report`. Undefined where the peer is not installed. */
export function runPythonPeer(who: string, source: string, args: (string | number)[]): Entry | undefined {
  for (const python of PYTHONS) {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(python, ['-c', reportSource + source, ...args.map(String)], {
      encoding: 'utf8',
    });
    const wholeMs = performance.now() - start;
    if (status === 0) {
      const { computeMs, peakMb, ...facts } = JSON.parse(stdout.trim().split('\n').at(-1) as string);
      return { who, computeMs, wholeMs, peakMb, isPeer: true, facts };
    }
    if (stderr && !stderr.includes('ModuleNotFoundError')) console.error(`${who} failed: ${stderr}`);
  }
  return undefined;
}
