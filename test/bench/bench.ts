// npm run bench [-- --quick] [--only TEXT] [--mesh FILE]...: each tool's GPU path beside its CPU path, and Decimate beside its peers.

import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { grouped } from '../../compute/core/wording.ts';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { DRAGON_CREDIT, generateFile } from '../../scripts/inputs.ts';
import { type BenchCase, CASES, INPUTS } from './cases.ts';
import { DRAGON_CASES, decimationTable } from './decimation.ts';
import { type Measurement, measure, TIMED_RUNS } from './measure.ts';
import { type ChildTask, inChild, type Suite } from './suite.ts';
import { markdownTable, seconds } from './table.ts';

const SUITES = Object.values(import.meta.glob<Suite>('./suites/*.ts', { eager: true, import: 'suite' }));

const { values: options } = parseArgs({
  options: {
    quick: { type: 'boolean' },
    only: { type: 'string', default: '' },
    mesh: { type: 'string', multiple: true, default: [] },
    child: { type: 'string' },
  },
});

async function printBackends(cases: BenchCase[], folder: string): Promise<void> {
  for (const file of new Set(cases.flatMap(({ inputs }) => Object.values(inputs))))
    await generateFile(join(folder, file), INPUTS[file]);
  let adapter: string | null | undefined;
  const rows = cases.map((bench) => {
    console.error(bench.title);
    const gpu = inChild(measure, bench, 'gpu', folder);
    const cpu = bench.isGpuOnly && gpu ? undefined : inChild(measure, bench, 'cpu', folder);
    const either = (cpu ?? gpu) as Measurement;
    adapter = gpu?.adapter;
    return [
      bench.title,
      ...[gpu, cpu].map((run) => (run ? seconds(run.medianMs) : '-')),
      gpu && cpu ? (cpu.medianMs / gpu.medianMs).toFixed(2) : '-',
      [gpu, cpu].map((run) => run?.peakMemoryMb ?? '-').join(', '),
      `${seconds(either.readMs)}, ${seconds(either.writeMs)}`,
      `${grouped(either.result)} ${bench.result}`,
      gpu && cpu ? grouped(Math.abs(gpu.result - cpu.result)) : '-',
    ];
  });
  const heads = [
    'Case',
    'GPU path',
    'CPU path',
    'CPU / GPU',
    'Peak MB: GPU, CPU',
    'Read, write',
    'Result',
    'Paths differ by',
  ];
  console.log(
    `\nAdapter: ${adapter ?? 'none'}. Median of ${TIMED_RUNS} runs after a warm-up; one run where the CPU path is left out.\n\n${markdownTable(heads, rows)}`,
  );
}

if (options.child) {
  const [name, args] = JSON.parse(options.child) as [string, unknown[]];
  const tasks: ChildTask[] = [measure, decimationTable, ...SUITES.flatMap((suite) => suite.tasks)];
  const result = await tasks.find((task) => task.name === name)?.(...args);
  process.stdout.write(JSON.stringify(result), () => process.exit());
} else {
  console.log(
    `Machine: ${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}. ${DRAGON_CREDIT}`,
  );
  const folder = createScratchFolder();
  try {
    const cases = CASES.filter(({ title, isQuick }) => (isQuick || !options.quick) && title.includes(options.only));
    if (cases.length > 0) await printBackends(cases, folder);
    if (!options.quick && 'peers'.includes(options.only)) {
      console.error('Decimate beside its peers');
      const further = options.mesh.map((path) => ({ name: basename(path), path, ratio: 0.1 }));
      console.log(
        `\nTwo-sided distances, in millionths of the diagonal.\n\n${inChild(decimationTable, [...DRAGON_CASES, ...further], folder)}`,
      );
    }
    for (const suite of SUITES.filter(({ name }) => name.includes(options.only))) {
      console.error(suite.name);
      console.log(`\n${await suite.report({ isQuick: options.quick ?? false, folder })}`);
    }
  } finally {
    removeFolder(folder);
  }
}
