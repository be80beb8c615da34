// npm run bench [-- --quick | --huge] [--only SUITE]... [--mesh FILE]... [--against COMMAND.js]
// Measures, and writes docs/performance.md.
import { parseArgs } from 'node:util';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { DRAGON_CREDIT } from '../../scripts/dragon.ts';
import { machineLine } from './command.ts';
import { measure } from './measure.ts';
import { isPublishedMachine, publish } from './publish.ts';
import { answerParent, type Suite } from './suite.ts';

const SUITES = Object.values(import.meta.glob<Suite>('./suites/*.ts', { eager: true, import: 'suite' }));

const { values: options } = parseArgs({
  options: {
    quick: { type: 'boolean', default: false },
    huge: { type: 'boolean', default: false },
    only: { type: 'string', multiple: true, default: [] },
    mesh: { type: 'string', multiple: true, default: [] },
    against: { type: 'string' },
    child: { type: 'string' },
  },
});

async function runSuites({ quick: isQuick, huge: isHuge, only, mesh: meshes, against }: typeof options): Promise<void> {
  const names = SUITES.map(({ name }) => name);
  if (only.some((name) => !names.includes(name))) throw new Error(`the suites are ${names.join(', ')}`);
  const chosen = SUITES.filter(({ name, isExtra }) =>
    only.length > 0 ? only.includes(name) : isHuge ? ['decimate', 'survey', 'terrain'].includes(name) : !isExtra,
  );
  const machine = machineLine();
  console.log(`${machine} ${DRAGON_CREDIT}`);
  const publishes = !isQuick && ((only.length === 0 && !isHuge) || isPublishedMachine(machine));
  const folder = createScratchFolder();
  try {
    for (const { name, report } of chosen) {
      const text = await report({ isQuick, isHuge, publishes, folder, meshes, against });
      if (!text) continue;
      console.log(`\n## ${name}\n\n${text}`);
      if (publishes) publish({ machine, [isHuge ? `huge ${name}` : name]: text });
    }
  } finally {
    removeFolder(folder);
  }
}

if (options.child) await answerParent(options.child, [measure, ...SUITES.flatMap((suite) => suite.tasks)]);
else await runSuites(options);
