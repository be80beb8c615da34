// This build beside another one, on the same commands in the same run.
import { markdownTable, ratio, seconds } from '../table.ts';
import type { Entry, Result } from './contest.ts';

function kernelsMsOf({ facts }: Entry): number {
  return Object.values<number>(facts.kernelsMs ?? {}).reduce((sum, milliseconds) => sum + milliseconds, 0);
}

export function againstTable(results: Result[]): string {
  const rows = results.flatMap(({ title, entries: [auto], gpu, other }) => {
    if (!gpu || !other) return [];
    const cell = (own: Entry, timeOf: (entry: Entry) => number): string =>
      `${seconds(timeOf(own))} (${ratio(timeOf(own), timeOf(other))})`;
    return [
      [
        title,
        cell(auto, ({ computeMs }) => computeMs),
        cell(gpu, ({ computeMs }) => computeMs),
        cell(gpu, (entry) => entry.computeMs - kernelsMsOf(entry)),
        cell(gpu, (entry) => (entry.wholeMs as number) - kernelsMsOf(entry)),
      ],
    ];
  });
  return markdownTable(
    [
      "Time, and over the other build's",
      'Compute, `auto`',
      'Compute, GPU path',
      'That, less its kernels',
      'File to file, less the kernels',
    ],
    rows,
  );
}
