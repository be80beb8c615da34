import type { StageProfile } from '../../../compute/core/stage-clock.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { markdownTable, ratio, seconds } from '../table.ts';
import type { Entry, Result } from './contest.ts';

const percent = (share: number): string => `${Math.round(100 * share)}%`;

export function timesTable(results: Result[]): string {
  const rows = results.flatMap(({ title, entries }) =>
    entries.map(({ who, computeMs, wholeMs, peakMb, isScaled, quality }, index) => {
      const time = (milliseconds: number | undefined, first: number | undefined): string =>
        milliseconds === undefined
          ? '-'
          : `${isScaled ? '≈ ' : ''}${seconds(milliseconds)}${index > 0 ? ` (${ratio(milliseconds, first)})` : ''}`;
      const times = [time(computeMs, entries[0].computeMs), time(wholeMs, entries[0].wholeMs)];
      return [index === 0 ? title : '', who, ...times, peakMb ? grouped(peakMb) : '-', quality];
    }),
  );
  return markdownTable(['Case', 'Program', 'Compute', 'File to file', 'Peak MB', 'Result'], rows);
}

function largestStage({ computeMs, facts }: Entry): string[] {
  const [[name, milliseconds]] = Object.entries<number>(facts.stagesMs).sort(([, a], [, b]) => b - a);
  const { deviceMs }: StageProfile = facts.profile[name];
  return [`${name}, ${percent(milliseconds / computeMs)}`, percent(1 - deviceMs / milliseconds)];
}

function profileTable(results: Result[]): string {
  const rows = results.flatMap(({ title, gpu, growth, agrees }) => {
    if (!gpu) return [];
    const { dispatches, readbacks, uploadedBytes, downloadedBytes } = gpu.facts;
    const moved = [uploadedBytes, downloadedBytes].map((bytes) => grouped(Math.ceil(bytes / 1e6))).join(' / ');
    const traffic = [grouped(dispatches), grouped(readbacks), moved];
    return [[title, growth?.toFixed(1) ?? '-', ...largestStage(gpu), ...traffic, agrees ? 'yes' : 'NO']];
  });
  const heads = ['GPU path', 'Growth for 10x', 'Largest stage', 'CPU busy in it', 'Dispatches', 'Readbacks'];
  return markdownTable([...heads, 'MB up / down', 'Agrees with CPU path'], rows);
}

export function comparisonTables(results: Result[]): string {
  return [timesTable(results), ...(results.some(({ gpu }) => gpu) ? [profileTable(results)] : [])].join('\n\n');
}
