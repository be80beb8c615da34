// Each tool's two paths, its paper's plain method and its peers, file to file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dragon } from '../../support/real-files.ts';
import { machineLine, runCommand } from '../command.ts';
import { againstTable } from '../comparison/against.ts';
import { chartOf } from '../comparison/chart.ts';
import { COMPARISON_TASKS, compareAll } from '../comparison/compare-all.ts';
import { comparisonTables } from '../comparison/tables.ts';
import { publish } from '../publish.ts';
import { VIEWED } from '../scans.ts';
import type { Suite } from '../suite.ts';
import { seconds } from '../table.ts';

const START_UP_RUNS = 9;

export const suite: Suite = {
  name: 'comparison',
  tasks: COMPARISON_TASKS,
  async report({ isQuick, publishes, folder, against }) {
    const scan = { name: 'dragon', path: dragon(isQuick ? 2 : 1) };
    const results = await compareAll({ folder, isQuick, scan, viewed: VIEWED, against });
    if (results.some(({ agrees }) => agrees === false)) process.exitCode = 1;
    if (publishes) writeFileSync(join('docs', 'images', 'performance.svg'), chartOf(results, machineLine()));
    if (against) console.log(`\n## against ${against}\n\n${againstTable(results)}`);
    if (against && publishes) publish({ against: againstTable(results) });
    const starts = Array.from(
      { length: START_UP_RUNS },
      () => runCommand(['info', join(folder, 'viewed-tenth.ply')])?.wholeMs ?? 0,
    );
    return `${comparisonTables(results)}\n\n\`meshwright info\` on a small file takes ${seconds(Math.min(...starts))} from start to end.`;
  },
};
