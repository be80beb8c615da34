// node bench.js [--quick]: the comparison on generated inputs, for a machine that has nothing but Node.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { buildKnot } from '../../resources/samples/knot.ts';
import { generateFile } from '../../scripts/inputs.ts';
import { machineLine } from './command.ts';
import { COMPARISON_TASKS, compareAll } from './comparison/compare-all.ts';
import { comparisonTables } from './comparison/tables.ts';
import { answerParent } from './suite.ts';

const { values: options } = parseArgs({
  options: { quick: { type: 'boolean', default: false }, child: { type: 'string' } },
});

async function compareOnKnot(isQuick: boolean): Promise<void> {
  console.log(machineLine());
  const folder = createScratchFolder();
  try {
    const path = join(folder, 'knot.ply');
    await generateFile(path, (job) => (isQuick ? buildKnot(job, 800, 125) : buildKnot(job, 1744, 250)));
    const scan = { name: 'knot', path };
    const results = await compareAll({ folder, isQuick, scan, viewed: scan });
    console.log(`\n${comparisonTables(results)}`);
    if (results.some(({ agrees }) => agrees === false)) process.exitCode = 1;
  } finally {
    removeFolder(folder);
  }
}

if (options.child) await answerParent(options.child, COMPARISON_TASKS);
else await compareOnKnot(options.quick);
