// npm run bench [-- --quick] [--only SUITE] [--mesh FILE]...: each tool's two paths beside its baseline and its peers.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { DRAGON_CREDIT } from '../../scripts/inputs.ts';
import { measure } from './measure.ts';
import type { ChildTask, Suite } from './suite.ts';

const SUITES = Object.values(import.meta.glob<Suite>('./suites/*.ts', { eager: true, import: 'suite' }));

const { values: options } = parseArgs({
  options: {
    quick: { type: 'boolean', default: false },
    only: { type: 'string', default: '' },
    mesh: { type: 'string', multiple: true, default: [] },
    child: { type: 'string' },
  },
});

if (options.child) {
  const [name, args] = JSON.parse(options.child) as [string, unknown[]];
  const tasks: ChildTask[] = [measure, ...SUITES.flatMap((suite) => suite.tasks)];
  const result = await tasks.find((task) => task.name === name)?.(...args);
  process.stdout.write(JSON.stringify(result), () => process.exit());
} else {
  const chosen = SUITES.filter(({ name }) => name.includes(options.only));
  if (chosen.length === 0) throw new Error(`the suites are ${SUITES.map(({ name }) => name).join(', ')}`);
  console.log(
    `Machine: ${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}. ${DRAGON_CREDIT}`,
  );
  const folder = createScratchFolder();
  try {
    for (const { name, report } of chosen)
      console.log(`\n## ${name}\n\n${await report({ isQuick: options.quick, folder, meshes: options.mesh })}`);
  } finally {
    removeFolder(folder);
  }
}
